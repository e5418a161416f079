use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_protocol::{AccountId, Json, Match, Seat};

/// `POST /host/matches`. Its other fields are as in `POST /matches`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewHostMatch {
    pub(crate) game: String,
    /// Every seat, in order.
    pub(crate) seats: Vec<NamedSeat>,
    pub(crate) options: Option<Json>,
    pub(crate) turn_ms: Option<u64>,
    pub(crate) min_turn_ms: Option<u64>,
    pub(crate) seed: Option<String>,
    pub(crate) private: Option<bool>,
    /// Whether it counts for ratings, as a match of the queue does.
    #[serde(default)]
    pub(crate) rated: bool,
}

/// A seat's player, by one of two ids. With neither, the game's own bot has the seat.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedSeat {
    pub(crate) account: Option<AccountId>,
    pub(crate) external_id: Option<String>,
    /// What the player brings, in the game's own format.
    pub(crate) entry: Option<Json>,
}

/// A match, as the host's own system is told of it.
#[derive(Serialize, JsonSchema)]
pub(crate) struct HostMatch {
    #[serde(flatten)]
    pub(crate) info: Match,
    /// Those of the players who have one.
    pub(crate) external_ids: BTreeMap<AccountId, String>,
}

/// A page of the matches that were played and have ended. Each comes once.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Endings {
    pub(crate) matches: Vec<HostMatch>,
    /// Pass this as `after` for those that follow, even if there are none yet.
    pub(crate) next: String,
}

/// A page of the matches that are not over, newest first.
#[derive(Serialize, JsonSchema)]
pub(crate) struct LiveMatches {
    pub(crate) matches: Vec<LiveMatch>,
    /// Pass this as `after` to get the next page. Null on the last page.
    pub(crate) next: Option<String>,
}

/// A match that is not over.
#[derive(Serialize, JsonSchema)]
pub(crate) struct LiveMatch {
    #[serde(flatten)]
    pub(crate) info: Match,
    /// When the open turn, or the waiting room, opened.
    pub(crate) waiting_since_ms: u64,
    /// The seats whose players are connected to this match or another.
    pub(crate) connected: Vec<Seat>,
}

/// A home as it is stored, which includes what its player is not shown.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawHome {
    /// It counts the changes. A new home is stored only if this is still the count.
    pub(crate) revision: u32,
    pub(crate) home: Json,
}
