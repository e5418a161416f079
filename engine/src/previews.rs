use schemars::JsonSchema;
use serde::Serialize;
use turnpike_protocol::packed::Packed;

use crate::{Dice, Game, Proposal, Refusal, Schemas};

/// Lets a player try orders out before submitting them. Enable it with [`Game::PREVIEWS`].
pub trait Previews: Game {
    /// Whether every [`preview`](Self::preview) takes under a millisecond or so. The server then makes
    /// it on the thread that serves the sockets, which costs less, unless its sender asks for very many.
    const ARE_BOUNDED: bool = false;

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

    /// Answers a `preview` that has `"grid": true`. Add the results of a range of other orders, so
    /// that a client can blend them while a control is dragged, and need not ask about each position.
    fn preview_with_grid(
        scene: &Self::Scene,
        state: &Self::State,
        proposal: &Proposal<Self::Orders>,
        dice: &mut Dice,
    ) -> Result<Self::Preview, Refusal> {
        Self::preview(scene, state, proposal, dice)
    }
}

/// The value of [`Game::PREVIEWS`].
pub struct PreviewRules<G: Game + ?Sized> {
    pub(crate) preview: Call<G::Scene, G::State, G::Orders>,
    pub(crate) are_bounded: bool,
    pub(crate) describe: fn(&mut Schemas),
}

/// The `bool` asks for the grid.
type Call<Scene, State, O> =
    fn(&Scene, &State, &Proposal<O>, bool, &mut Dice) -> Result<Packed, Refusal>;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Previews> PreviewRules<G> {
    /// Uses the game's [`Previews`] implementation.
    pub const fn new() -> Self {
        Self {
            preview: |scene, state, proposal, with_grid, dice| {
                let preview = if with_grid { G::preview_with_grid } else { G::preview };
                Ok(Packed::of(&preview(scene, state, proposal, dice)?))
            },
            are_bounded: G::ARE_BOUNDED,
            describe: |schemas| _ = schemas.sends::<G::Preview>("preview"),
        }
    }
}
