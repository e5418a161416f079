//! Wakes an account's news feeds when there may be something for them to read from the store.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, Weak},
};

use tokio::sync::Notify;
use turnpike_protocol::{AccountId, MatchId};

use crate::support::lock;

/// By match, the accounts that may have news of it.
pub(crate) type Notified = HashMap<MatchId, HashSet<AccountId>>;

#[derive(Default)]
pub(crate) struct Notifier(Mutex<State>);

#[derive(Default)]
struct State {
    feeds: HashMap<AccountId, Vec<Feed>>,
    /// What to report to other servers. `None` until the first report, so on a lone server.
    unreported: Option<Notified>,
}

struct Feed {
    except: Option<MatchId>,
    wake: Weak<Notify>,
}

impl Feed {
    fn wake(&self) {
        self.wake.upgrade().inspect(|wake| wake.notify_one());
    }

    fn is_open(&self) -> bool {
        self.wake.strong_count() > 0
    }
}

impl Notifier {
    /// A match's socket leaves its own match out, so that its turns cost no reads of the store.
    pub(crate) fn subscribe(&self, account: AccountId, except: Option<MatchId>) -> Arc<Notify> {
        let (wake, mut state) = (Arc::default(), lock(&self.0));
        let feeds = state.feeds.entry(account).or_default();
        feeds.retain(Feed::is_open);
        feeds.reserve_exact(1);
        feeds.push(Feed { except, wake: Arc::downgrade(&wake) });
        wake
    }

    /// Wakes these accounts' feeds on every server.
    pub(crate) fn notify(&self, about: MatchId, accounts: &[AccountId]) {
        self.notify_here(about, accounts);
        if let Some(unreported) = &mut lock(&self.0).unreported {
            unreported.entry(about).or_default().extend(accounts);
        }
    }

    pub(crate) fn notify_here<'a>(
        &self,
        about: MatchId,
        accounts: impl IntoIterator<Item = &'a AccountId>,
    ) {
        let state = lock(&self.0);
        let feeds = accounts.into_iter().filter_map(|id| state.feeds.get(id)).flatten();
        feeds.filter(|feed| feed.except != Some(about)).for_each(Feed::wake);
    }

    pub(crate) fn notify_all_here(&self) {
        lock(&self.0).feeds.values().flatten().for_each(Feed::wake);
    }

    pub(crate) fn take_unreported(&self) -> Notified {
        lock(&self.0).unreported.replace(Notified::new()).unwrap_or_default()
    }

    pub(crate) fn drop_idle_entries(&self) {
        lock(&self.0).feeds.retain(|_, feeds| feeds.iter().any(Feed::is_open));
    }
}
