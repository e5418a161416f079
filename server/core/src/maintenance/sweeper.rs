//! Polls the store for work that no request triggers: deadlines, notices, the ends of bans, and waiting rooms that
//! are due to start or expire.

use std::{sync::Arc, time::Duration};

use super::Maintenance;
use crate::{
    lobby::{self, Lobby},
    matches::runtime::LOOK_AHEAD_MS,
    room::Event,
    support::now_ms,
};

const SWEEP_EVERY: Duration = Duration::from_secs(1);
/// The minimum gap, however often a sweep is requested.
const SWEEP_GAP_MIN: Duration = Duration::from_millis(50);

impl Maintenance {
    pub(crate) fn sweep_now(&self) {
        self.runtime.sweep_is_due.notify_one();
    }

    pub(crate) async fn keep_sweeping(self: Arc<Self>, lobby: Arc<Lobby>) {
        let mut was_down = false;
        while self.sweep(&lobby, &mut was_down).await {}
    }

    /// Sweeps, and waits for the next sweep. False if the server is stopping.
    async fn sweep(&self, lobby: &Lobby, was_down: &mut bool) -> bool {
        let began_ms = now_ms();
        let found = self.router.due_matches(began_ms + LOOK_AHEAD_MS).await;
        match (&found, std::mem::replace(was_down, found.is_err())) {
            (Err(error), false) => {
                tracing::error!("the database is unreachable: {error}");
                self.runtime.begin_downtime(began_ms - SWEEP_EVERY.as_millis() as u64);
            }
            // Even a match that wrote nothing meanwhile may have players who could not connect.
            (Ok(_), true) => {
                tracing::info!("the database is back");
                self.runtime.end_downtime();
                let from_ms = self.runtime.downtime().map_or(began_ms, |downtime| downtime.from_ms);
                self.runtime.send_to_all(|| Event::OutageEnded { from_ms });
            }
            _ => {}
        }
        for due in found.into_iter().flatten() {
            if due.started && !self.runtime.is_paused() {
                self.runtime.wake(due.id);
            } else if !due.started && due.wake_ms <= now_ms() {
                // A failure is logged where it happens, and the next sweep tries again.
                lobby::time_out(lobby, due.id, self.runtime.up_since_ms()).await.ok();
            }
        }
        if !*was_down && let Err(error) = self.apply_notices().await {
            tracing::warn!("cannot read the notices: {error}");
        }
        if !*was_down && let Err(error) = self.store.lift_expired_bans().await {
            tracing::warn!("cannot lift the bans that have ended: {error}");
        }
        let rest = async {
            tokio::time::sleep(SWEEP_GAP_MIN).await;
            let asked_for = self.runtime.sweep_is_due.notified();
            tokio::time::timeout(SWEEP_EVERY - SWEEP_GAP_MIN, asked_for).await.ok();
        };
        self.shutdown.token.run_until_cancelled(rest).await.is_some()
    }
}
