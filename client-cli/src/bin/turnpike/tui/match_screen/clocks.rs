//! Each seat's own clock, in a game that has them.

use std::time::Duration;

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use turnpike::protocol::{Seat, socket::SeatClock};

use crate::{text, tui::games::MatchContext};

const HURRY_FROM_MS: u64 = 10_000;
const NAME_COLUMNS_MAX: usize = 16;

#[derive(Default)]
pub(super) struct Clocks {
    all: Vec<SeatClock>,
    /// When they were as `all` has them.
    at: Duration,
}

impl Clocks {
    pub(super) fn new(all: Vec<SeatClock>, at: Duration) -> Self {
        Self { all, at }
    }

    fn at(&self, now: Duration) -> impl Iterator<Item = SeatClock> {
        let passed_ms = now.saturating_sub(self.at).as_millis() as u64;
        self.all.iter().map(move |&SeatClock { ms_left, running }| SeatClock {
            ms_left: ms_left.saturating_sub(if running { passed_ms } else { 0 }),
            running,
        })
    }

    pub(super) fn stop(&mut self, now: Duration) {
        self.all = self.at(now).map(|clock| SeatClock { running: false, ..clock }).collect();
    }

    /// Whether a deadline is only the end of a seat's clock, which is shown anyway.
    pub(super) fn end_in(&self, ms: u64) -> bool {
        self.all.iter().any(|clock| clock.running && clock.ms_left == ms)
    }

    /// The player's own comes first, as many seats do not fit in a row.
    pub(super) fn line(&self, now: Duration, context: &MatchContext) -> Option<Line<'static>> {
        let mut clocks = Vec::from_iter(Seat::all(context.info.seats.len()).zip(self.at(now)));
        clocks.sort_by_key(|(seat, _)| Some(*seat) != context.seat);
        let span = |(seat, SeatClock { ms_left, running })| {
            let name = if Some(seat) == context.seat {
                "You".into()
            } else {
                text::printable(context.name(seat))
            };
            let name = text::fit(&name, NAME_COLUMNS_MAX);
            let text = format!(
                " {}{} {}  ",
                if running { "▶ " } else { "" },
                name.trim_end(),
                text::time_left(ms_left)
            );
            match (running, ms_left < HURRY_FROM_MS) {
                (true, true) => text.bold().red(),
                (true, false) => text.bold(),
                (false, _) => Span::from(text),
            }
        };
        (!clocks.is_empty()).then(|| clocks.into_iter().map(span).collect())
    }
}
