use std::time::{SystemTime, UNIX_EPOCH};

/// Milliseconds since 1970. Deadlines outlive the process, so they are on the wall clock.
pub(crate) fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}
