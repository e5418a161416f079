use crate::{Choice, Game, Seat};

/// Lists a seat's legal orders as menus, with a reason for each choice that is barred, so that no
/// client needs the rules. Name it in [`Game::CHOICES`].
pub trait Choices: Game {
    /// They go with the seat's prompt, so they must show nothing that its view does not.
    fn choices(scene: &Self::Scene, state: &Self::State, seat: Seat) -> Vec<Choice>;
}

/// What [`Game::CHOICES`] holds.
pub struct ChoiceRules<G: Game + ?Sized>(pub(crate) Call<G::Scene, G::State>);

type Call<Scene, State> = fn(&Scene, &State, Seat) -> Vec<Choice>;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Choices> ChoiceRules<G> {
    /// The rules that the game's [`Choices`] implementation gives.
    pub const fn new() -> Self {
        Self(G::choices)
    }
}
