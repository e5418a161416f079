//! Attends to what is due although nobody has asked: deadlines and waiting rooms that expire.

use std::{sync::Arc, time::Duration};

use crate::{app::App, clock::now_ms, lobby};

const SWEEP_EVERY: Duration = Duration::from_secs(1);
/// A match is woken this long before it is due, so that it is loaded in time.
pub(super) const LOOK_AHEAD_MS: u64 = 2000;
const DUE_MAX: u32 = 5000;
const SWEEPS_BETWEEN_TIDYING: u32 = 60;

pub(crate) async fn sweep(app: Arc<App>) {
    let mut was_down = false;
    for sweep in (0..SWEEPS_BETWEEN_TIDYING).cycle() {
        let due = app.store.due(now_ms() + LOOK_AHEAD_MS, DUE_MAX).await;
        match (&due, was_down) {
            (Err(error), false) => {
                tracing::error!("the database is away: {error}");
                app.hub.note_outage();
            }
            (Ok(_), true) => {
                tracing::info!("the database is back");
                app.hub.note_recovery();
            }
            _ => {}
        }
        was_down = due.is_err();
        for due in due.into_iter().flatten() {
            if due.started {
                super::wake(&app, due.id);
            } else if due.wake_ms <= now_ms() {
                // A failure is logged where it happens, and the next sweep tries again.
                lobby::expire(&app, due.id).await.ok();
            }
        }
        if sweep == 0 {
            app.rates.forget_the_quiet();
            app.store.forget_old_requests().await.ok();
        }
        if app.stopping.run_until_cancelled(tokio::time::sleep(SWEEP_EVERY)).await.is_none() {
            return;
        }
    }
}
