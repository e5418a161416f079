//! Accounts, and all that they have outside a match.

pub(crate) mod accounts;
pub(crate) mod bulletins;
pub(crate) mod chat;
pub(crate) mod grants;
pub(crate) mod homes;
pub(crate) mod identities;
pub(crate) mod news;
pub(crate) mod notifier;
pub(crate) mod outside_logins;
pub(crate) mod passwords;
pub(crate) mod presence;
mod providers;
pub(crate) mod ratings;
pub(crate) mod reports;
pub(crate) mod results;
pub(crate) mod sanctions;
pub(crate) mod seasons;
pub(crate) mod sessions;
pub(crate) mod signups;
pub(crate) mod worlds;

use std::sync::Arc;

use tokio::sync::{Mutex, broadcast};
use turnpike_protocol::{AccountId, logins::Signups};

use self::{bulletins::Bulletins, notifier::Notifier, presence::Presence};
use crate::{admission::Admission, store::Store, support::PerKey};

/// A socket that misses more revocations than this checks its token anyway.
const REVOCATIONS_KEPT: usize = 1024;

pub(crate) struct Players {
    store: Arc<Store>,
    admission: Arc<Admission>,
    pub(crate) signups: Signups,
    pub(crate) bulletins: Bulletins,
    pub(crate) notifier: Notifier,
    pub(crate) presence: Presence,
    /// Accounts whose sockets have to check their tokens again.
    pub(crate) revocations: broadcast::Sender<AccountId>,
    home_locks: PerKey<AccountId, Mutex<()>>,
    world_locks: PerKey<&'static str, Mutex<()>>,
}

impl Players {
    pub(crate) fn new(store: Arc<Store>, admission: Arc<Admission>, signups: Signups) -> Self {
        let (bulletins, notifier, presence, home_locks, world_locks) = Default::default();
        let revocations = broadcast::Sender::new(REVOCATIONS_KEPT);
        Self {
            store,
            admission,
            signups,
            bulletins,
            notifier,
            presence,
            revocations,
            home_locks,
            world_locks,
        }
    }
}
