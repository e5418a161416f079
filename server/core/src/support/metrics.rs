//! The metrics served at `/metrics`.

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

/// A turn that takes longer than this from closing to being stored counts as late.
pub(crate) const LATE_AFTER: Duration = Duration::from_millis(250);

pub(crate) struct Metrics {
    pub(crate) matches: Gauge,
    pub(crate) sockets: Gauge,
    pub(crate) turns: Counter,
    pub(crate) late_turns: Counter,
    pub(crate) failed_writes: Counter,
    pub(crate) errors: Counter,
    pub(crate) resolve_seconds: Histogram,
    pub(crate) commit_seconds: Histogram,
    pub(crate) draining: Gauge,
    /// Only a cluster registers these two, as alerts on them would fire on a lone server.
    pub(crate) hand_overs: Counter,
    pub(crate) takeovers: Counter,
    refusals: Family<[(&'static str, String); 1], Counter>,
    pub(crate) registry: Registry,
}

pub(crate) fn seconds() -> Histogram {
    Histogram::new(exponential_buckets(0.000_25, 2.0, 16))
}

pub(crate) fn listed<M: Metric + Clone>(to: &mut Registry, name: &str, help: &str, metric: M) -> M {
    to.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("turnpike");
        let (all, gauge, counter) = (&mut registry, Gauge::default, Counter::default);
        Self {
            matches: listed(all, "matches", "Matches in memory", gauge()),
            sockets: listed(all, "sockets", "Open sockets", gauge()),
            turns: listed(all, "turns", "Turns stored", counter()),
            late_turns: listed(all, "late_turns", "Turns stored over 250 ms late", counter()),
            failed_writes: listed(all, "failed_writes", "Writes of matches that failed", counter()),
            errors: listed(all, "errors", "Requests, writes and games that failed", counter()),
            resolve_seconds: listed(all, "resolve_seconds", "Time to play a turn", seconds()),
            commit_seconds: listed(all, "commit_seconds", "Time to store a write", seconds()),
            refusals: listed(all, "refusals", "Failed requests and messages", Family::default()),
            draining: listed(all, "draining", "Whether it takes no new matches", gauge()),
            hand_overs: counter(),
            takeovers: counter(),
            registry,
        }
    }

    pub(crate) fn count_refusal(&self, code: Code) {
        self.errors.inc_by(matches!(code, Code::Internal | Code::Unavailable).into());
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
pub(crate) struct GaugeGuard(Gauge);

impl GaugeGuard {
    pub(crate) fn in_gauge(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for GaugeGuard {
    fn drop(&mut self) {
        self.0.dec();
    }
}
