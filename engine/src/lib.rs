//! The API for writing a Turnpike game: the [`Game`] trait, and [`Dice`], its only randomness.
//! Optional traits add more: [`Clocks`], [`InstantOrders`], [`Undo`], [`Previews`], [`Questions`],
//! [`Parties`], [`Home`], [`SharedWorld`], [`Narration`], [`Choices`] and [`Presentation`].
//!
//! A turn is a pure function, so the rules do no IO and read no clock. [`testkit`] checks any
//! game, and [`initiative`] has ways to decide who acts next. `turnpike-server` hosts the games.
#![warn(missing_docs)]

mod choices;
mod clocks;
mod dice;
mod feat;
mod fields;
mod game;
mod home;
#[doc(hidden)]
pub mod host;
pub mod initiative;
mod instant_orders;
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
mod time_bank;
mod undo;

pub use choices::{ChoiceRules, Choices};
pub use clocks::{ClockRules, Clocks};
pub use dice::Dice;
pub use feat::Feat;
pub use fields::{check_name, one_of, within};
pub use game::{
    Action, Arrival, Bot, Clock, Draft, Game, Move, NoOptions, Part, Proposal, Refusal, Status,
    Viewer, orders_of,
};
pub use home::{Away, Ending, Home, Resident, Visit};
pub use host::homes::HomeRules;
pub use instant_orders::{InstantOrderRules, InstantOrders};
pub use narration::{Narration, NarrationRules};
pub use parties::{Parties, PartyRules};
pub use presentation::{Presentation, PresentationRules};
pub use previews::{PreviewRules, Previews};
pub use questions::{QuestionRules, Questions};
pub use report::{Audience, Report};
pub use schemas::Schemas;
pub use secret::Secret;
pub use shared_world::{SharedWorld, SharedWorldRules};
pub use time_bank::{TimeBank, TimeControl};
pub use turnpike_protocol::{
    By, CharacterId, Entrant, Json, Malformed, MatchId, Outcome, Seat, Standing, TICKS,
    form::{Choice, Field, QuickMatch},
    log::{Lazy, Sentence, Tone},
};
pub use undo::{Undo, UndoRules};
