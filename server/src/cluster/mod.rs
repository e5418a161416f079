//! Many servers on one Postgres. A lease there says which server runs a match, and NATS carries
//! what its sockets on other servers say and are told.
//!
//! Nothing here has to be right for a turn to be safe: the store's fence sees to that. All that can
//! go wrong between servers ends in one way, with sockets finding their match again.

mod courier;
mod guests;
mod lease;
pub(crate) mod letters;
mod line;
mod placement;
mod post;
mod term;

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::{sync::watch, time::Instant};
use turnpike_protocol::AccountId;

use self::courier::Courier;
pub(crate) use self::{
    lease::{hand_over, join, keep},
    term::Term,
};
use crate::{locks::lock, metrics::Metrics};

pub(crate) struct Cluster {
    courier: Courier,
    /// The present lease, or when the last one ended.
    standing: Mutex<Result<Arc<Term>, Instant>>,
    /// A match that was out of reach may be in reach now.
    changes: watch::Sender<()>,
    /// The accounts whose bells the other servers have yet to ring.
    rung: Mutex<HashSet<AccountId>>,
}

impl Cluster {
    pub(crate) async fn connect(url: &str, name: &str, metrics: &Metrics) -> anyhow::Result<Self> {
        Ok(Self {
            courier: Courier::connect(url, name, metrics).await?,
            standing: Mutex::new(Err(Instant::now())),
            changes: watch::Sender::default(),
            rung: Mutex::default(),
        })
    }

    pub(crate) fn term(&self) -> Option<Arc<Term>> {
        lock(&self.standing).clone().ok().filter(|term| term.is_held())
    }

    pub(crate) fn time_without_a_lease(&self) -> Duration {
        lock(&self.standing).as_ref().err().map_or(Duration::ZERO, Instant::elapsed)
    }

    pub(crate) fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub(crate) fn ring(&self, accounts: &[AccountId]) {
        lock(&self.rung).extend(accounts);
    }
}
