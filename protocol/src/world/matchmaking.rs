use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Json, MatchId};

/// The response to every method of `/games/{game}/queue`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Queued {
    /// The match that was found. It has started, and the caller has a seat.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// Whether the caller is still waiting.
    pub queued: bool,
    /// How many players are waiting, including the caller.
    pub players: u32,
    /// The longest time until bots fill the empty seats.
    pub bots_in_ms: Option<u64>,
}

/// `GET /schedule`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Schedule {
    /// The scheduled events, soonest first.
    pub events: Vec<Event>,
}

/// A recurring match that the server schedules.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// The name that the server's host gave the event.
    pub name: String,
    /// The game's name.
    pub game: String,
    /// The match's options, in the game's own format.
    pub options: Json,
    /// A few words that summarise the options.
    #[serde(default)]
    pub summary: String,
    /// The interval between starts.
    pub every_ms: u64,
    /// The next start, as Unix time in milliseconds.
    pub starts_ms: u64,
    /// The league that its points count for, besides the season.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub league: Option<String>,
    /// The next start's number, from 1, if the event has rounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u64>,
    /// How many players have entered for the next start.
    pub entrants: u32,
    /// The match in which the caller has a seat, if they have entered.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
}

/// One occurrence of a scheduled event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Occasion {
    /// The event's name.
    pub name: String,
    /// When it starts, as Unix time in milliseconds.
    pub starts_ms: u64,
}
