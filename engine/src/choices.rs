use crate::{Choice, Game, Seat};

/// Lists a seat's legal orders as menus, with a reason for each disabled choice, so that no client
/// needs the rules. Enable it with [`Game::CHOICES`].
pub trait Choices: Game {
    /// The menus are sent with the seat's prompt, so they must not reveal more than its view does.
    fn choices(scene: &Self::Scene, state: &Self::State, seat: Seat) -> Vec<Choice>;
}

/// The value of [`Game::CHOICES`].
pub struct ChoiceRules<G: Game + ?Sized>(pub(crate) Call<G::Scene, G::State>);

type Call<Scene, State> = fn(&Scene, &State, Seat) -> Vec<Choice>;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Choices> ChoiceRules<G> {
    /// Uses the game's [`Choices`] implementation.
    pub const fn new() -> Self {
        Self(G::choices)
    }
}
