use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, socket::Chat};

/// `GET /chat` and `GET /matches/{id}/chat`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChatLog {
    /// The latest, oldest first, without those of players whom the caller has muted.
    pub lines: Vec<Chat>,
}

/// The query of those.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ChatQuery {
    /// How many lines, from 1 to 200. 50, unless given.
    pub limit: Option<u32>,
}

/// `POST /chat`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remark {
    /// Up to 500 characters.
    pub text: String,
}

/// `GET /online`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Online {
    /// How many accounts are in the lobby or connected to a match.
    pub count: u32,
    /// Up to 100 of them, by name. Those in the lobby come first.
    pub players: Vec<Present>,
}

/// Someone who is online.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Present {
    /// Whose it is.
    pub account: AccountId,
    /// The account's.
    pub name: String,
    /// They are playing or watching.
    pub in_match: bool,
}

/// `POST /account/mutes`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mute {
    /// A player's, in any case.
    pub name: String,
}

/// The answer to every route under `/account/mutes`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mutes {
    /// By name.
    pub players: Vec<Player>,
}

/// An account, as others know it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    /// It stays when the name changes.
    pub account: AccountId,
    /// The present one.
    pub name: String,
}
