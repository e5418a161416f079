use std::time::Duration;

use crate::{Game, Seat};

/// No seat may think for longer than this at a stretch.
pub(crate) const TIME_LEFT_MAX: Duration = Duration::from_hours(14 * 24);

/// Gives each seat a deadline of its own, and tells the rules how long it thought. Enable it with
/// [`Game::CLOCKS`]. [`TimeBank`](crate::TimeBank) is a chess clock to build it on.
///
/// A seat's clock runs from when [`Status::Waiting`](crate::Status::Waiting) lists it until its last
/// orders arrive, if they are final, or else until the turn closes. It does not run while the server
/// is down, and bots take no time. The times are stored with the turn, so replays still verify.
pub trait Clocks: Game {
    /// How long each seat may think, in seat order, counted from when the match began to wait for it.
    /// This replaces [`Game::turn_time`], and everyone is shown it. Return nothing for no clocks.
    fn time_left(scene: &Self::Scene, state: &Self::State) -> Vec<Duration>;

    /// Called once each time the match stops waiting for a seat: before [`Game::resolve`], or after
    /// [instant orders](crate::InstantOrders) that end the wait. If the seat ran out of time,
    /// `thinking` is all the time that it had.
    fn charge(_scene: &Self::Scene, _state: &mut Self::State, _seat: Seat, _thinking: Duration) {}
}

/// The value of [`Game::CLOCKS`].
pub struct ClockRules<G: Game + ?Sized> {
    pub(crate) time_left: fn(&G::Scene, &G::State) -> Vec<Duration>,
    pub(crate) charge: fn(&G::Scene, &mut G::State, Seat, Duration),
}

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Clocks> ClockRules<G> {
    /// Uses the game's [`Clocks`] implementation.
    pub const fn new() -> Self {
        Self { time_left: G::time_left, charge: G::charge }
    }
}
