//! Deletes what has expired, at the start and then once a minute.

use std::{sync::Arc, time::Duration};

use super::Maintenance;
use crate::{
    store::{self, Store},
    support::now_ms,
};

const CLEAN_EVERY: Duration = Duration::from_secs(60);

impl Maintenance {
    pub(crate) async fn keep_cleaning(self: Arc<Self>, keep_replays: Duration) {
        loop {
            self.admission.drop_idle_entries();
            self.players.presence.drop_idle_entries();
            self.players.notifier.drop_idle_entries();
            if let Err(error) = clean_store(&self.store, keep_replays).await {
                tracing::warn!("cannot clean up the database: {error}");
            }
            if !self.shutdown.sleep(CLEAN_EVERY).await {
                return;
            }
        }
    }
}

async fn clean_store(store: &Store, keep_replays: Duration) -> store::Result<()> {
    store.delete_expired_rows().await?;
    let oldest = Duration::from_millis(now_ms()).saturating_sub(keep_replays);
    while store.clear_matches_ended_before(oldest.as_millis() as u64).await? {}
    while store.clear_unused_guests().await? {}
    while store.clear_deleted_accounts().await? {}
    Ok(())
}
