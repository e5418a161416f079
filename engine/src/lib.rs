//! What a Turnpike game is: the [`Game`] trait, and the [`Dice`] that are its only source of chance.
//!
//! A turn is a pure function, so nothing here does IO or reads a clock. [`host`] runs any game
//! behind one interface, and [`verify`] plays a replay again to check it.

mod dice;
mod game;
pub mod host;
mod report;
pub mod verify;

pub use dice::Dice;
pub use game::{Action, Draft, Game, Move, Part, Proposal, Refusal, Status, Viewer};
pub use report::{Audience, Report};
pub use turnpike_protocol::{By, Entrant, Json, Outcome, Seat, Standing, TICKS};
