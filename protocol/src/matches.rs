use std::collections::BTreeMap;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, Json, MatchId, Seat, world::Occasion};

/// What anyone may know about a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Match {
    /// The match's permanent id.
    pub id: MatchId,
    /// Accepted wherever `id` is. Unless the match is private, it is short enough to tell a friend.
    pub code: String,
    /// The link that invites others to the match.
    pub link: String,
    /// The game's name.
    pub game: String,
    /// Whether the match is open, running or over.
    pub status: MatchStatus,
    /// 0 before the start, then the open turn, and at the end the last one played.
    pub turn: u32,
    /// The players whom the open turn waits for.
    #[serde(default)]
    pub waiting: Vec<Seat>,
    /// Whether the creator chose the seed, and so can predict every roll.
    pub seed_chosen: bool,
    /// Whether the match is unlisted, with an id and a code that cannot be guessed.
    #[serde(default)]
    pub private: bool,
    /// Whether the match was created as rated. Whether it counts also depends on how it is played.
    #[serde(default)]
    pub rated: bool,
    /// The account that created or inherited the match, seated or not. Null for queued and scheduled ones.
    pub creator: Option<AccountId>,
    /// The scheduled event that the match belongs to, if any. The match does not start before its time.
    pub event: Option<Occasion>,
    /// Every seat, in order.
    pub seats: Vec<SeatInfo>,
    /// The match's options, in the game's own format.
    pub options: Json,
    /// A few words that summarise the options.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub summary: String,
    /// The deadline that the creator chose, if any.
    pub turn_ms: Option<u64>,
    /// The minimum turn length that the creator chose, if any.
    pub min_turn_ms: Option<u64>,
    /// When the match was created, as Unix time in milliseconds.
    pub created_ms: u64,
    /// When the waiting room expires, or the open turn stops waiting for players, as Unix time in
    /// milliseconds. On a socket, a running match has the prompt's `ms_left` instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline_ms: Option<u64>,
    /// How it ended, once it has.
    pub outcome: Option<Outcome>,
    /// The match that follows this one, once a player has asked for it.
    pub rematch: Option<MatchId>,
    /// Accounts that were moved to another heat when the event began, each with that heat's match.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub moved: BTreeMap<AccountId, MatchId>,
}

impl Match {
    /// The seat that an account holds.
    pub fn seat_of(&self, account: AccountId) -> Option<Seat> {
        self.seats.iter().find(|each| each.account == Some(account)).map(|each| each.seat)
    }
}

/// How far a match has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MatchStatus {
    /// The match has not started.
    Open,
    /// It is being played.
    Running,
    /// It has an outcome.
    Over,
}

/// A seat, as anyone may know it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SeatInfo {
    /// The seat's number.
    pub seat: Seat,
    /// Whether a player, a bot or nobody holds the seat.
    pub occupant: Occupant,
    /// The player's or bot's name. Null for an empty seat.
    pub name: Option<String>,
    /// The player's account, if a player holds the seat.
    pub account: Option<AccountId>,
    /// In a rematch, the only account that may take this empty seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reserved_for: Option<AccountId>,
    /// The public part of the player's party, in the game's own format.
    pub party: Option<Json>,
    /// A short description of `party`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party_text: Option<String>,
    /// Whether the player's account is marked as a bot's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot_account: bool,
    /// Whether a moderator has removed the player from the running match.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
}

/// What holds a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Occupant {
    /// Nobody yet.
    Empty,
    /// An account.
    Player,
    /// The game's own bot.
    Bot,
}

/// Who holds a seat, or gave an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum By {
    /// An account.
    Player,
    /// The game's own bot.
    Bot,
}

/// A seat and its occupant, as the game's setup receives them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Entrant {
    /// The seat's number.
    pub seat: Seat,
    /// Whether a player or a bot holds the seat.
    pub by: By,
    /// The player's name, or the bot's.
    #[builder(into)]
    pub name: String,
    /// What the player brought from home. Without it, the game uses stock characters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<Json>,
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Outcome {
    /// One of the game's reasons, or `resigned`, `abandoned`, `max_turns`, `stopped`, `cancelled`,
    /// `expired` or `fault`.
    pub reason: String,
    /// How the seats ranked, best first.
    pub standings: Vec<Standing>,
}

impl Outcome {
    /// Every human resigned, or all the rivals of one side did.
    pub const RESIGNED: &str = "resigned";
    /// Every player stayed away, and the server resigned for them.
    pub const ABANDONED: &str = "abandoned";
    /// The server's host ended the match.
    pub const STOPPED: &str = "stopped";
    /// The creator called the match off before it began.
    pub const CANCELLED: &str = "cancelled";
    /// The match did not begin in time.
    pub const EXPIRED: &str = "expired";
    /// The match reached its last turn.
    pub const MAX_TURNS: &str = "max_turns";
    /// The game's code failed.
    pub const FAULT: &str = "fault";

    /// The default description of a reason, for when the game does not supply one.
    pub fn in_words(reason: &str) -> String {
        match reason {
            Self::CANCELLED => "Its creator called the match off.".into(),
            Self::EXPIRED => "The match expired before it could start.".into(),
            Self::RESIGNED => "The match ended by resignation.".into(),
            Self::ABANDONED => "Every player stayed away, so the match was abandoned.".into(),
            Self::STOPPED => "The server's host ended the match.".into(),
            Self::FAULT => "The game failed, and the server stopped the match.".into(),
            Self::MAX_TURNS => "The match reached its last turn.".into(),
            other => crate::words::title(other),
        }
    }

    /// Creates an outcome. `standings` must be sorted best first.
    pub fn new(reason: impl Into<String>, standings: Vec<Standing>) -> Self {
        Self { reason: reason.into(), standings }
    }

    /// An outcome in which all the seats share first place, and none wins.
    pub fn draw(reason: impl Into<String>, seats: usize) -> Self {
        Self::new(reason, Seat::all(seats).map(|seat| Standing::new(seat, 1, false)).collect())
    }

    /// Ranks the seats by their scores, given in seat order. The highest wins, and ties share a place.
    ///
    /// ```
    /// let outcome = turnpike_protocol::Outcome::by_score("finished", [3, 8, 8]);
    /// let ranked = outcome.standings.iter().map(|each| (each.seat.0, each.place, each.won));
    /// assert!(ranked.eq([(1, 1, true), (2, 1, true), (0, 3, false)]));
    /// ```
    pub fn by_score(
        reason: impl Into<String>,
        scores: impl IntoIterator<Item: PartialOrd>,
    ) -> Self {
        Self::new(reason, Standing::by_score(scores))
    }
}

/// How a seat ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Standing {
    /// The ranked seat.
    pub seat: Seat,
    /// From 1. Seats that tie share a place.
    pub place: u16,
    /// Whether the seat won. Several seats may win, or none.
    pub won: bool,
}

impl Standing {
    /// Creates a standing. To rank seats by one score, use [`by_score`](Self::by_score).
    pub fn new(seat: Seat, place: u16, won: bool) -> Self {
        Self { seat, place, won }
    }

    /// The standings of [`Outcome::by_score`].
    pub fn by_score(scores: impl IntoIterator<Item: PartialOrd>) -> Vec<Self> {
        let scores: Vec<_> = scores.into_iter().collect();
        let standing = |(seat, score)| {
            let place = 1 + scores.iter().filter(|other| *other > score).count() as u16;
            Self::new(seat, place, place == 1)
        };
        let mut standings: Vec<_> = Seat::all(scores.len()).zip(&scores).map(standing).collect();
        standings.sort_by_key(|each| each.place);
        standings
    }
}
