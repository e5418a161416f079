//! Applies the store's notices. Every server reads them all, so each remembers which it has applied.

use std::{collections::HashSet, sync::Mutex};

use uuid::Uuid;

use super::Maintenance;
use crate::{
    model::MatchRow,
    room::Event,
    store::{self, COMMIT_MS_MAX, Store, tables::notices::Notice},
    support::{lock, now_ms},
};

/// Every notice up to this time has been applied, and so have the later ones with these ids.
pub(crate) struct AppliedNotices(Mutex<(u64, HashSet<Uuid>)>);

impl AppliedNotices {
    /// Marks existing notices as applied, as those from before a server's start are not for it.
    pub(crate) async fn all_so_far(store: &Store) -> store::Result<Self> {
        let floor_ms = now_ms() - COMMIT_MS_MAX;
        let ids = store.notices_after(floor_ms).await?.into_iter().map(|(id, _)| id);
        Ok(Self(Mutex::new((floor_ms, ids.collect()))))
    }
}

impl Maintenance {
    /// A notice does no harm if it is applied twice.
    pub(super) async fn apply_notices(&self) -> store::Result<()> {
        let ((floor_ms, applied), began_ms) = (lock(&self.applied_notices.0).clone(), now_ms());
        let notices = self.store.notices_after(floor_ms).await?;
        for (_, notice) in notices.iter().filter(|(id, _)| !applied.contains(id)) {
            match notice {
                Notice::MatchChanged(id) => {
                    self.runtime.send_if_loaded(*id, Event::Reload).await;
                    let row = self.store.match_by_id(*id).await?;
                    let accounts = Vec::from_iter(row.iter().flat_map(MatchRow::accounts));
                    self.players.notifier.notify_here(*id, &accounts);
                }
                Notice::Revoked(account) => drop(self.players.revocations.send(*account)),
                Notice::Drain { server, is_on } => {
                    if server.as_ref().is_none_or(|name| *name == self.server_name) {
                        self.admission.set_draining(*is_on);
                        self.sample_is_due.notify_one();
                    }
                }
                Notice::AnnouncementChanged => self.load_announcement().await?,
                Notice::ChatDeleted { place, line } => {
                    self.players.bulletins.delete_chat(*place, *line)
                }
            }
        }
        // A drain's announcement may be behind it.
        if self.players.bulletins.has_expired() {
            self.load_announcement().await?;
        }
        let ids = notices.into_iter().map(|(id, _)| id).collect();
        *lock(&self.applied_notices.0) = (began_ms - COMMIT_MS_MAX, ids);
        Ok(())
    }

    pub(crate) async fn load_announcement(&self) -> store::Result<()> {
        self.players.bulletins.set_announcement(self.store.announcement().await?);
        Ok(())
    }

    /// Has every server apply new notices now. If this fails, each does so in its next sweep.
    pub(crate) async fn apply_notices_everywhere(&self) {
        self.router.announce_notices();
        self.apply_notices().await.ok();
    }
}
