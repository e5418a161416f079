//! The types that Turnpike's server and clients exchange: HTTP bodies, socket messages and replay
//! lines. This crate does no IO, and knows no particular game.
//!
//! A request or client message that has a builder may gain fields, so create it with that builder.
//!
//! ```
//! use turnpike_protocol::socket::ServerMessage;
//!
//! let received = ServerMessage::parse(r#"{"type": "accepted", "turn": 3, "id": 7}"#)?;
//! assert!(matches!(received.message, ServerMessage::Accepted(accepted) if accepted.turn == 3));
//! assert_eq!(received.id, Some(7.into()));
//! # Ok::<(), turnpike_protocol::Malformed>(())
//! ```
#![warn(missing_docs)]

mod content;
mod failure;
pub mod form;
pub mod http;
mod ids;
mod json;
pub mod log;
pub mod logins;
mod matches;
mod numbers;
pub mod packed;
pub mod replay;
mod schema;
pub mod socket;
mod timeouts;
pub mod words;
pub mod world;

pub use content::{Hosted, TomlPart, decode_text, is_a_path};
pub use failure::{Code, Failure};
pub use ids::{AccountId, CharacterId, MatchId, Seat};
pub use json::{Json, Malformed};
pub use matches::{By, Entrant, Match, MatchStatus, Occupant, Outcome, SeatInfo, Standing};
pub use numbers::with_plain_integers;
pub use timeouts::Timeout;

/// The version that `welcome` announces.
pub const PROTOCOL_VERSION: u32 = 1;

/// A turn that moves in real time is one game-second, simulated and shown in this many steps.
pub const TICKS: usize = 32;
