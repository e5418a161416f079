use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AccountId, Json, MatchId, Seat};

/// What anyone may know about a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Match {
    pub id: MatchId,
    /// Accepted wherever the id is. Unless the match is private, it is short enough to tell a friend.
    pub code: String,
    /// The invitation.
    pub link: String,
    pub game: String,
    pub status: MatchStatus,
    /// 0 before the start, then the open turn, and at the end the last one played.
    pub turn: u32,
    /// The players whom the open turn waits for.
    #[serde(default)]
    #[builder(default)]
    pub waiting: Vec<Seat>,
    pub seed_chosen: bool,
    /// It is not listed, and its id and its code cannot be guessed.
    #[serde(default)]
    #[builder(default)]
    pub private: bool,
    pub creator: AccountId,
    pub seats: Vec<SeatInfo>,
    pub options: Json,
    /// The deadline that the creator chose, if any.
    pub turn_ms: Option<u64>,
    pub min_turn_ms: Option<u64>,
    /// Milliseconds since 1970.
    pub created_ms: u64,
    pub outcome: Option<Outcome>,
    /// The match that follows this one, once a player has asked for it.
    pub rematch: Option<MatchId>,
}

impl Match {
    /// The seat that an account holds.
    pub fn seat_of(&self, account: AccountId) -> Option<Seat> {
        self.seats.iter().find(|each| each.account == Some(account)).map(|each| each.seat)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MatchStatus {
    Open,
    Running,
    Over,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct SeatInfo {
    pub seat: Seat,
    pub occupant: Occupant,
    pub name: Option<String>,
    pub account: Option<AccountId>,
    /// What the game makes known of what the player brought.
    pub party: Option<Json>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Occupant {
    Empty,
    Player,
    Bot,
}

/// Who holds a seat, or gave an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum By {
    Player,
    Bot,
}

/// A seat as the game meets it at the start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Entrant {
    pub seat: Seat,
    pub by: By,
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
    /// One of the game's reasons, or one of the constants below.
    pub reason: String,
    /// Best first.
    pub standings: Vec<Standing>,
}

impl Outcome {
    /// Every human resigned.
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

    pub fn new(reason: impl Into<String>, standings: Vec<Standing>) -> Self {
        Self { reason: reason.into(), standings }
    }

    /// Ranks the seats by a score for each, in seat order. The highest wins, and equals share a place.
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
        let scores: Vec<_> = scores.into_iter().collect();
        let standing = |(seat, score)| {
            let place = 1 + scores.iter().filter(|other| *other > score).count() as u16;
            Standing::new(seat, place, place == 1)
        };
        let mut standings: Vec<_> = Seat::all(scores.len()).zip(&scores).map(standing).collect();
        standings.sort_by_key(|each| each.place);
        Self::new(reason, standings)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Standing {
    pub seat: Seat,
    /// From 1. Seats that tie share a place.
    pub place: u16,
    pub won: bool,
}

impl Standing {
    pub fn new(seat: Seat, place: u16, won: bool) -> Self {
        Self { seat, place, won }
    }
}
