//! What a simulated player sends in a turn, and when.

use std::time::Duration;

use serde::Deserialize;
use turnpike::protocol::Json;

/// Recorded from the page in a real browser by `games/road/tests/browser/cost.test.js`, which fails
/// when the page or this generator sends anything else.
const PAGE_TURN: &str = include_str!("page_turn.json");

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Request {
    /// A preview with a grid, which the page asks for as soon as the turn opens.
    Grid,
    Preview,
    Draft,
    Orders,
}

/// Each request with its time in milliseconds. The last is the orders.
pub(super) struct TurnScript(Vec<(Request, u64)>);

impl TurnScript {
    pub(super) fn of_the_page() -> Self {
        Self(Json::parse(PAGE_TURN).expect("the recording is valid"))
    }

    /// Previews that are spread evenly over the longest turn, and no grid or draft.
    pub(super) fn of_ghosts(ghosts: u8, turn: Duration) -> Self {
        let requests =
            std::iter::repeat_n(Request::Preview, ghosts.into()).chain([Request::Orders]);
        let gap_ms = turn.as_millis() as u64 / (u64::from(ghosts) + 1);
        Self(requests.zip((1..).map(|step| step * gap_ms)).collect())
    }

    /// The time of each request, for a player whose orders come after `thinking`. With time to spare,
    /// the player waits before touching the controls. With too little, they move faster.
    pub(super) fn timed(&self, thinking: Duration) -> impl Iterator<Item = (Request, Duration)> {
        let length_ms = self.0.last().map_or(0, |&(_, ms)| ms).max(1);
        let busy = thinking.min(Duration::from_millis(length_ms));
        self.0.iter().map(move |&(request, ms)| match request {
            Request::Grid => (request, Duration::ZERO),
            _ => (request, thinking - busy + busy.mul_f64(ms as f64 / length_ms as f64)),
        })
    }
}
