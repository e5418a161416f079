//! Decides which work the server takes on, and in what order it does it.

pub(crate) mod overload;
mod pool;
mod rate_limits;
pub(crate) mod storage;
mod watchdog;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use self::{
    overload::OverloadDetector, pool::Pool, rate_limits::RateLimits, storage::StorageAllowance,
};
pub(crate) use self::{
    pool::{JobOwner, JobStats, Urgency},
    rate_limits::{AccountRate, ConcurrencyPermit},
};
use crate::support::{
    Metrics,
    limits::{PASSWORD_HASHES_MAX, STORAGE_BYTES_A_DAY},
};

pub(crate) struct Admission {
    pub(crate) limits: RateLimits,
    pub(crate) storage: StorageAllowance,
    pub(crate) overload: OverloadDetector,
    pub(crate) rules_pool: Pool,
    /// Separate from the rules pool, so that a burst of logins delays no turn.
    pub(crate) password_pool: Pool,
    is_draining: AtomicBool,
    metrics: Arc<Metrics>,
}

impl Admission {
    pub(crate) fn new(
        has_limits: bool,
        storage_bytes: Option<u64>,
        wait_max: Duration,
        metrics: Arc<Metrics>,
    ) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
        let storage_bytes = storage_bytes.or(has_limits.then_some(STORAGE_BYTES_A_DAY));
        Self {
            limits: RateLimits::new(has_limits),
            storage: StorageAllowance::new(storage_bytes),
            overload: OverloadDetector::new(wait_max),
            rules_pool: Pool::new(cores + 1, has_limits),
            password_pool: Pool::new(PASSWORD_HASHES_MAX, has_limits),
            is_draining: false.into(),
            metrics,
        }
    }

    /// Whether the host has told this server to take no new matches.
    pub(crate) fn is_draining(&self) -> bool {
        self.is_draining.load(Ordering::Relaxed)
    }

    pub(crate) fn set_draining(&self, is_on: bool) {
        tracing::info!(is_on, "draining was switched on or off");
        self.is_draining.store(is_on, Ordering::Relaxed);
        self.metrics.draining.set(is_on.into());
    }

    pub(crate) fn drop_idle_entries(&self) {
        self.limits.drop_idle_entries();
        self.rules_pool.drop_idle_entries();
        self.password_pool.drop_idle_entries();
    }
}
