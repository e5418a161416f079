//! Acts on the store's notices. Every server reads them all, so each remembers which it has heeded.

use std::{collections::HashSet, sync::Mutex};

use uuid::Uuid;

use crate::{
    app::App,
    clock::now_ms,
    cluster::letters::Letter,
    locks::lock,
    room::Event,
    store::{self, COMMIT_MS_MAX, Store, matches::MatchRow, notices::Notice},
};

/// All notices up to a time, and those since then that are listed.
pub(crate) struct Heeded(Mutex<(u64, HashSet<Uuid>)>);

impl Heeded {
    /// What came before a server's start is not for it.
    pub(crate) async fn all_so_far(store: &Store) -> store::Result<Self> {
        let floor_ms = now_ms() - COMMIT_MS_MAX;
        let ids = store.notices_after(floor_ms).await?.into_iter().map(|(id, _)| id);
        Ok(Self(Mutex::new((floor_ms, ids.collect()))))
    }
}

/// A notice does no harm if it is heeded twice.
pub(super) async fn heed_notices(app: &App) -> store::Result<()> {
    let ((floor_ms, heeded), began_ms) = (lock(&app.heeded.0).clone(), now_ms());
    let notices = app.store.notices_after(floor_ms).await?;
    for (_, notice) in notices.iter().filter(|(id, _)| !heeded.contains(id)) {
        match notice {
            Notice::Overruled(id) => {
                app.hub.tell(*id, Event::Overruled).await;
                let row = app.store.match_by_id(*id).await?;
                app.bells.ring(&Vec::from_iter(row.iter().flat_map(MatchRow::accounts)));
            }
            Notice::Revoked(account) => drop(app.revocations.send(*account)),
            Notice::Drain { server, is_on } => {
                if server.as_ref().is_none_or(|name| *name == app.name) {
                    app.drain(*is_on);
                }
            }
        }
    }
    let ids = notices.into_iter().map(|(id, _)| id).collect();
    *lock(&app.heeded.0) = (began_ms - COMMIT_MS_MAX, ids);
    Ok(())
}

/// Has every server heed them now. Otherwise each does within a second.
pub(crate) async fn spread_notices(app: &App) {
    app.term().inspect(|term| term.send_to_all(&Letter::Notices));
    heed_notices(app).await.ok();
}
