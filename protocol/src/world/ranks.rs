use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, MatchId};

/// The query of `GET /games/{game}/leaderboard`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PageQuery {
    /// If true, it lists bot accounts instead of people.
    pub bots: Option<bool>,
    /// The page size, from 1 to 200. Defaults to 50.
    pub limit: Option<u32>,
    /// The `next` cursor from the previous page.
    pub after: Option<String>,
}

/// A page of `GET /games/{game}/leaderboard`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Leaderboard {
    /// The players on this page, best first.
    pub players: Vec<Ranked>,
    /// Pass this as `after` to get the next page. Null on the last page.
    pub next: Option<String>,
}

/// A row of a leaderboard.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ranked {
    /// The player's rank, from 1.
    pub rank: u32,
    /// The player's account.
    pub account: AccountId,
    /// The player's name.
    pub name: String,
    /// The player's rating, which starts at 1,000.
    pub rating: i32,
    /// How many rated matches they have played.
    pub played: u32,
    /// How many rated matches they have won.
    pub won: u32,
}

/// The query of `GET /games/{game}/league`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LeagueQuery {
    /// A month, such as `2027-01`. Defaults to the current month.
    pub season: Option<String>,
    /// One of the names in `leagues`, in place of a season.
    pub league: Option<String>,
    /// If true, it lists bot accounts instead of people.
    pub bots: Option<bool>,
    /// The page size, from 1 to 200. Defaults to 50.
    pub limit: Option<u32>,
    /// The `next` cursor from the previous page.
    pub after: Option<String>,
}

/// A page of `GET /games/{game}/league`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct League {
    /// The season's month in UTC, or the league's name.
    pub season: String,
    /// The names of all the game's leagues.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leagues: Vec<String>,
    /// The players on this page, best first.
    pub players: Vec<Placed>,
    /// Pass this as `after` to get the next page. Null on the last page.
    pub next: Option<String>,
}

/// A row of a season's league table.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Placed {
    /// The player's rank, from 1.
    pub rank: u32,
    /// The player's account.
    pub account: AccountId,
    /// The player's name.
    pub name: String,
    /// The points earned in the season's scheduled events.
    pub points: u32,
    /// How many of those events they played.
    pub played: u32,
    /// How many of those events they won.
    pub won: u32,
}

/// The query of `GET /games/{game}/records`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RecordsQuery {
    /// If true, it lists bot accounts instead of people.
    pub bots: Option<bool>,
}

/// `GET /games/{game}/records`
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Records {
    /// The records, grouped by board, with the best first in each.
    pub records: Vec<Record>,
}

/// A player's best result on one record board.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    /// The record board's name.
    pub board: String,
    /// The rank on this board, from 1.
    pub rank: u32,
    /// The player's account.
    pub account: AccountId,
    /// The player's name.
    pub name: String,
    /// The result, measured in `unit`.
    pub score: u32,
    /// `ms`, or a plural such as `rounds`.
    pub unit: String,
    /// The match that set the record. Its replay is kept for as long as the record stands.
    #[serde(rename = "match")]
    pub match_id: MatchId,
    /// When the record was set, as Unix time in milliseconds.
    pub set_ms: u64,
}

/// The query of `GET /history`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Builder)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HistoryQuery {
    /// The name of the player to look up. Defaults to the caller.
    pub name: Option<String>,
    /// Only the result of this match.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// The page size, from 1 to 200. Defaults to 50.
    pub limit: Option<u32>,
    /// The `next` cursor from the previous page.
    pub after: Option<String>,
}

/// A page of `GET /history`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct History {
    /// The player's account.
    pub account: AccountId,
    /// The player's name.
    pub name: String,
    /// Whether the account is marked as a bot's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot: bool,
    /// A rating for each game in which they have played a rated match.
    pub ratings: Vec<Rating>,
    /// Their match results, newest first.
    pub results: Vec<Played>,
    /// Pass this as `after` to get the next page. Null on the last page.
    pub next: Option<String>,
}

/// A player's strength in a game.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Rating {
    /// The game's name.
    pub game: String,
    /// The player's rating, which starts at 1,000.
    pub rating: i32,
    /// How many rated matches they have played.
    pub played: u32,
    /// How many rated matches they have won.
    pub won: u32,
}

/// How a match went for one player.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Played {
    /// The match. Null if it is no longer stored, or is someone else's private match.
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// The game's name.
    pub game: String,
    /// The scheduled event's name, if the match was one.
    pub event: Option<String>,
    /// When the match ended, as Unix time in milliseconds.
    pub ended_ms: u64,
    /// The player's place, from 1, with bots ranked too. Null if the game ranked nobody.
    pub place: Option<u16>,
    /// The number of seats, including bots.
    pub seats: u16,
    /// Whether the player won. Always false if they quit.
    pub won: bool,
    /// Whether the player resigned, or was away at the end.
    pub quit: bool,
    /// The player's rating after the match. Null if the match was unrated.
    pub rating: Option<i32>,
    /// How much the match changed the rating.
    pub change: Option<i32>,
    /// The league points earned, if the match was a scheduled event.
    pub points: Option<u32>,
    /// What the match changed in the player's home, in sentences. Only that player is shown them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at_home: Vec<String>,
}
