use crate::{Game, Seat};

/// Lets a player take back their last move. Enable it with [`Game::UNDO`].
///
/// An undo is a new turn, which puts the state back and tells everyone `{"kind": "undone", "seat"}`.
/// The player gets no time back: their deadline and clock are as if they had never moved.
///
/// The server itself refuses an undo once anyone else has moved or given final orders, or if the move was
/// made together with another seat's, used the dice, showed one of [`Game::secrets`] to anyone, or
/// ended the match.
pub trait Undo: Game {
    /// Whether the orders that led from `before` to `after` may be taken back. Return false if they
    /// told the player anything new, even that a square is empty. [The test kit](crate::testkit) checks
    /// that with [`Game::scramble`].
    fn may_undo(
        scene: &Self::Scene,
        before: &Self::State,
        after: &Self::State,
        seat: Seat,
        orders: &Self::Orders,
    ) -> bool;
}

/// The value of [`Game::UNDO`].
pub struct UndoRules<G: Game + ?Sized>(pub(crate) MayUndo<G::Scene, G::State, G::Orders>);

type MayUndo<Scene, State, Orders> = fn(&Scene, &State, &State, Seat, &Orders) -> bool;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Undo> UndoRules<G> {
    /// Uses the game's [`Undo`] implementation.
    pub const fn new() -> Self {
        Self(G::may_undo)
    }
}
