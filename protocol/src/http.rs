//! The bodies of requests and answers under `/api/v1`. A request with an unknown field is refused.

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, CharacterId, Json, Match, MatchId, MatchStatus, Seat, form::Form};

/// `POST /guests`
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewGuest {
    /// Without it, the server picks one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// `POST /accounts` and `POST /sessions`.
// It has no `Debug`, to keep the password out of logs.
#[derive(Clone, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Credentials {
    /// 1 to 32 characters.
    pub name: String,
    /// 8 to 256 characters.
    pub password: String,
    /// The `device` of an earlier login to this account. Strangers' wrong guesses then cannot lock this one out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
}

/// `POST /account/password`
#[derive(Clone, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct NewPassword {
    /// The present one.
    pub password: String,
    /// 8 to 256 characters.
    pub new_password: String,
}

/// `DELETE /account`
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Farewell {
    /// A guest has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

/// A token and its owner.
// It has no `Debug`, to keep the token out of logs.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Login {
    /// For `Authorization: Bearer`, and for `hello`.
    pub token: String,
    /// Its owner.
    pub account: Account,
    /// Keep it after logging out, and send it with the next login. A guest has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
}

/// `GET /account`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Account {
    /// It stays when a guest registers.
    pub id: AccountId,
    /// As its owner wrote it.
    pub name: String,
    /// A guest has no password, so the token is the only way in.
    pub guest: bool,
}

/// `GET /games`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Games {
    /// In the server's own order.
    pub games: Vec<GameInfo>,
}

/// A game that the server has.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GameInfo {
    /// What `POST /matches` calls it.
    pub name: String,
    /// A replay verifies only under the version that it was played with.
    pub rules_version: u32,
    /// The fewest seats that a match of it can have, counting the bots.
    pub min_seats: u16,
    /// The most. Some options allow fewer.
    pub max_seats: u16,
    /// Its players are never rivals, so it has no ratings.
    #[serde(default)]
    pub cooperative: bool,
    /// How to offer a new match of it.
    #[serde(default)]
    pub form: Form,
    /// The folder that its screens are served from, if it has any, from the server's root.
    #[serde(default)]
    pub page: Option<String>,
}

/// `GET /schemas`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SchemaList {
    /// The path of each JSON Schema, under `/api/v1`.
    pub schemas: Vec<String>,
}

/// `POST /matches`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewMatch {
    /// A name from `GET /games`.
    #[builder(into)]
    pub game: String,
    /// Counts the bots too.
    pub seats: u32,
    /// They take the last seats. None, unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<u32>,
    /// The deadline of each turn, from 100 ms to 14 days. The game's own, unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u64>,
    /// Holds each turn open at least this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_turn_ms: Option<u64>,
    /// Any text. Whoever knows it can work out every roll, so nothing is then at stake.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// In the game's own shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Json>,
    /// Only those who have its link can find it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub private: Option<bool>,
}

/// The query of `GET /matches`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchQuery {
    /// Only those that have this status.
    pub status: Option<MatchStatus>,
    /// Only those of this game.
    pub game: Option<String>,
    /// Only the matches in which the caller has a seat. Those that wait for them come first.
    pub mine: Option<bool>,
    /// The `next` of the page before.
    pub before: Option<String>,
    /// From 1 to 200. 50, unless given.
    pub limit: Option<u32>,
}

/// A page of `GET /matches`, newest first.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Matches {
    /// Those on this page. It may hold fewer than `limit`, and their large options are left out.
    pub matches: Vec<Match>,
    /// The `before` of the next page, if there is one.
    pub next: Option<String>,
}

/// `POST /matches/{id}/seats` and `POST /matches/{id}/stakes`
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Join {
    /// Who and what to bring from home, in the game's own shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Json>,
}

/// The answer to `POST /matches/{id}/seats`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Seated {
    /// The caller's.
    pub seat: Seat,
}

/// What joining a match would bring to it, and put at risk.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Stakes {
    /// In the game's own shape. Null if nothing comes from home.
    pub party: Option<Json>,
    /// Sentences to show the player.
    pub stakes: Vec<String>,
}

/// `POST /matches/{id}/start`
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// Bots, unless given.
    #[serde(default)]
    pub empty: EmptySeats,
}

/// What becomes of the seats that nobody took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EmptySeats {
    /// Bots take them.
    #[default]
    Bots,
    /// The seats after them move up.
    Drop,
}

/// `GET /characters`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Characters {
    /// Those of every game.
    pub characters: Vec<Character>,
}

/// Someone in one of an account's homes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Character {
    /// As the game's home has it.
    pub id: CharacterId,
    /// As players see it.
    pub name: String,
    /// The game that they belong to.
    pub game: String,
    /// Matches that they have come back from.
    pub matches_played: u32,
    /// Those of them that they won.
    pub matches_won: u32,
    /// The unfinished match that the character is in.
    pub in_match: Option<MatchId>,
}
