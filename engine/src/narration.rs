use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use turnpike_protocol::log::narrate_all;

use crate::{Game, Json, Lazy, Schemas, Sentence};

/// Describes events and endings in text that every client shows. Enable it with [`Game::NARRATION`].
///
/// The text is generated from the stored events each time a turn is sent. Changing it therefore
/// needs no new rules version, and also applies to old replays.
pub trait Narration: Game<View: DeserializeOwned> {
    /// The event type that the game passes to [`Report::tell`](crate::Report::tell).
    type Event: DeserializeOwned + JsonSchema;

    /// Describes an event for everyone who receives it. Return `None` if it needs no sentence.
    ///
    /// `before` and `after` are the spectator's views around the turn. For a private event in a
    /// game that [reveals](Game::REVEALS_REPLAY) its replays, they are the revealed views.
    fn narrate(
        event: &Self::Event,
        before: &Lazy<Self::View>,
        after: &Lazy<Self::View>,
    ) -> Option<Sentence>;

    /// Describes one of the game's own [`Outcome`](crate::Outcome) reasons.
    fn ending(
        _reason: &str,
        _scene: &Lazy<Self::Scene>,
        _last_view: &Lazy<Self::View>,
    ) -> Option<String> {
        None
    }
}

/// The value of [`Game::NARRATION`].
pub struct NarrationRules<G: ?Sized>(pub(crate) NarrationCalls, PhantomData<G>);

#[derive(Clone, Copy)]
pub(crate) struct NarrationCalls {
    pub(crate) narrate: NarrateEvents,
    pub(crate) ending: fn(&str, &Json, &Json) -> Option<String>,
    pub(crate) describe: fn(&mut Schemas),
}

/// Takes events with their indices, and closures that return the views before and after the turn.
type NarrateEvents = fn(&[(usize, &Json)], [&dyn Fn() -> Option<Json>; 2]) -> Vec<Sentence>;

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Narration> NarrationRules<G> {
    /// Uses the game's [`Narration`] implementation.
    pub const fn new() -> Self {
        let calls = NarrationCalls {
            narrate: |events, views| {
                narrate_all(events.iter().copied(), &views.map(Lazy::new), G::narrate)
            },
            ending: |reason, scene, view| {
                let scene = Lazy::new(|| Some(scene.clone()));
                G::ending(reason, &scene, &Lazy::new(|| Some(view.clone())))
            },
            describe: |schemas| _ = schemas.sends::<G::Event>("event"),
        };
        Self(calls, PhantomData)
    }
}
