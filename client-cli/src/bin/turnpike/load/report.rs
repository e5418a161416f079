//! The metrics of a load run, and its final report.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde::Serialize;
use tokio::time::Instant;
use turnpike::protocol::{Code, Json};

use super::Plan;

#[derive(Default)]
pub(super) struct Metrics(Mutex<Counts>);

#[derive(Default)]
pub(super) struct Counts {
    began: Option<Instant>,
    ended: Option<Instant>,
    pub(super) started: u32,
    pub(super) refused: u32,
    /// Turns that have closed but not yet reached everyone, even from before the measurement.
    turns_under_way: u64,
    pub(super) unanswered: u64,
    /// The latency of each turn that reached everyone and included everyone's orders.
    turns: Vec<Duration>,
    pub(super) orders: Vec<Duration>,
    pub(super) ghosts: Vec<Duration>,
    turns_short_of_orders: u64,
    pub(super) connections_lost: u64,
    errors: BTreeMap<String, u64>,
}

impl Counts {
    pub(super) fn record_error(&mut self, code: Code) {
        *self.errors.entry(Json::of(&code).text().trim_matches('"').into()).or_default() += 1;
    }
}

impl Metrics {
    pub(super) fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies `count` if `at`, when the thing being counted began, is within the measurement.
    pub(super) fn record(&self, at: Instant, count: impl FnOnce(&mut Counts)) {
        let mut counts = self.counts();
        if counts.began.is_some_and(|began| began <= at) && counts.ended.is_none_or(|end| at < end)
        {
            count(&mut counts);
        }
    }

    pub(super) fn record_request(&self) -> Instant {
        let now = Instant::now();
        self.record(now, |counts| counts.unanswered += 1);
        now
    }

    pub(super) fn record_turn_closed(&self) -> Instant {
        let mut counts = self.counts();
        counts.turns_under_way += u64::from(counts.ended.is_none());
        Instant::now()
    }

    /// Records that a turn has reached everyone.
    pub(super) fn record_turn_delivered(&self, closed_at: Instant, has_all_orders: bool) {
        let mut counts = self.counts();
        if counts.ended.is_none_or(|end| closed_at < end) {
            counts.turns_under_way -= 1;
            match counts.began {
                None => {}
                Some(_) if has_all_orders => counts.turns.push(closed_at.elapsed()),
                Some(_) => counts.turns_short_of_orders += 1,
            }
        }
    }

    /// How many matches have started or been refused.
    pub(super) fn attempted(&self) -> u32 {
        let counts = self.counts();
        counts.started + counts.refused
    }

    pub(super) fn begin(&self) -> Instant {
        *self.counts().began.insert(Instant::now())
    }

    pub(super) fn end(&self) -> Instant {
        *self.counts().ended.insert(Instant::now())
    }

    pub(super) fn has_outstanding(&self) -> bool {
        let counts = self.counts();
        counts.turns_under_way + counts.unanswered > 0
    }

    pub(super) fn progress_text(&self) -> String {
        let counts = self.counts();
        format!("{} turns, {} missed", counts.turns.len(), counts.turns_short_of_orders)
    }

    pub(super) fn report(&self, plan: &Plan) -> Report {
        let counts = &mut *self.counts();
        let ended = counts.ended.unwrap_or_else(Instant::now);
        Report {
            matches: counts.started,
            matches_refused: counts.refused,
            players: counts.started * u32::from(plan.seats),
            spectators: u64::from(counts.started) * u64::from(plan.spectators),
            seconds: counts.began.map_or(0.0, |began| (ended - began).as_millis() as f64 / 1e3),
            turns_missed: counts.turns_under_way + counts.turns_short_of_orders,
            unanswered: counts.unanswered,
            turns: Times::of(&mut counts.turns),
            orders: Times::of(&mut counts.orders),
            ghosts: Times::of(&mut counts.ghosts),
            connections_lost: counts.connections_lost,
            errors: counts.errors.clone(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Report {
    matches: u32,
    matches_refused: u32,
    players: u32,
    spectators: u64,
    seconds: f64,
    pub(crate) turns_missed: u64,
    /// Orders and ghost requests that got no reply.
    unanswered: u64,
    turns: Times,
    orders: Times,
    ghosts: Times,
    connections_lost: u64,
    errors: BTreeMap<String, u64>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Times {
    count: usize,
    p50_ms: Option<f64>,
    p99_ms: Option<f64>,
    max_ms: Option<f64>,
}

impl Times {
    fn of(times: &mut [Duration]) -> Self {
        times.sort_unstable();
        let at = |percent: usize| {
            let time = times.get((times.len() * percent).div_ceil(100).checked_sub(1)?)?;
            Some(time.as_micros() as f64 / 1e3)
        };
        Self { count: times.len(), p50_ms: at(50), p99_ms: at(99), max_ms: at(100) }
    }

    fn line(&self, label: &str) -> String {
        let shown = |ms: Option<f64>| ms.map_or_else(|| "-".into(), |ms| format!("{ms:.1} ms"));
        let [median, most, worst] = [self.p50_ms, self.p99_ms, self.max_ms].map(shown);
        format!("{label:<30}{:>10}{median:>12}{most:>12}{worst:>12}", self.count)
    }
}

impl Report {
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        let Self { matches, matches_refused, players, spectators, seconds, .. } = self;
        let Self { turns_missed, unanswered, connections_lost, .. } = self;
        let lines = [
            format!(
                "Matches: {matches}. Players: {players}. Spectators: {spectators}. Measured for {seconds:.0} s."
            ),
            format!("\n{:>40}{:>12}{:>12}{:>12}", "Count", "Median", "99%", "Worst"),
            self.turns.line("Last order to everyone's turn"),
            self.orders.line("Any other order to `accepted`"),
            self.ghosts.line("Asking to the ghost"),
            format!(
                "\nTurns missed: {turns_missed}. Unanswered: {unanswered}. Matches refused: {matches_refused}. Connections lost: {connections_lost}."
            ),
        ];
        let errors =
            self.errors.iter().map(|(code, count)| format!("Errors of `{code}`: {count}."));
        lines.into_iter().chain(errors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_a_time_that_was_measured_and_errs_high() {
        let of =
            |count| Times::of(&mut Vec::from_iter((1..=count).rev().map(Duration::from_millis)));
        let times = |count, [p50_ms, p99_ms, max_ms]: [Option<f64>; 3]| Times {
            count,
            p50_ms,
            p99_ms,
            max_ms,
        };
        assert_eq!(of(200), times(200, [100.0, 198.0, 200.0].map(Some)));
        assert_eq!(of(3), times(3, [2.0, 3.0, 3.0].map(Some)));
        assert_eq!(of(0), times(0, [None; 3]));
    }
}
