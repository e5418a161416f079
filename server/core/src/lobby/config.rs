//! What the host has chosen for the queues, the scheduled events and ratings.

use std::collections::BTreeMap;

use turnpike_protocol::http::NewMatch;

use crate::model::Name;

pub(crate) struct Config {
    /// One for every game.
    pub(crate) queues: BTreeMap<&'static str, QueueConfig>,
    pub(crate) events: Vec<EventConfig>,
    /// Whether players' own rooms are rated, as the queue and the events are.
    pub(crate) rates_rooms: bool,
}

pub(crate) struct QueueConfig {
    pub(crate) request: NewMatch,
    /// How long a player waits before bots fill the seats.
    pub(crate) wait_ms: u64,
}

pub(crate) struct EventConfig {
    pub(crate) name: Name,
    /// Its `seats` are the most that one match takes.
    pub(crate) request: NewMatch,
    /// Bots bring the entrants up to this many.
    pub(crate) fill: u16,
    pub(crate) every_ms: u64,
    /// The time of any one occurrence, past or future.
    pub(crate) from_ms: u64,
}

impl EventConfig {
    pub(crate) fn next_start_ms(&self, now_ms: u64) -> u64 {
        let since_ms =
            (i128::from(now_ms) - i128::from(self.from_ms)).rem_euclid(self.every_ms.into());
        now_ms + self.every_ms - since_ms as u64
    }
}

impl Config {
    pub(crate) fn event(&self, name: &Name) -> Option<&EventConfig> {
        self.events.iter().find(|event| event.name.key == name.key)
    }
}
