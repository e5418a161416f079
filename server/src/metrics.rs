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
    refusals: Family<[(&'static str, String); 1], Counter>,
    registry: Registry,
}

fn listed<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix("turnpike");
        let all = &mut registry;
        let seconds = || Histogram::new(exponential_buckets(0.000_25, 2.0, 16));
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
