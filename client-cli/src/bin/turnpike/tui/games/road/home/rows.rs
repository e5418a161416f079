//! What the tabs of the gang's home are made of: rows, each with what its keys do.

use crossterm::event::KeyCode;
use ratatui::{style::Stylize, text::Line};
use turnpike::protocol::{
    Json,
    http::{Join, NewMatch},
};
use turnpike_road_types::{Deed, Entry, Mode, Offer, Options, VehicleEntry, words::dollars};

use crate::{
    text::fit,
    tui::{Destination, keys::Key},
};

const TEST_DRIVE_TURNS: u32 = 60;

#[derive(Default)]
pub(super) struct Row {
    pub(super) line: Line<'static>,
    /// More about it, for while it is selected. A row with neither this nor commands cannot be selected.
    pub(super) details: Vec<String>,
    pub(super) commands: Vec<Command>,
}

pub(super) struct Command {
    pub(super) code: KeyCode,
    pub(super) key: Key,
    pub(super) effect: Effect,
}

pub(super) enum Effect {
    /// Asks the player, and then does the deed.
    Confirm(Offer),
    Open(String, Vec<Row>),
    Go(Destination),
}

impl Row {
    pub(super) fn new(line: impl Into<Line<'static>>) -> Self {
        Self { line: line.into(), ..Self::default() }
    }

    pub(super) fn heading(text: &str) -> Self {
        Self::new(text.to_owned().bold())
    }

    pub(super) fn note(text: &str) -> Self {
        Self::new(text.to_owned().dim())
    }

    /// Enter takes the offer. One that is barred is dim, and says why.
    pub(super) fn of_offer(offer: &Offer, verb: &'static str) -> Self {
        let line = Line::from(format!("{} {}", fit(&offer.label, 38), terms(offer.cost)));
        let row = Self::new(if offer.barred.is_some() { line.dim() } else { line });
        let barred = offer.barred.iter().map(|why| format!("Not now: {why}."));
        row.about(barred.chain([offer.effect.clone()]))
            .on_enter(verb, Effect::Confirm(offer.clone()))
    }

    pub(super) fn about(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(details);
        self
    }

    pub(super) fn on_enter(mut self, label: &'static str, effect: Effect) -> Self {
        self.commands.push(Command { code: KeyCode::Enter, key: ("Enter", label), effect });
        self
    }

    pub(super) fn on(mut self, key: Key, effect: Effect) -> Self {
        let codes = key.0.chars().next().map(KeyCode::Char);
        self.commands.extend(codes.map(|code| Command { code, key, effect }));
        self
    }

    /// Adds the keys for a private practice with a copy of a car, and hired hands.
    pub(super) fn with_test_drives(self, vehicle: VehicleEntry) -> Self {
        let entry = Entry { vehicles: vec![VehicleEntry { crew: Some(Vec::new()), ..vehicle }] };
        let on = |track: &str| {
            let (mode, max_turns) = (Some(Mode::Practice), Some(TEST_DRIVE_TURNS));
            let options =
                Options { mode, max_turns, track: Some(track.into()), ..Options::default() };
            let request =
                NewMatch::builder().game("road").seats(1).private(true).options(Json::of(&options));
            Effect::Go(Destination::CreateAndJoin(
                request.build(),
                Join::builder().entry(Json::of(&entry)).build(),
            ))
        };
        self.on(("d", "test on dirt"), on("dunes")).on(("a", "on asphalt"), on("oval"))
    }

    pub(super) fn is_selectable(&self) -> bool {
        !self.details.is_empty() || !self.commands.is_empty()
    }
}

pub(super) fn terms(cost: i32) -> String {
    match cost {
        0 => String::new(),
        ..0 => format!("get {}", dollars(cost.unsigned_abs())),
        _ => format!("pay {}", dollars(cost.unsigned_abs())),
    }
}

/// An offer of a deed that the server lists with only its price.
pub(super) fn offer(label: String, cost: i32, deed: Deed) -> Offer {
    Offer { label, effect: String::new(), cost, deed, barred: None }
}
