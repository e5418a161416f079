use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};

/// Waits that double up to a limit. Each is between its full length and twice that, so that the
/// clients of a server that has restarted do not all come back together.
pub(crate) fn delays(first_ms: u64, most_ms: u64) -> impl Iterator<Item = Duration> + Send {
    let [first, most] = [first_ms, most_ms].map(Duration::from_millis);
    ExponentialBuilder::new()
        .with_min_delay(first)
        .with_max_delay(most)
        .with_jitter()
        .without_max_times()
        .build()
}
