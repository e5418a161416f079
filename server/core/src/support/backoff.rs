use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

const DELAY_MAX: Duration = Duration::from_secs(2);

/// The waits between tries, which double from the first.
pub(crate) struct Backoff(ExponentialBackoff);

impl From<Duration> for Backoff {
    fn from(first: Duration) -> Self {
        let doubling = ExponentialBuilder::new().with_min_delay(first).with_max_delay(DELAY_MAX);
        Self(doubling.without_max_times().build())
    }
}

impl Backoff {
    pub(crate) fn next_delay(&mut self) -> Duration {
        self.0.next().unwrap_or(DELAY_MAX)
    }
}
