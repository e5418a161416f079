//! What a server of a cluster adds to `/metrics`.

use prometheus_client::metrics::{counter::Counter, gauge::Gauge, histogram::Histogram};

use crate::support::{
    Metrics,
    metrics::{listed, seconds},
};

pub(crate) struct ClusterMetrics {
    pub(super) lease_held: Gauge,
    pub(super) leases_lost: Counter,
    pub(super) renewal_seconds: Histogram,
    pub(super) servers: Gauge,
    pub(super) servers_unreachable: Gauge,
    pub(super) nats_connected: Gauge,
    pub(super) nats_messages: Counter,
    pub(super) nats_bytes: Counter,
    pub(super) link_breaks: Counter,
    pub(super) sockets_reconnecting: Gauge,
}

impl ClusterMetrics {
    /// Hosts' alerts use these names, so they stay as they were released.
    pub(crate) fn register(server: &mut Metrics) -> Self {
        let Metrics { registry: all, hand_overs, takeovers, .. } = server;
        let (gauge, counter) = (Gauge::default, Counter::default);
        all.register("hand_overs", "Matches from servers that stopped", hand_overs.clone());
        all.register("takeovers", "Matches from leases that expired", takeovers.clone());
        let breaks_help = "Links to other servers that lost a message or fell silent";
        Self {
            lease_held: listed(all, "lease_held", "Whether it holds a lease", gauge()),
            leases_lost: listed(all, "leases_lost", "Leases that it has lost", counter()),
            renewal_seconds: listed(all, "lease_renewal_seconds", "Time to renew it", seconds()),
            servers: listed(all, "servers", "Servers with a lease", gauge()),
            servers_unreachable: listed(all, "servers_unheard", "Peers out of reach", gauge()),
            nats_connected: listed(all, "nats_connected", "Whether NATS answers", gauge()),
            nats_messages: listed(all, "nats_messages", "Messages to other servers", counter()),
            nats_bytes: listed(all, "nats_bytes", "Their size", counter()),
            link_breaks: listed(all, "line_breaks", breaks_help, counter()),
            sockets_reconnecting: listed(all, "sockets_adrift", "Sockets with no match", gauge()),
        }
    }
}
