//! What the host has chosen for the queues, the scheduled events and ratings.

use std::collections::BTreeMap;

use turnpike_engine::host::Rules;
use turnpike_protocol::http::NewMatch;

use crate::model::Name;

const USUAL_SEATS: u16 = 4;
const USUAL_WAIT_MS: u64 = 20_000;

pub(crate) struct Config {
    /// Those that differ from [`QueueConfig::usual`].
    pub(crate) queues: BTreeMap<&'static str, QueueConfig>,
    pub(crate) events: Vec<EventConfig>,
    /// Whether players' own rooms are rated, as the queue and the events are.
    pub(crate) rates_rooms: bool,
}

#[derive(Clone)]
pub(crate) struct QueueConfig {
    pub(crate) request: NewMatch,
    /// How long a player waits before bots fill the seats.
    pub(crate) wait_ms: u64,
}

impl QueueConfig {
    pub(crate) fn usual(rules: &Rules) -> Self {
        let seats = USUAL_SEATS.clamp(*rules.seats().start(), *rules.seats().end());
        Self {
            request: NewMatch::builder().game(rules.name()).seats(seats.into()).build(),
            wait_ms: USUAL_WAIT_MS,
        }
    }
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
    pub(crate) fn queue(&self, rules: &Rules) -> QueueConfig {
        self.queues.get(rules.name()).cloned().unwrap_or_else(|| QueueConfig::usual(rules))
    }

    pub(crate) fn event(&self, name: &Name) -> Option<&EventConfig> {
        self.events.iter().find(|event| event.name.key == name.key)
    }
}
