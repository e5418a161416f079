//! The gate page, where a trip starts: the dungeon, the initiative system and the number of players.

use std::collections::BTreeSet;

use ratatui::style::Stylize;
use turnpike::protocol::{Json, http::NewMatch};
use turnpike_dungeon_types::{Clock, Gate, Initiative, Options, Town};

use super::{RowAction, pages::Row};
use crate::{
    text::fit,
    tui::{games::dungeon::initiative_text, widgets},
};

const SYSTEMS: [(Initiative, Option<Clock>, &str); 4] = [
    (Initiative::Meter, None, "Everyone's bar fills by their dex, and all who are full act."),
    (Initiative::Turnpoints, None, "Whoever has the most points acts. A quick strike costs fewer."),
    (Initiative::Atb, Some(Clock::Wait), "Meters fill in real time, which stops while you choose."),
    (
        Initiative::Atb,
        Some(Clock::Active),
        "Meters fill in real time, and monsters do not wait for you.",
    ),
];
const SEATS_MAX: u32 = 4;

pub(super) struct Plan {
    system: usize,
    pause_meters: bool,
    players: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Setting {
    System,
    PauseMeters,
    Players,
}

impl Plan {
    pub(super) fn as_last_time(town: &Town) -> Self {
        let last = town.last_trip.as_ref().map(|trip| trip.options.clone()).unwrap_or_default();
        let is_it =
            |&(system, clock, _): &_| (Some(system), clock) == (last.initiative, last.clock);
        let system = SYSTEMS.iter().position(is_it).unwrap_or(0);
        Self { system, pause_meters: last.pause_meters.unwrap_or(true), players: 1 }
    }

    pub(super) fn change(&mut self, setting: Setting) {
        match setting {
            Setting::System => self.system = (self.system + 1) % SYSTEMS.len(),
            Setting::PauseMeters => self.pause_meters = !self.pause_meters,
            Setting::Players => self.players = self.players % SEATS_MAX + 1,
        }
    }

    fn request(&self, dungeon: u32) -> NewMatch {
        let (initiative, clock, _) = SYSTEMS[self.system];
        let options = Options {
            dungeon: Some(dungeon),
            initiative: Some(initiative),
            clock,
            pause_meters: clock.map(|_| self.pause_meters),
            skirmish: None,
        };
        NewMatch::builder().game("dungeon").seats(self.players).options(Json::of(&options)).build()
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        let row = |label, value: &str, about: &str, setting| {
            let row = Row::new(format!("{label:<17} {value}"), about);
            row.on(("Enter", "change"), RowAction::Change(setting))
        };
        let (initiative, clock, about) = SYSTEMS[self.system];
        let pauses = if self.pause_meters { "pause during actions" } else { "never pause" };
        let help = "With more than one you get a code, and each friend brings their own party.";
        let meters = "Meters that never pause make a faster fight.";
        let rows = [
            row("Initiative", &initiative_text(initiative, clock), about, Setting::System),
            row("Players", &self.players.to_string(), help, Setting::Players),
        ];
        rows.into_iter().chain(clock.map(|_| row("Meters", pauses, meters, Setting::PauseMeters)))
    }
}

/// Without a plan, the rows are read-only, for printing.
pub(super) fn rows(town: &Town, plan: Option<&Plan>) -> Vec<Row> {
    let trips: BTreeSet<_> = town.adventurers.iter().filter_map(|each| each.in_match).collect();
    let back = |id| {
        let row = Row::new("Return to your trip", "A party of yours has not come home yet.");
        row.on(("Enter", "return"), RowAction::Return(id))
    };
    let mut rows: Vec<_> = trips.into_iter().map(back).collect();
    for (index, gate) in (0..).zip(&town.dungeons) {
        rows.push(dungeon_row(town, gate, plan.map(|plan| plan.request(index))));
    }
    if let Some(plan) = plan {
        rows.extend([Row::text("")].into_iter().chain(plan.rows()));
    }
    if let Some(trip) = &town.last_trip {
        rows.extend([Row::text(""), Row::text("The last trip".bold())]);
        rows.extend(trip.changes.iter().map(|change| Row::text(change.clone())));
    }
    rows
}

fn dungeon_row(town: &Town, gate: &Gate, request: Option<NewMatch>) -> Row {
    let Gate { explored, level, danger, .. } = *gate;
    let state = match gate.open {
        true => format!("{} {explored:>3}%", widgets::bar(explored.into(), 100, 10)),
        false => "shut".into(),
    };
    let line =
        format!("{} {state:<15}   danger {danger:<3}  for level {level}", fit(&gate.name, 17));
    let going: Vec<_> =
        town.adventurers.iter().filter(|each| each.active && each.in_match.is_none()).collect();
    let names: Vec<_> =
        going.iter().map(|each| format!("{} ({}/{})", each.name, each.hp, each.max_hp)).collect();
    let names = if names.is_empty() { "nobody".into() } else { names.join(", ") };
    let about = format!("{}\nGoing: {names}", gate.about);
    let row = Row::new(if gate.open { line.into() } else { line.dim() }, &about);
    let Some(set_out) = request.map(RowAction::SetOut) else { return row };
    let shut = RowAction::Refuse("It opens when you have explored all of the one before.".into());
    let action = if gate.open { set_out } else { shut };
    row.on(("Enter", "set out"), action)
}
