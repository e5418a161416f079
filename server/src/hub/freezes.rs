//! Notices that the process has been frozen, as by `docker pause`, and so could hear no player.

use std::{
    sync::{Arc, Mutex, atomic::Ordering},
    time::{Duration, Instant},
};

use super::Hub;
use crate::{app::App, clock::now_ms, locks::lock};

const LOOK_EVERY: Duration = Duration::from_millis(500);
const FREEZE_MIN: Duration = Duration::from_secs(2);

/// When the process was last seen to run, and how many freezes it has had.
pub(super) struct Freezes(Mutex<(Instant, u64)>);

impl Freezes {
    pub(super) fn new() -> Self {
        Self(Mutex::new((Instant::now(), 0)))
    }
}

impl Hub {
    /// A match asks before each event, as its deadline may be the first thing to run after a freeze.
    pub(super) fn count_freezes(&self) -> u64 {
        let (seen_at, count) = &mut *lock(&self.freezes.0);
        if std::mem::replace(seen_at, Instant::now()).elapsed() > FREEZE_MIN {
            *count += 1;
            self.up_since_ms.fetch_max(now_ms(), Ordering::Relaxed);
            self.nudge_all();
        }
        *count
    }
}

pub(crate) async fn watch_for_freezes(app: Arc<App>) {
    while app.stopping.run_until_cancelled(tokio::time::sleep(LOOK_EVERY)).await.is_some() {
        app.hub.count_freezes();
    }
}
