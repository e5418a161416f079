//! Accounts, and all that they have outside a match.

pub(crate) mod accounts;
pub(crate) mod chat;
pub(crate) mod grants;
pub(crate) mod homes;
pub(crate) mod news;
pub(crate) mod notifier;
pub(crate) mod passwords;
pub(crate) mod presence;
pub(crate) mod ratings;
pub(crate) mod results;
pub(crate) mod seasons;
pub(crate) mod sessions;
pub(crate) mod worlds;

use std::sync::Arc;

use tokio::sync::{Mutex, broadcast};
use turnpike_protocol::AccountId;

use self::{notifier::Notifier, presence::Presence};
use crate::{admission::Admission, store::Store, support::PerKey};

/// A socket that misses more revocations than this checks its token anyway.
const REVOCATIONS_KEPT: usize = 1024;

pub(crate) struct Players {
    store: Arc<Store>,
    admission: Arc<Admission>,
    pub(crate) notifier: Notifier,
    pub(crate) presence: Presence,
    /// Accounts whose sockets have to check their tokens again.
    pub(crate) revocations: broadcast::Sender<AccountId>,
    home_locks: PerKey<AccountId, Mutex<()>>,
    world_locks: PerKey<&'static str, Mutex<()>>,
}

impl Players {
    pub(crate) fn new(store: Arc<Store>, admission: Arc<Admission>) -> Self {
        let (notifier, presence, home_locks, world_locks) = Default::default();
        let revocations = broadcast::Sender::new(REVOCATIONS_KEPT);
        Self { store, admission, notifier, presence, revocations, home_locks, world_locks }
    }
}
