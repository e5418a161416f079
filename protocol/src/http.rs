//! The bodies of requests and answers under `/api/v1`. A request with an unknown field is refused.

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, CharacterId, Json, Match, MatchId, MatchStatus, Seat};

/// `POST /guests`
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewGuest {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// `POST /accounts` and `POST /sessions`. It has no `Debug`, to keep the password out of logs.
#[derive(Clone, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct Credentials {
    pub name: String,
    pub password: String,
}

/// `POST /account/password`
#[derive(Clone, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct NewPassword {
    pub password: String,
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

/// A token and its owner. It has no `Debug`, to keep the token out of logs.
#[derive(Clone, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Login {
    pub token: String,
    pub account: Account,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Account {
    pub id: AccountId,
    #[builder(into)]
    pub name: String,
    /// A guest has no password, so the token is the only way in.
    pub guest: bool,
}

/// `GET /games`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Games {
    pub games: Vec<GameInfo>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct GameInfo {
    #[builder(into)]
    pub name: String,
    pub rules_version: u32,
    /// The fewest seats that a match of it can have, counting the bots.
    pub min_seats: u16,
    /// The most. Some options allow fewer.
    pub max_seats: u16,
}

/// `GET /schemas`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct SchemaList {
    /// The path of each JSON Schema, under `/api/v1`.
    pub schemas: Vec<String>,
}

/// `POST /matches`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewMatch {
    #[builder(into)]
    pub game: String,
    /// Counts the bots too.
    pub seats: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_turn_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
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
    pub status: Option<MatchStatus>,
    pub game: Option<String>,
    /// Only the matches in which the caller has a seat.
    pub mine: Option<bool>,
    /// The `next` of the page before.
    pub before: Option<MatchId>,
    pub limit: Option<u32>,
}

/// A page of `GET /matches`, newest first.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Matches {
    pub matches: Vec<Match>,
    /// The `before` of the next page, if there is one.
    pub next: Option<MatchId>,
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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Seated {
    pub seat: Seat,
}

/// What joining a match would bring to it, and put at risk.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Stakes {
    /// In the game's own shape. Absent if nothing comes from home.
    pub party: Option<Json>,
    /// Sentences to show the player.
    pub stakes: Vec<String>,
}

/// `POST /matches/{id}/start`
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Start {
    #[serde(default)]
    pub empty: EmptySeats,
}

/// What becomes of the seats that nobody took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EmptySeats {
    #[default]
    Bots,
    /// The seats after them move up.
    Drop,
}

/// `GET /characters`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Characters {
    pub characters: Vec<Character>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Character {
    pub id: CharacterId,
    pub name: String,
    pub game: String,
    pub matches_played: u32,
    pub matches_won: u32,
    /// The unfinished match that the character is in.
    pub in_match: Option<MatchId>,
}
