//! What the store records of each server, and of what a match needs from the server that runs it.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// The version of what is written to `progress`, `turns`, `homes` and `results`. Format 1 differs only
/// in a turn's record.
pub(crate) const FORMAT: u32 = 2;

/// A dead server's matches wait this long. A live server can stall nearly as long and keep them.
pub(crate) const LEASE: Duration = Duration::from_secs(3);

/// Identifies a server for the duration of one lease.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct ServerId(pub(crate) Uuid);

impl ServerId {
    pub(crate) fn new() -> Self {
        Self(Uuid::new_v4())
    }
}

/// What a server publishes about itself with each lease renewal.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ServerInfo {
    pub(crate) name: String,
    pub(crate) version: String,
    /// False for 0.1.0, whose messages to other servers no later release can read.
    pub(crate) has_pinned_wire: bool,
    #[serde(rename = "abilities")]
    pub(crate) capabilities: Capabilities,
    pub(crate) is_draining: bool,
    pub(crate) has_nats: bool,
    pub(crate) up_since_ms: u64,
    pub(crate) matches: i64,
    pub(crate) sockets: i64,
}

/// The newest format, and each game's newest rules, that a server can read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Capabilities {
    pub(crate) format: u32,
    pub(crate) games: BTreeMap<String, u32>,
    /// If so, it can run a match of any script, which it takes from the database.
    #[serde(default)]
    pub(crate) runs_scripts: bool,
}

/// What a match was last written with.
pub(crate) struct Requirements {
    pub(crate) format: u32,
    pub(crate) game: String,
    pub(crate) rules_version: u32,
    pub(crate) is_on_a_script: bool,
}

impl Capabilities {
    pub(crate) fn meet(&self, requirements: &Requirements) -> bool {
        let has_the_rules = match requirements.is_on_a_script {
            true => self.runs_scripts,
            false => self.games.get(&requirements.game) >= Some(&requirements.rules_version),
        };
        self.format >= requirements.format && has_the_rules
    }
}

/// How a server got a match that another server ran before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Takeover {
    HandedOver,
    Expired,
}
