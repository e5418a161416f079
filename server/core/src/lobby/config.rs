//! What the host has chosen in the config file and the folder of content.

use std::collections::BTreeMap;

use turnpike_engine::host::Rules;
use turnpike_protocol::http::NewMatch;

use super::{Calendar, content::Content};
use crate::model::{Name, outside_logins::Provider, webhooks::Webhook};

const USUAL_SEATS: u16 = 4;
const USUAL_WAIT_MS: u64 = 20_000;

#[derive(Default)]
pub(crate) struct Config {
    /// Those that differ from [`QueueConfig::usual`].
    pub(crate) queues: BTreeMap<&'static str, QueueConfig>,
    pub(crate) events: Vec<EventConfig>,
    /// Whether players' own rooms are rated, as the queue and the events are.
    pub(crate) rates_rooms: bool,
    pub(crate) providers: Vec<Provider>,
    pub(crate) webhooks: Vec<Webhook>,
    pub(crate) content: Content,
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
    /// The match of each round, in a cycle. There is at least one, and its `seats` are the most that a heat takes.
    pub(crate) rounds: Vec<NewMatch>,
    /// Bots bring the entrants up to this many.
    pub(crate) fill: u16,
    pub(crate) calendar: Calendar,
    pub(crate) league: Option<Name>,
}

impl EventConfig {
    pub(crate) fn request(&self, number: i64) -> &NewMatch {
        &self.rounds[number.rem_euclid(self.rounds.len() as i64) as usize]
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
