//! What a Turnpike game is: the [`Game`] trait, and the [`Dice`] that are its only source of chance.
//! A game in which something outlives a match also implements [`Home`].
//!
//! A turn is a pure function, so nothing here does IO or reads a clock. [`host`] runs any game
//! behind one interface, and [`verify`] plays a replay again to check it. [`initiative`] has ways
//! to decide who acts next.

mod dice;
mod fields;
mod game;
mod home;
pub mod host;
pub mod initiative;
mod report;
pub mod verify;

pub use dice::Dice;
pub use fields::{check_name, within};
pub use game::{Action, Arrival, Draft, Game, Move, Part, Proposal, Refusal, Status, Viewer};
pub use home::{Away, Ending, Home, Resident, Visit};
pub use host::homes::HomeRules;
pub use report::{Audience, Report};
pub use turnpike_protocol::{
    By, CharacterId, Entrant, Json, MatchId, Outcome, Seat, Standing, TICKS,
};
