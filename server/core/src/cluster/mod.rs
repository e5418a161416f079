//! Many servers on one Postgres. A lease there says which server runs a match, and NATS carries the
//! messages between that match and its sockets on other servers.
//!
//! No turn depends on this layer being right, as every write is fenced by the match's epoch. Every
//! failure between servers has the same recovery: the affected sockets subscribe again.

mod connection;
mod inbox;
pub(crate) mod lease;
mod membership;
pub(crate) mod metrics;
pub(crate) mod nats;
mod peer_link;
mod placement;
mod remote_sockets;
pub(crate) mod router;
mod subscription;
mod wire;

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use tokio::sync::watch;

use self::{membership::Membership, metrics::ClusterMetrics, nats::NatsClient};
use crate::{
    admission::Admission,
    matches::Runtime,
    players::Players,
    room::Event,
    support::{Metrics, Shutdown, lock},
};

pub(crate) struct Cluster {
    pub(crate) nats: Arc<NatsClient>,
    pub(crate) runtime: Arc<Runtime>,
    pub(crate) players: Arc<Players>,
    pub(crate) admission: Arc<Admission>,
    pub(crate) server_metrics: Arc<Metrics>,
    pub(crate) metrics: ClusterMetrics,
    pub(crate) shutdown: Shutdown,
    pub(crate) name: String,
    /// The current membership, or when the last one ended.
    pub(crate) membership: Mutex<Result<Arc<Membership>, Instant>>,
    /// Signals that a match which was out of reach may be in reach now.
    pub(crate) changes: watch::Sender<()>,
}

impl Cluster {
    /// `None` unless the lease is held.
    fn membership(&self) -> Option<Arc<Membership>> {
        lock(&self.membership).clone().ok().filter(|membership| membership.lease.is_held())
    }

    fn time_without_a_lease(&self) -> Duration {
        lock(&self.membership).as_ref().err().map_or(Duration::ZERO, Instant::elapsed)
    }

    /// Peer messages may have been lost, so reload from the database.
    fn resynchronise(&self) {
        self.changes.send_replace(());
        self.runtime.sweep_is_due.notify_one();
        self.runtime.send_to_all(|| Event::Changed);
        self.players.notifier.notify_all_here();
    }
}
