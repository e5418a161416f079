//! Attends to what is due although nobody has asked: deadlines, notices, and waiting rooms
//! whose time has come.

use std::{sync::Arc, time::Duration};

use crate::{
    app::App,
    clock::now_ms,
    lobby,
    room::Event,
    store::{self, matches::MatchRow, notices::Notice},
};

const SWEEP_EVERY: Duration = Duration::from_secs(1);
/// A match is woken this long before it is due, so that it is loaded in time.
pub(super) const LOOK_AHEAD_MS: u64 = 2000;
const DUE_MAX: u32 = 5000;

pub(crate) async fn sweep(app: Arc<App>) {
    let mut was_down = false;
    loop {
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
                lobby::time_out(&app, due.id).await.ok();
            }
        }
        if !was_down && let Err(error) = heed_notices(&app).await {
            tracing::warn!("cannot read the notices: {error}");
        }
        if app.stopping.run_until_cancelled(tokio::time::sleep(SWEEP_EVERY)).await.is_none() {
            return;
        }
    }
}

/// Each is removed only afterwards, and does no harm if it is heeded twice.
pub(crate) async fn heed_notices(app: &App) -> store::Result<()> {
    for (id, notice) in app.store.notices().await? {
        match notice {
            Notice::Overruled(id) => {
                app.hub.tell(id, Event::Overruled).await;
                app.bells
                    .ring(app.store.match_by_id(id).await?.iter().flat_map(MatchRow::accounts));
            }
            Notice::Revoked(account) => drop(app.revocations.send(account)),
        }
        app.store.remove_notice(id).await?;
    }
    Ok(())
}
