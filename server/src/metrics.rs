//! What `/metrics` tells.

use std::time::Duration;

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};
use turnpike_protocol::{Code, Json};

use crate::store::servers::Takeover;

/// A turn that takes longer than this from closing to being told is late.
pub(crate) const LATE_AFTER: Duration = Duration::from_millis(250);

pub(crate) struct Metrics {
    pub(crate) matches: Gauge,
    pub(crate) sockets: Gauge,
    pub(crate) turns: Counter,
    pub(crate) late_turns: Counter,
    pub(crate) failed_writes: Counter,
    pub(crate) resolve_seconds: Histogram,
    pub(crate) commit_seconds: Histogram,
    pub(crate) draining: Gauge,
    pub(crate) cluster: ClusterMetrics,
    refusals: Family<[(&'static str, String); 1], Counter>,
    registry: Registry,
}

pub(crate) struct ClusterMetrics {
    pub(crate) lease_held: Gauge,
    pub(crate) leases_lost: Counter,
    pub(crate) renewal_seconds: Histogram,
    pub(crate) servers: Gauge,
    pub(crate) servers_unheard: Gauge,
    pub(crate) nats_connected: Gauge,
    pub(crate) nats_messages: Counter,
    pub(crate) nats_bytes: Counter,
    pub(crate) line_breaks: Counter,
    pub(crate) sockets_adrift: Gauge,
    hand_overs: Counter,
    takeovers: Counter,
}

impl ClusterMetrics {
    fn new(all: &mut Registry) -> Self {
        let (gauge, counter) = (Gauge::default, Counter::default);
        Self {
            lease_held: listed(all, "lease_held", "Whether it holds a lease", gauge()),
            leases_lost: listed(all, "leases_lost", "Leases that it has lost", counter()),
            renewal_seconds: listed(all, "lease_renewal_seconds", "Time to renew it", seconds()),
            servers: listed(all, "servers", "Servers with a lease", gauge()),
            servers_unheard: listed(all, "servers_unheard", "Those that it cannot hear", gauge()),
            nats_connected: listed(all, "nats_connected", "Whether NATS answers", gauge()),
            nats_messages: listed(all, "nats_messages", "Messages to other servers", counter()),
            nats_bytes: listed(all, "nats_bytes", "Their size", counter()),
            line_breaks: listed(all, "line_breaks", "Gaps and silences from others", counter()),
            sockets_adrift: listed(all, "sockets_adrift", "Sockets seeking their match", gauge()),
            hand_overs: listed(all, "hand_overs", "Matches from servers that stopped", counter()),
            takeovers: listed(all, "takeovers", "Matches from leases that lapsed", counter()),
        }
    }

    pub(crate) fn count_takeover(&self, how: Takeover) {
        match how {
            Takeover::HandedOver => self.hand_overs.inc(),
            Takeover::Lapsed => self.takeovers.inc(),
        };
    }
}

fn seconds() -> Histogram {
    Histogram::new(exponential_buckets(0.000_25, 2.0, 16))
}

fn listed<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(crate) fn new(is_in_a_cluster: bool) -> Self {
        let mut registry = Registry::with_prefix("turnpike");
        let (all, mut unshown) = (&mut registry, Registry::default());
        Self {
            matches: listed(all, "matches", "Matches in memory", Gauge::default()),
            sockets: listed(all, "sockets", "Open sockets", Gauge::default()),
            turns: listed(all, "turns", "Turns stored", Counter::default()),
            late_turns: listed(
                all,
                "late_turns",
                "Turns told over 250 ms after closing",
                Counter::default(),
            ),
            failed_writes: listed(
                all,
                "failed_writes",
                "Writes of matches that failed",
                Counter::default(),
            ),
            resolve_seconds: listed(all, "resolve_seconds", "Time to play a turn", seconds()),
            commit_seconds: listed(
                all,
                "commit_seconds",
                "Time to store orders or a turn",
                seconds(),
            ),
            refusals: listed(all, "refusals", "Failed requests and messages", Family::default()),
            draining: listed(all, "draining", "Whether it takes no new matches", Gauge::default()),
            // A lone server shows none of these, or alerts on them would fire.
            cluster: ClusterMetrics::new(if is_in_a_cluster { all } else { &mut unshown }),
            registry,
        }
    }

    pub(crate) fn count_refusal(&self, code: Code) {
        let code = Json::of(&code).text().trim_matches('"').to_owned();
        self.refusals.get_or_create(&[("code", code)]).inc();
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a string takes any text");
        text
    }
}

/// Holds a gauge one higher until it is dropped, by a panic too.
pub(crate) struct Counted(Gauge);

impl Counted {
    pub(crate) fn in_gauge(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
