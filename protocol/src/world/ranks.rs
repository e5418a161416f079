use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, MatchId};

/// The query of `GET /games/{game}/leaderboard`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PageQuery {
    /// From 1 to 200. 50, unless given.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub after: Option<String>,
}

/// A page of `GET /games/{game}/leaderboard`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Leaderboard {
    /// Best first.
    pub players: Vec<Ranked>,
    /// The `after` of the next page, if there is one.
    pub next: Option<String>,
}

/// A line of a leaderboard.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ranked {
    /// From 1.
    pub rank: u32,
    /// Whose it is.
    pub account: AccountId,
    /// The account's.
    pub name: String,
    /// It starts at 1,000.
    pub rating: i32,
    /// Rated matches.
    pub played: u32,
    /// Those of them that they won.
    pub won: u32,
}

/// The query of `GET /games/{game}/league`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LeagueQuery {
    /// A month, such as `2027-01`. This one, unless given.
    pub season: Option<String>,
    /// From 1 to 200. 50, unless given.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub after: Option<String>,
}

/// A page of `GET /games/{game}/league`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct League {
    /// A month, by UTC.
    pub season: String,
    /// Best first.
    pub players: Vec<Placed>,
    /// The `after` of the next page, if there is one.
    pub next: Option<String>,
}

/// A line of a season's table.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Placed {
    /// From 1.
    pub rank: u32,
    /// Whose it is.
    pub account: AccountId,
    /// The account's.
    pub name: String,
    /// From the season's events.
    pub points: u32,
    /// How many of those they played.
    pub played: u32,
    /// How many they won.
    pub won: u32,
}

/// `GET /games/{game}/records`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Records {
    /// By board, and best first on each.
    pub records: Vec<Record>,
}

/// A player's best on one board.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    /// What it is a record of, such as a track.
    pub board: String,
    /// From 1.
    pub rank: u32,
    /// Whose it is.
    pub account: AccountId,
    /// The account's.
    pub name: String,
    /// In the `unit`.
    pub score: u32,
    /// `ms`, or a plural such as `rounds`.
    pub unit: String,
    /// Its replay is kept for as long as the record stands.
    #[serde(rename = "match")]
    pub match_id: MatchId,
    /// Milliseconds since 1970.
    pub set_ms: u64,
}

/// The query of `GET /history`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HistoryQuery {
    /// A player's. The caller's, unless given.
    pub name: Option<String>,
    /// From 1 to 200. 50, unless given.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub after: Option<String>,
}

/// A page of `GET /history`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct History {
    /// Whose it is.
    pub account: AccountId,
    /// The account's.
    pub name: String,
    /// For each game in which they have played a rated match.
    pub ratings: Vec<Rating>,
    /// The latest first.
    pub results: Vec<Played>,
    /// The `after` of the next page, if there is one.
    pub next: Option<String>,
}

/// A player's strength in a game.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Rating {
    /// The game's name.
    pub game: String,
    /// It starts at 1,000.
    pub rating: i32,
    /// Rated matches.
    pub played: u32,
    /// Those of them that they won.
    pub won: u32,
}

/// How a match went for one player.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Played {
    /// Null if it is no longer kept, or is private and someone else's.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// The game's name.
    pub game: String,
    /// The name of the scheduled event that it was.
    pub event: Option<String>,
    /// Milliseconds since 1970.
    pub ended_ms: u64,
    /// From 1, counting the bots. Null if the game ranked nobody.
    pub place: Option<u16>,
    /// Counting the bots.
    pub seats: u16,
    /// Never, if they quit.
    pub won: bool,
    /// They resigned, or were away at the end.
    pub quit: bool,
    /// Afterwards. Null if it was unrated.
    pub rating: Option<i32>,
    /// What it did to the rating.
    pub change: Option<i32>,
    /// What an event added to the season's table.
    pub points: Option<u32>,
}
