use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::MatchId;

/// The data of a server-sent event from `GET /account/events`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct News {
    /// What has happened.
    #[serde(rename = "type")]
    pub kind: NewsKind,
    /// To which match.
    #[serde(rename = "match")]
    pub match_id: MatchId,
    /// The game's name.
    pub game: String,
    /// The way to the match.
    pub link: String,
    /// The open turn, or the last one played.
    pub turn: u32,
}

/// What has happened to one of an account's matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NewsKind {
    /// It has begun.
    Started,
    /// Its open turn waits for the account.
    Turn,
    /// It has ended, or has been called off.
    Over,
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}

/// `GET` and `POST /matches/{id}/bookmark`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Bookmark {
    /// The last turn that the player has been shown. It never goes back.
    pub seen: u32,
}
