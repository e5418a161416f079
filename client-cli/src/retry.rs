use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};

/// Exponential backoff up to a limit. Jitter stretches each delay by up to double, so that clients
/// do not all reconnect at once after a server restart.
pub(crate) fn delays(first_ms: u64, most_ms: u64) -> impl Iterator<Item = Duration> + Send {
    let [first, most] = [first_ms, most_ms].map(Duration::from_millis);
    ExponentialBuilder::new()
        .with_min_delay(first)
        .with_max_delay(most)
        .with_jitter()
        .without_max_times()
        .build()
}
