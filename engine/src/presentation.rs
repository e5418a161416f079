use std::marker::PhantomData;

use include_dir::Dir;

use crate::{Field, Game, Json, QuickMatch};

/// A game's lobby listing and browser screens. Enable it with [`Game::PRESENTATION`].
pub trait Presentation: Game {
    /// The game in a sentence or two.
    const ABOUT: &str;
    /// The keys of the options to show in a match's summary in the lobby.
    const SUMMARISED: &[&str] = &[];
    /// A folder with a `game.js`, from `include_dir!`. Without one, the page shows the game's JSON.
    const PAGE: Option<Dir<'static>> = None;

    /// The fields for the game's options in the new-match form.
    fn fields() -> Vec<Field> {
        Vec::new()
    }

    /// The match that one click starts. By default it has the default options, and one bot or as many
    /// as the game needs.
    fn quick_match() -> Option<QuickMatch> {
        None
    }

    /// A picture in text of the map that these options choose, for the command `check`.
    fn draw(_options: &Self::Options) -> Option<String> {
        None
    }
}

/// The value of [`Game::PRESENTATION`].
pub struct PresentationRules<G: ?Sized>(pub(crate) PresentationCalls, PhantomData<G>);

#[derive(Clone, Copy)]
pub(crate) struct PresentationCalls {
    pub(crate) about: &'static str,
    pub(crate) summarised: &'static [&'static str],
    pub(crate) page: fn() -> Option<Dir<'static>>,
    pub(crate) fields: fn() -> Vec<Field>,
    pub(crate) quick_match: fn() -> Option<QuickMatch>,
    pub(crate) draw: fn(&Json) -> Option<String>,
}

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Presentation> PresentationRules<G> {
    /// Uses the game's [`Presentation`] implementation.
    pub const fn new() -> Self {
        let calls = PresentationCalls {
            about: G::ABOUT,
            summarised: G::SUMMARISED,
            page: || G::PAGE,
            fields: G::fields,
            quick_match: G::quick_match,
            draw: |options| G::draw(&options.read().ok()?),
        };
        Self(calls, PhantomData)
    }
}
