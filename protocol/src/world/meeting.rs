use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Json, MatchId};

/// The answer to every method of `/games/{game}/queue`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Queued {
    /// The match that was found. It has started, and the caller has a seat.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// Whether the caller is still waiting.
    pub queued: bool,
    /// How many are, the caller included.
    pub players: u32,
    /// How long it is at most until bots fill the empty seats.
    pub bots_in_ms: Option<u64>,
}

/// `GET /schedule`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Schedule {
    /// The soonest first.
    pub events: Vec<Event>,
}

/// A match that the server holds again and again.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// As the host wrote it.
    pub name: String,
    /// The game's name.
    pub game: String,
    /// In the game's own shape.
    pub options: Json,
    /// What sets its options apart, in a few words.
    #[serde(default)]
    pub summary: String,
    /// From one start to the next.
    pub every_ms: u64,
    /// The next start, in milliseconds since 1970.
    pub starts_ms: u64,
    /// How many have a seat for it.
    pub entrants: u32,
    /// The one in which the caller has.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
}

/// The time that an event is held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Occasion {
    /// The event's.
    pub name: String,
    /// Milliseconds since 1970.
    pub starts_ms: u64,
}
