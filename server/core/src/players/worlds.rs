//! A game's shared world, as read along with a home.

use tokio::sync::{Mutex, OwnedMutexGuard};
use turnpike_engine::host::{Rules, Versioned};
use turnpike_protocol::{Failure, Json};

use super::Players;
use crate::{
    admission::JobOwner,
    model::WorldChange,
    store::{Error, Result, Store},
    support::{game_fault, now_ms},
};

/// The world as the store had it at one moment. It is empty for a game that has none.
#[derive(Clone, Default)]
pub(crate) struct World {
    pub(crate) stored: Option<Versioned>,
    changes: u64,
}

impl World {
    /// A world from newer rules is an error of the store and no fault of the game's. A match that ends
    /// here then waits for a newer server, and does not lose its result.
    pub(crate) async fn read(store: &Store, rules: Rules) -> Result<Self> {
        if !rules.has_a_shared_world() {
            return Ok(Self::default());
        }
        let (stored, changes) = store.world(rules.name()).await?;
        match stored.as_ref().map(|world| world.rules_version) {
            Some(newer) if newer > rules.version() => Err(Error::Unreadable(format!(
                "the shared world of {} needs a newer server, with rules version {newer}",
                rules.name()
            ))),
            _ => Ok(Self { stored, changes }),
        }
    }

    pub(crate) fn change_to(&self, rules: Rules, world: Json) -> WorldChange {
        let (game, rules_version) = (rules.name(), rules.version());
        WorldChange { game, rules_version, changes: self.changes, world }
    }
}

/// Waits for this server's other changes to a world, so that a slow change is not overtaken on every
/// try. Take any locks on homes first.
pub(crate) async fn lock_for_editing(players: &Players, game: &'static str) -> OwnedMutexGuard<()> {
    players.world_locks.get_or(game, Mutex::default).lock_owned().await
}

pub(crate) async fn view(
    players: &Players,
    owner: JobOwner,
    rules: Rules,
) -> Result<Json, Failure> {
    let World { stored, .. } = World::read(&players.store, rules).await?;
    let viewing =
        players.admission.rules_pool.run(owner, move || rules.view_world(stored, now_ms()));
    viewing.await.map_err(game_fault)
}
