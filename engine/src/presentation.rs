use std::marker::PhantomData;

use include_dir::Dir;

use crate::{Field, Game, QuickMatch};

/// How the lobby offers a game, and its screens for the browser. Name it in [`Game::PRESENTATION`].
pub trait Presentation: Game {
    /// The game in a sentence or two.
    const ABOUT: &str;
    /// The options that tell one match from another in a list.
    const SUMMARISED: &[&str] = &[];
    /// A folder with a `game.js`, from `include_dir!`. Without one, the page shows the game's JSON.
    const PAGE: Option<Dir<'static>> = None;

    /// The lines that its options add to the form for a new match.
    fn fields() -> Vec<Field> {
        Vec::new()
    }

    /// The match that one click starts. By default it has the default options, and one bot or as many
    /// as the game needs.
    fn quick_match() -> Option<QuickMatch> {
        None
    }
}

/// What [`Game::PRESENTATION`] holds.
pub struct PresentationRules<G: ?Sized>(pub(crate) PresentationCalls, PhantomData<G>);

#[derive(Clone, Copy)]
pub(crate) struct PresentationCalls {
    pub(crate) about: &'static str,
    pub(crate) summarised: &'static [&'static str],
    pub(crate) page: fn() -> Option<Dir<'static>>,
    pub(crate) fields: fn() -> Vec<Field>,
    pub(crate) quick_match: fn() -> Option<QuickMatch>,
}

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Presentation> PresentationRules<G> {
    /// The rules that the game's [`Presentation`] implementation gives.
    pub const fn new() -> Self {
        let (about, summarised, fields, quick_match) =
            (G::ABOUT, G::SUMMARISED, G::fields, G::quick_match);
        Self(
            PresentationCalls { about, summarised, page: || G::PAGE, fields, quick_match },
            PhantomData,
        )
    }
}
