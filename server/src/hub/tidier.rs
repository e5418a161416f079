//! Clears away what has expired, at the start and then once a minute.

use std::{sync::Arc, time::Duration};

use crate::{app::App, clock::now_ms, store};

const TIDY_EVERY: Duration = Duration::from_secs(60);

pub(crate) async fn tidy(app: Arc<App>) {
    loop {
        app.quotas.forget_the_quiet();
        app.presence.forget_the_quiet();
        app.bells.forget_the_quiet();
        app.rules_pool.forget_the_quiet();
        app.password_pool.forget_the_quiet();
        if let Err(error) = tidy_the_store(&app).await {
            tracing::warn!("cannot tidy the database: {error}");
        }
        if app.stopping.run_until_cancelled(tokio::time::sleep(TIDY_EVERY)).await.is_none() {
            return;
        }
    }
}

async fn tidy_the_store(App { store, keep_replays, .. }: &App) -> store::Result<()> {
    store.forget_what_has_expired().await?;
    let oldest_ms =
        Duration::from_millis(now_ms()).saturating_sub(*keep_replays).as_millis() as u64;
    while store.clear_matches_ended_before(oldest_ms).await? {}
    while store.clear_unused_guests().await? {}
    while store.clear_deleted_accounts().await? {}
    Ok(())
}
