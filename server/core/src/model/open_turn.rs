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
    /// How long the seat's clock had run when the orders arrived.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) thinking_ms: Option<u64>,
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) conduct: Conduct,
    /// When each awaited player's clock started, moved on by any downtime since.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) thinking_since_ms: BTreeMap<Seat, u64>,
    /// The clocks and `undo` allow for all downtime up to this time. Absent if there are neither.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reachable_ms: Option<u64>,
    /// The turn in which this wait began, if instant turns have been played since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) first_turn: Option<u32>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) instants: BTreeMap<Seat, InstantsSent>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) undo: Option<Box<UndoWindow>>,
    /// How often the move that this turn waits for has been taken back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) undos: u32,
}

/// A seat's instant orders during one wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct InstantsSent {
    pub(crate) last_turn: u32,
    pub(crate) count: u32,
}

/// The times of the turn before, which an undo of its move brings back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UndoWindow {
    pub(crate) deadline_ms: Option<u64>,
    pub(crate) thinking_since_ms: Option<u64>,
    /// When the player would have run out of time.
    pub(crate) until_ms: Option<u64>,
    pub(crate) undos: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl OpenTurn {
    /// Moves its times along with a clock that has stepped to `now_ms`.
    pub(crate) fn shift(&mut self, by_ms: i64, now_ms: u64) {
        let deadlines = self.deadline_ms.iter_mut().chain(&mut self.idle_deadline_ms);
        let times = deadlines.chain([&mut self.not_before_ms]);
        times.for_each(|ms| *ms = ms.saturating_add_signed(by_ms));
        self.credited_ms = Some(now_ms);
        self.shift_clocks(by_ms);
        self.reachable_ms = self.reachable_ms.map(|ms| ms.saturating_add_signed(by_ms));
    }

    /// How much of an outage the clocks have not been given back yet.
    pub(crate) fn uncredited_ms(&self, outage: Outage) -> u64 {
        self.reachable_ms.map_or(0, |ms| outage.until_ms.saturating_sub(outage.from_ms.max(ms)))
    }

    /// Stops the clocks for the length of an outage.
    pub(crate) fn credit_clocks(&mut self, outage: Outage) {
        self.shift_clocks(self.uncredited_ms(outage).cast_signed());
        self.note_reachable(outage.until_ms);
    }

    pub(crate) fn note_reachable(&mut self, at_ms: u64) {
        self.reachable_ms = self.reachable_ms.map(|ms| ms.max(at_ms));
    }

    pub(crate) fn shift_clocks(&mut self, by_ms: i64) {
        let of_the_undo = self.undo.iter_mut().flat_map(|undo| {
            [&mut undo.deadline_ms, &mut undo.thinking_since_ms, &mut undo.until_ms]
        });
        let times = self.thinking_since_ms.values_mut().chain(of_the_undo.flatten());
        times.for_each(|ms| *ms = ms.saturating_add_signed(by_ms));
    }
}

/// How many turns in a row each player was awaited and sent nothing.
pub(crate) type Misses = BTreeMap<Seat, u32>;

/// A time in which players could not play, as when no server was running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outage {
    pub(crate) from_ms: u64,
    pub(crate) until_ms: u64,
}
