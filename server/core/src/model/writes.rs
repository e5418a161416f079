//! What a room loads from the store, and what it writes there.

use std::sync::Arc;

use turnpike_engine::{
    Feat,
    host::{Conduct, Position, Versioned},
};
use turnpike_protocol::{AccountId, Entrant, Json, MatchId, Outcome, Seat, world::Played};

use super::{
    compressed_turn::CompressedTurn,
    match_row::MatchRow,
    open_turn::{OpenTurn, Outage},
    servers::Takeover,
};

/// What was fixed when a match began.
#[derive(Clone, Debug)]
pub(crate) struct MatchSetup {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) scene: Versioned,
}

/// All that is needed to run a match.
#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub(crate) row: MatchRow,
    pub(crate) epoch: u64,
    /// Absent before the start.
    pub(crate) play: Option<(MatchSetup, Versioned)>,
    pub(crate) open_turn: OpenTurn,
    /// The rules version that wrote the open turn's orders.
    pub(crate) orders_version: u32,
    pub(crate) takeover: Option<Takeover>,
    /// The last turn played, whose hash is used to verify the state.
    pub(crate) last_turn: Option<CompressedTurn>,
    pub(crate) outages: Vec<Outage>,
}

pub(crate) enum Claim {
    Granted(Box<Snapshot>),
    /// Another server runs the match, or this one may not or cannot.
    Refused,
    NoSuchMatch,
}

#[derive(Clone)]
pub(crate) struct Write {
    pub(crate) id: MatchId,
    pub(crate) epoch: u64,
    pub(crate) turns_played: u32,
    pub(crate) rules_version: u32,
    /// A turn that has been played, and the state after it.
    pub(crate) played: Option<(CompressedTurn, Json)>,
    pub(crate) next: Next,
    /// What the game makes of a [`FinalState`].
    pub(crate) settlement: Option<Arc<Settlement>>,
}

impl Write {
    pub(crate) fn changes_a_world(&self) -> bool {
        self.settlement.as_ref().is_some_and(|settlement| settlement.world.is_some())
    }
}

/// All that the end of a match changes beyond the match. It is worked out before the transaction.
#[derive(Default)]
pub(crate) struct Settlement {
    /// The players' accounts, in the order in which to lock them.
    pub(crate) accounts: Vec<AccountId>,
    pub(crate) homes: Vec<HomeChange>,
    pub(crate) world: Option<WorldChange>,
    pub(crate) results: Vec<PlayerResult>,
    pub(crate) records: Vec<(AccountId, Feat)>,
}

pub(crate) struct PlayerResult {
    pub(crate) account: AccountId,
    pub(crate) summary: Played,
    /// The stored skill that it was worked out from, if any, and the new one.
    pub(crate) skill_change: Option<(Option<Skill>, Skill)>,
    /// The tables that its points count for: a season's, and a league's.
    pub(crate) tables: Vec<String>,
}

/// A rating's mean and its uncertainty, in millionths.
pub(crate) type Skill = [i64; 2];

/// A match that has been set up, and has yet to be stored.
pub(crate) struct MatchStart {
    /// The hash of the game's script, if it is one.
    pub(crate) script: Option<&'static str>,
    pub(crate) setup: MatchSetup,
    pub(crate) first_turn: CompressedTurn,
    pub(crate) state: Json,
    pub(crate) next: Next,
}

#[derive(Clone)]
pub(crate) enum Next {
    Open {
        turn: OpenTurn,
        wake_ms: u64,
        waiting: Vec<Seat>,
    },
    /// The final state is `None` unless the match was played to its end.
    Over(Outcome, Option<FinalState>),
}

#[derive(Clone)]
pub(crate) struct FinalState {
    pub(crate) position: Position,
    /// The players for whom bots were standing in.
    pub(crate) away: Vec<Seat>,
    pub(crate) conduct: Conduct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WriteResult {
    Stored,
    /// The match has been loaded again since, which raised its epoch. Nothing was stored.
    Fenced,
    /// A home, a rating or the shared world has changed since the settlement was worked out. Nothing was stored.
    Outdated,
    /// It may have been stored, or may be yet. Only raising the epoch settles which.
    Unknown,
}

/// A home's new value, computed by the game's code outside any transaction.
#[derive(Clone)]
pub(crate) struct HomeChange {
    pub(crate) account: AccountId,
    pub(crate) game: &'static str,
    pub(crate) rules_version: u32,
    pub(crate) seed: String,
    /// The change count of the home that this was computed from. 0 for a newly founded home.
    pub(crate) changes: u32,
    pub(crate) home: Json,
}

/// A shared world's new value, computed along with the changes to homes that it is stored with.
#[derive(Clone)]
pub(crate) struct WorldChange {
    pub(crate) game: &'static str,
    pub(crate) rules_version: u32,
    /// The change count of the world that this was computed from.
    pub(crate) changes: u64,
    pub(crate) world: Json,
}
