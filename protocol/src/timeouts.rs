use std::{sync::LazyLock, time::Duration};

static DIVISOR: LazyLock<u32> = LazyLock::new(|| {
    let set = std::env::var("TURNPIKE_TIMEOUT_DIVISOR").ok();
    set.and_then(|text| text.parse().ok()).unwrap_or(1).max(1)
});

/// How long one end of a connection waits for the other. To speed up tests, the environment
/// variable `TURNPIKE_TIMEOUT_DIVISOR` divides every timeout by the same factor.
#[derive(Clone, Copy)]
pub struct Timeout(Duration);

impl Timeout {
    /// Creates a timeout with this normal length.
    pub const fn from_secs(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }

    /// The length after applying the divisor.
    pub fn get(self) -> Duration {
        self.0 / *DIVISOR
    }
}
