use crate::{Dice, Game, Report, Seat};

/// Lets some orders act at once, such as a draw offer, a vote, or a move while several players are
/// active. Enable it with [`Game::INSTANT_ORDERS`].
///
/// Any seat may send them at any time, so [`Game::check`] must say who may. Each is stored and sent as
/// a turn of its own, which does not count towards [`Game::TURNS_MAX`] unless a bot gave it. The wait
/// for the other orders then goes on, with the same deadline and clocks, and pending orders stand if
/// they still pass `check`. If the match now waits for a seat that it did not, the deadline starts again.
pub trait InstantOrders: Game {
    /// Whether these orders act at once. They have not been checked yet.
    fn is_instant(
        scene: &Self::Scene,
        state: &Self::State,
        seat: Seat,
        orders: &Self::Orders,
    ) -> bool;

    /// Plays instant orders that have passed [`Game::check`]. [`Game::resolve`] never sees them.
    fn resolve_instant(
        scene: &Self::Scene,
        state: &mut Self::State,
        seat: Seat,
        orders: &Self::Orders,
        dice: &mut Dice,
    ) -> Report;
}

/// The value of [`Game::INSTANT_ORDERS`].
pub struct InstantOrderRules<G: Game + ?Sized> {
    pub(crate) is_instant: IsInstant<G::Scene, G::State, G::Orders>,
    pub(crate) resolve: Resolve<G::Scene, G::State, G::Orders>,
}

type IsInstant<Scene, State, Orders> = fn(&Scene, &State, Seat, &Orders) -> bool;
type Resolve<Scene, State, Orders> = fn(&Scene, &mut State, Seat, &Orders, &mut Dice) -> Report;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: InstantOrders> InstantOrderRules<G> {
    /// Uses the game's [`InstantOrders`] implementation.
    pub const fn new() -> Self {
        Self { is_instant: G::is_instant, resolve: G::resolve_instant }
    }
}
