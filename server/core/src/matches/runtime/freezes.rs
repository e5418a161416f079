//! Detects that the process was frozen, as by `docker pause`, so that players could not reach it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use super::Runtime;
use crate::{
    model::Outage,
    room::Event,
    support::{lock, now_ms},
};

const CHECK_EVERY: Duration = Duration::from_millis(500);
const FREEZE_MS_MIN: u64 = 2000;

pub(super) struct FreezeDetector {
    start: Instant,
    /// When the process was last seen to run, counted from `start`.
    ran_ms: AtomicU64,
    count: AtomicU64,
}

impl FreezeDetector {
    pub(super) fn new() -> Self {
        Self { start: Instant::now(), ran_ms: 0.into(), count: 0.into() }
    }
}

impl Runtime {
    /// Matches call this before each event, as a deadline may be the first to fire after a freeze.
    pub(super) fn count_freezes(&self) -> u64 {
        let FreezeDetector { start, ran_ms, count } = &self.freezes;
        let elapsed_ms = start.elapsed().as_millis() as u64;
        // The count rises before `ran_ms` does, so no thread can miss a freeze. Two may count the same one.
        let frozen_ms = elapsed_ms.saturating_sub(ran_ms.load(SeqCst));
        if frozen_ms > FREEZE_MS_MIN {
            let freeze = Outage { from_ms: now_ms().saturating_sub(frozen_ms), until_ms: now_ms() };
            let mut latest = lock(&self.downtime);
            *latest = latest.filter(|latest| latest.until_ms == u64::MAX).or(Some(freeze));
            self.up_since_ms.fetch_max(now_ms(), SeqCst);
            count.fetch_add(1, SeqCst);
            self.send_to_all(|| Event::Woken);
        }
        ran_ms.fetch_max(elapsed_ms, SeqCst);
        count.load(SeqCst)
    }
}

pub(crate) async fn watch_for_freezes(runtime: Arc<Runtime>) {
    while runtime.shutdown.sleep(CHECK_EVERY).await {
        runtime.count_freezes();
    }
}
