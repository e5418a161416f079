//! Attends to what is due although nobody has asked: deadlines, notices, and waiting rooms
//! whose time has come.

use std::{sync::Arc, time::Duration};

use super::{Input, notices::heed_notices};
use crate::{
    app::App,
    clock::now_ms,
    cluster::Term,
    lobby,
    room::Event,
    store::{self, progress::Due},
};

const SWEEP_EVERY: Duration = Duration::from_secs(1);
/// However often a sweep is asked for.
const SWEEP_GAP_MIN: Duration = Duration::from_millis(50);
/// A match is woken this long before it is due, so that it is loaded in time.
pub(super) const LOOK_AHEAD_MS: u64 = 2000;
/// A match that cannot be run is put off for this long, or such matches would fill every sweep.
pub(super) const HOPELESS_RETRY_MS: u64 = 60_000;
const DUE_MAX: u32 = 5000;

pub(crate) async fn sweep(app: Arc<App>) {
    let mut was_down = false;
    loop {
        let swept = sweep_once(&app, was_down).await;
        if let Err(error) = &swept
            && !was_down
        {
            tracing::error!("the database is away: {error}");
            app.hub.note_outage();
        }
        was_down = swept.is_err();
        if !was_down && let Err(error) = heed_notices(&app).await {
            tracing::warn!("cannot read the notices: {error}");
        }
        let rest = async {
            tokio::time::sleep(SWEEP_GAP_MIN).await;
            let asked_for = app.hub.sweep_is_due.notified();
            tokio::time::timeout(SWEEP_EVERY - SWEEP_GAP_MIN, asked_for).await.ok();
        };
        if app.stopping.run_until_cancelled(rest).await.is_none() {
            return;
        }
    }
}

async fn sweep_once(app: &Arc<App>, was_down: bool) -> store::Result<()> {
    let term = app.term();
    let asker = term.as_ref().map(|term| term.id);
    let all_due = app.store.due(now_ms() + LOOK_AHEAD_MS, DUE_MAX, asker).await?;
    if was_down {
        tracing::info!("the database is back");
        app.hub.note_recovery();
    }
    if app.cluster.is_some() && term.is_none() {
        return Ok(());
    }
    for due in all_due {
        if !is_ours(app, term.as_deref(), &due).await {
            continue;
        }
        if due.started && !app.hub.is_paused() {
            // In case it is in memory as a waiting room, and has missed its start.
            super::wake(app, due.id).try_send(Input::Event(Event::Changed)).ok();
        } else if !due.started && due.wake_ms <= now_ms() {
            // A failure is logged where it happens, and the next sweep tries again.
            lobby::time_out(app, due.id).await.ok();
        }
    }
    Ok(())
}

async fn is_ours(app: &App, term: Option<&Term>, due: &Due) -> bool {
    let Some((term, needs)) = term.zip(due.needs.as_ref()) else { return true };
    let chosen = term.choose(due.id, needs);
    // Not at once, as one that is new enough may be restarting.
    if chosen.is_none() && due.wake_ms + HOPELESS_RETRY_MS < now_ms() {
        super::span(due.id, None)
            .in_scope(|| tracing::error!("no server is new enough for the match"));
        app.store.postpone(due.id, now_ms() + HOPELESS_RETRY_MS).await.ok();
    }
    chosen == Some(term.id)
}
