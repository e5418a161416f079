//! The turn that is taking orders. It is stored as one JSON value.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_engine::host::Conduct;
use turnpike_protocol::{Seat, replay::Submission};

/// A seat's orders for the open turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub(crate) submission: Submission,
    pub(crate) ready: bool,
    /// In a cluster, when the sender's socket said hello. No older socket can then take the seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hello_us: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenTurn {
    /// In order of arrival, one for each seat at most.
    pub(crate) pending: Vec<Pending>,
    pub(crate) not_before_ms: u64,
    pub(crate) deadline_ms: Option<u64>,
    /// When a turn with no deadline counts as idle, if downtime has extended that.
    #[serde(default, rename = "reprieve_ms", skip_serializing_if = "Option::is_none")]
    pub(crate) idle_deadline_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) misses: Misses,
    /// The deadline allows for every outage up to this time. Absent, it is when the turn opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) credited_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "is_blameless")]
    pub(crate) conduct: Conduct,
}

fn is_blameless(conduct: &Conduct) -> bool {
    *conduct == Conduct::default()
}

impl OpenTurn {
    /// Moves its times along with a clock that has stepped to `now_ms`.
    pub(crate) fn shift(&mut self, by_ms: i64, now_ms: u64) {
        let deadlines = self.deadline_ms.iter_mut().chain(&mut self.idle_deadline_ms);
        let times = deadlines.chain([&mut self.not_before_ms]);
        times.for_each(|ms| *ms = ms.saturating_add_signed(by_ms));
        self.credited_ms = Some(now_ms);
    }
}

/// How many turns in a row each player was awaited and sent nothing.
pub(crate) type Misses = BTreeMap<Seat, u32>;

/// A time in which no server was running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outage {
    pub(crate) from_ms: u64,
    pub(crate) until_ms: u64,
}
