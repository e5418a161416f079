use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, socket::Chat};

/// `GET /chat` and `GET /matches/{id}/chat`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChatLog {
    /// The most recent lines, oldest first. Lines from players that the caller has muted are omitted.
    pub lines: Vec<Chat>,
}

/// The query of `GET /chat` and `GET /matches/{id}/chat`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ChatQuery {
    /// How many lines to return, from 1 to 200. Defaults to 50.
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
    /// The player's account.
    pub account: AccountId,
    /// The player's name.
    pub name: String,
    /// Whether they are playing or watching a match.
    pub in_match: bool,
}

/// `POST /account/mutes`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mute {
    /// The name of the player to mute. It is case-insensitive.
    pub name: String,
}

/// The response of every route under `/account/mutes`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mutes {
    /// The muted players, sorted by name.
    pub players: Vec<Player>,
}

/// An account's public details.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    /// The account's id, which stays the same when the name changes.
    pub account: AccountId,
    /// The account's current name.
    pub name: String,
}
