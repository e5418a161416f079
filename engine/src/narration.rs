use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use turnpike_protocol::log::narrate_all;

use crate::{Game, Json, Lazy, Schemas, Sentence};

/// Puts events and endings in words, which every client shows. Name it in [`Game::NARRATION`].
///
/// Words are made whenever a turn is sent, from what was stored. So changing them needs no new rules
/// version, and old replays get them too.
pub trait Narration: Game<View: DeserializeOwned> {
    /// What [`Report::tell`](crate::Report::tell) is given.
    type Event: DeserializeOwned + JsonSchema;

    /// `None` for an event that is not worth a sentence. The sentence goes to all who get the event.
    ///
    /// The views are a spectator's, from before and after the turn. For an event that only some seats
    /// get, in a game that [reveals](Game::REVEALS_REPLAY) its replays, they are the revealed ones.
    fn narrate(
        event: &Self::Event,
        before: &Lazy<Self::View>,
        after: &Lazy<Self::View>,
    ) -> Option<Sentence>;

    /// One of the game's own reasons for an [`Outcome`](crate::Outcome), in words.
    fn ending(
        _reason: &str,
        _scene: &Lazy<Self::Scene>,
        _last_view: &Lazy<Self::View>,
    ) -> Option<String> {
        None
    }
}

/// What [`Game::NARRATION`] holds.
pub struct NarrationRules<G: ?Sized>(pub(crate) NarrationCalls, PhantomData<G>);

#[derive(Clone, Copy)]
pub(crate) struct NarrationCalls {
    pub(crate) narrate: NarrateEvents,
    pub(crate) ending: fn(&str, &Json, &Json) -> Option<String>,
    pub(crate) describe: fn(&mut Schemas),
}

/// It takes events with their indices, and what gives the views before and after.
type NarrateEvents = fn(&[(usize, &Json)], [&dyn Fn() -> Option<Json>; 2]) -> Vec<Sentence>;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Narration> NarrationRules<G> {
    /// The rules that a game's [`Narration`] implementation gives.
    pub const fn new() -> Self {
        let calls = NarrationCalls {
            narrate: |events, views| {
                narrate_all(events.iter().copied(), &views.map(Lazy::new), G::narrate)
            },
            ending: |reason, scene, view| {
                G::ending(
                    reason,
                    &Lazy::new(|| Some(scene.clone())),
                    &Lazy::new(|| Some(view.clone())),
                )
            },
            describe: |schemas| _ = schemas.sends::<G::Event>("event"),
        };
        Self(calls, PhantomData)
    }
}
