use schemars::JsonSchema;
use serde::Serialize;

use crate::{Dice, Game, Json, Proposal, Refusal, Schemas};

/// Lets a player try orders out before submitting them. Enable it with [`Game::PREVIEWS`].
pub trait Previews: Game {
    /// What the player is shown.
    type Preview: Serialize + JsonSchema;

    /// What orders that passed [`Game::check`] would probably do. The dice are the same for each of a
    /// seat's previews in a turn, and are independent of the dice that resolve it.
    fn preview(
        scene: &Self::Scene,
        state: &Self::State,
        proposal: &Proposal<Self::Orders>,
        dice: &mut Dice,
    ) -> Result<Self::Preview, Refusal>;
}

/// The value of [`Game::PREVIEWS`].
pub struct PreviewRules<G: Game + ?Sized> {
    pub(crate) preview: Call<G::Scene, G::State, G::Orders>,
    pub(crate) describe: fn(&mut Schemas),
}

type Call<Scene, State, O> = fn(&Scene, &State, &Proposal<O>, &mut Dice) -> Result<Json, Refusal>;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Previews> PreviewRules<G> {
    /// Uses the game's [`Previews`] implementation.
    pub const fn new() -> Self {
        Self {
            preview: |scene, state, proposal, dice| {
                Ok(Json::of(&G::preview(scene, state, proposal, dice)?))
            },
            describe: |schemas| _ = schemas.sends::<G::Preview>("preview"),
        }
    }
}
