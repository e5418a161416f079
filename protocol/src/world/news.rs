use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Failure, MatchId};

/// A notification about a match, from `GET /account/ws` or `GET /account/events`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct News {
    /// What has happened.
    #[serde(rename = "type")]
    pub kind: NewsKind,
    /// The match that it happened to.
    #[serde(rename = "match")]
    pub match_id: MatchId,
    /// The game's name.
    pub game: String,
    /// The link to the match.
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
    /// It is a rematch in which a seat is reserved for the account.
    Rematch,
    /// Its creator has removed the account from its waiting room.
    Removed,
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}

/// What a client sends on `GET /account/ws`.
// It has no `Debug`, to keep the token out of logs.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum NewsRequest {
    /// The first message.
    Hello {
        /// The account's token.
        token: String,
        /// The `position` of the last `news` received, to catch up on matches started or ended since.
        position: Option<String>,
    },
    /// Asks for a `pong`, to test the connection.
    Ping,
}

/// What the server sends on `GET /account/ws`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum NewsMessage {
    /// Sent in reply to `hello`, even if there is no news, and then whenever something happens.
    News {
        /// What has happened.
        news: Vec<News>,
        /// A cursor to send in the next `hello`.
        position: String,
    },
    /// The answer to a `ping`.
    Pong,
    /// Why the socket is about to close.
    Error(Failure),
    /// A type from a newer server, to be ignored.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// `GET` and `POST /matches/{id}/bookmark`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bookmark {
    /// The last turn that the player has been shown. It never decreases.
    pub seen: u32,
}
