use std::{sync::LazyLock, time::Duration};

static DIVISOR: LazyLock<u32> = LazyLock::new(|| {
    let set = std::env::var("TURNPIKE_TIMEOUT_DIVISOR").ok();
    set.and_then(|text| text.parse().ok()).unwrap_or(1).max(1)
});

/// How long one end of a connection waits for the other. So that tests need not wait these out,
/// `TURNPIKE_TIMEOUT_DIVISOR` shortens them all by one factor.
#[derive(Clone, Copy)]
pub struct Timeout(Duration);

impl Timeout {
    /// Its usual length.
    pub const fn from_secs(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }

    /// Its length in this process.
    pub fn get(self) -> Duration {
        self.0 / *DIVISOR
    }
}
