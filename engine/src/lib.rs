//! The API for writing a Turnpike game: the [`Game`] trait, and [`Dice`], its only randomness.
//! Optional traits add more: [`Previews`], [`Questions`], [`Parties`], [`Home`], [`SharedWorld`],
//! [`Narration`], [`Choices`] and [`Presentation`].
//!
//! A turn is a pure function, so nothing here does IO or reads a clock. [`testkit`] checks any
//! game, and [`initiative`] has ways to decide who acts next. `turnpike-server` hosts the games.
#![warn(missing_docs)]

mod choices;
mod dice;
mod feat;
mod fields;
mod game;
mod home;
#[doc(hidden)]
pub mod host;
pub mod initiative;
mod narration;
mod parties;
mod presentation;
mod previews;
mod questions;
mod report;
mod schemas;
mod secret;
mod shared_world;
pub mod testkit;

pub use choices::{ChoiceRules, Choices};
pub use dice::Dice;
pub use feat::Feat;
pub use fields::{check_name, one_of, within};
pub use game::{
    Action, Arrival, Bot, Clock, Draft, Game, Move, NoOptions, Part, Proposal, Refusal, Status,
    Viewer, orders_of,
};
pub use home::{Away, Ending, Home, Resident, Visit};
pub use host::homes::HomeRules;
pub use narration::{Narration, NarrationRules};
pub use parties::{Parties, PartyRules};
pub use presentation::{Presentation, PresentationRules};
pub use previews::{PreviewRules, Previews};
pub use questions::{QuestionRules, Questions};
pub use report::{Audience, Report};
pub use schemas::Schemas;
pub use secret::Secret;
pub use shared_world::{SharedWorld, SharedWorldRules};
pub use turnpike_protocol::{
    By, CharacterId, Entrant, Json, Malformed, MatchId, Outcome, Seat, Standing, TICKS,
    form::{Choice, Field, QuickMatch},
    log::{Lazy, Sentence, Tone},
};
