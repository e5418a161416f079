use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Game, Json, Refusal, Schemas, Seat};

/// Lets a player ask the game something, such as for a hint. Enable it with [`Game::QUESTIONS`].
pub trait Questions: Game {
    /// Whether answers count as hints. A team that gets a hint cannot set a record in that match.
    const ANSWERS_ARE_HINTS: bool = true;
    /// What a player sends.
    type Question: DeserializeOwned + JsonSchema;
    /// What that player is sent back.
    type Answer: Serialize + JsonSchema;

    /// Answers a seat's question about the open turn.
    fn answer(
        scene: &Self::Scene,
        state: &Self::State,
        seat: Seat,
        question: Self::Question,
    ) -> Result<Self::Answer, Refusal>;
}

/// The value of [`Game::QUESTIONS`].
pub struct QuestionRules<G: Game + ?Sized> {
    pub(crate) answer: Call<G::Scene, G::State>,
    pub(crate) are_hints: bool,
    pub(crate) describe: fn(&mut Schemas),
}

type Call<Scene, State> = fn(&Scene, &State, Seat, &Json) -> Result<Json, Refusal>;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Questions> QuestionRules<G> {
    /// Uses the game's [`Questions`] implementation.
    pub const fn new() -> Self {
        Self {
            answer: |scene, state, seat, question| {
                Ok(Json::of(&G::answer(scene, state, seat, question.read()?)?))
            },
            are_hints: G::ANSWERS_ARE_HINTS,
            describe: |schemas| {
                schemas.takes::<G::Question>("question").sends::<G::Answer>("answer");
            },
        }
    }
}
