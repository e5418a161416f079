//! The request and response bodies under `/api/v1`. A request with an unknown field is refused.

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, CharacterId, Json, Match, MatchId, MatchStatus, Seat, form::Form};

/// `POST /guests`
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewGuest {
    /// The guest's name. If omitted, the server picks one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// An invitation's code, for a server that takes new players only by invitation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitation: Option<String>,
}

/// `POST /account/name`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewName {
    /// 1 to 32 characters.
    pub name: String,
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
    /// The `device` from an earlier login to this account. It stops others' wrong guesses locking you out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// An invitation's code, for a server that takes new players only by invitation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitation: Option<String>,
}

/// `POST /account/password`
#[derive(Clone, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[builder(on(String, into))]
#[non_exhaustive]
pub struct NewPassword {
    /// The current password.
    pub password: String,
    /// 8 to 256 characters.
    pub new_password: String,
}

/// `DELETE /account`
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Farewell {
    /// The account's password. A guest has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

/// A token and its owner.
// It has no `Debug`, to keep the token out of logs.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Login {
    /// Send it in `Authorization: Bearer`, and in a socket's `hello`.
    pub token: String,
    /// The account that the token belongs to.
    pub account: Account,
    /// A device token. Keep it after logging out, and send it with the next login. Absent for a guest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
}

/// `GET /account`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Account {
    /// The id does not change when a guest registers.
    pub id: AccountId,
    /// The name, as its owner wrote it.
    pub name: String,
    /// A guest has no password, so the token is the only way in.
    pub guest: bool,
    /// The name to log in with, if the player has changed their name since registering.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
    /// The account has no password, and logs in through an outside provider or the host's own system.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outside: bool,
    /// Whether a program plays on this account.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot: bool,
    /// What the account may do under `/host`.
    #[serde(default, skip_serializing_if = "Role::is_player")]
    pub role: Role,
}

impl Account {
    /// A guest's account.
    pub fn of_a_guest(id: AccountId, name: String) -> Self {
        Self { id, name, guest: true, login: None, outside: false, bot: false, role: Role::Player }
    }

    /// The name that goes with the account's password.
    pub fn login_name(&self) -> &str {
        self.login.as_ref().unwrap_or(&self.name)
    }
}

/// An account's authority. Each role may do all that the one before it may.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// No authority.
    #[default]
    Player,
    /// May see the console, and act on players.
    Moderator,
    /// May do everything.
    Host,
}

impl Role {
    pub(crate) fn is_player(&self) -> bool {
        *self == Self::Player
    }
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
    /// The game's name in `POST /matches`.
    pub name: String,
    /// A replay verifies only under the version that it was played with.
    pub rules_version: u32,
    /// The fewest seats that a match can have, including bots.
    pub min_seats: u16,
    /// The most seats that a match can have. Some options lower this limit.
    pub max_seats: u16,
    /// Whether the players always win or lose together. A cooperative game has no ratings.
    #[serde(default)]
    pub cooperative: bool,
    /// The form for creating a match.
    #[serde(default)]
    pub form: Form,
    /// The URL path of the folder with the game's browser screens, if it has any.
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
    /// The number of seats, including bots.
    pub seats: u32,
    /// The number of bots, which take the last seats. Defaults to 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<u32>,
    /// The deadline of each turn, from 100 ms to 14 days. Defaults to the game's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u64>,
    /// Holds each turn open at least this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_turn_ms: Option<u64>,
    /// Any text. Whoever knows the seed can predict every roll, so a match with one has no stakes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// The match's options, in the game's own format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Json>,
    /// If true, only people with the match's link can find it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub private: Option<bool>,
    /// A name that the players have agreed on, of up to 100 bytes. If an unfinished match of this game
    /// has it, that match is returned and none is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
}

/// The query of `GET /matches`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchQuery {
    /// Only matches with this status.
    pub status: Option<MatchStatus>,
    /// Only matches of this game.
    pub game: Option<String>,
    /// Only matches in which the caller has a seat. Those waiting for the caller come first.
    pub mine: Option<bool>,
    /// The `next` cursor from the previous page.
    pub before: Option<String>,
    /// The page size, from 1 to 200. Defaults to 50.
    pub limit: Option<u32>,
}

/// A page of `GET /matches`, newest first.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Matches {
    /// The matches on this page, which may be fewer than `limit`. Large options are omitted.
    pub matches: Vec<Match>,
    /// Pass this as `before` to get the next page. Null on the last page.
    pub next: Option<String>,
}

/// `POST /matches/{id}/seats` and `POST /matches/{id}/stakes`
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Join {
    /// What to bring to the match, such as characters from home, in the game's own format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Json>,
    /// The seat to take, if not the first that is free. The route for stakes ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<Seat>,
}

/// The response to `POST /matches/{id}/seats`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Seated {
    /// The caller's seat.
    pub seat: Seat,
}

/// The response to `GET` and `POST /matches/{id}/stakes`: what the caller would bring and risk by joining.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Stakes {
    /// The entry that these stakes are for. `GET` suggests one, to send when joining.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<Json>,
    /// The party that would go, in the game's own format. Null if nothing comes from home.
    pub party: Option<Json>,
    /// Sentences to show the player.
    pub stakes: Vec<String>,
    /// A reason to think again, which a client should have the player confirm before joining.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// `POST /matches/{id}/start`
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// What to do with empty seats. Defaults to `bots`.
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
    /// They are removed, and later seats are renumbered.
    Drop,
}

/// `GET /characters`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Characters {
    /// The account's characters in every game.
    pub characters: Vec<Character>,
}

/// A character in one of an account's homes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Character {
    /// The same id as in the game's home.
    pub id: CharacterId,
    /// The name that players see.
    pub name: String,
    /// The game that they belong to.
    pub game: String,
    /// How many matches the character has returned from.
    pub matches_played: u32,
    /// How many of those matches the character won.
    pub matches_won: u32,
    /// The unfinished match that the character is in.
    pub in_match: Option<MatchId>,
}
