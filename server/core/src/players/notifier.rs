//! Wakes an account's news feeds when there may be something for them to read from the store.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use tokio::sync::watch;
use turnpike_protocol::AccountId;

use crate::support::lock;

#[derive(Default)]
pub(crate) struct Notifier(Mutex<State>);

#[derive(Default)]
struct State {
    feeds: HashMap<AccountId, watch::Sender<()>>,
    /// Accounts to report to other servers. `None` until the first report, so on a lone server.
    unreported: Option<HashSet<AccountId>>,
}

impl Notifier {
    pub(crate) fn subscribe(&self, account: AccountId) -> watch::Receiver<()> {
        lock(&self.0).feeds.entry(account).or_default().subscribe()
    }

    /// Wakes these accounts' feeds on every server.
    pub(crate) fn notify(&self, accounts: &[AccountId]) {
        self.notify_here(accounts);
        lock(&self.0).unreported.iter_mut().for_each(|unreported| unreported.extend(accounts));
    }

    pub(crate) fn notify_here(&self, accounts: &[AccountId]) {
        let feeds = &lock(&self.0).feeds;
        accounts.iter().filter_map(|id| feeds.get(id)).for_each(|feed| feed.send_replace(()));
    }

    pub(crate) fn notify_all_here(&self) {
        lock(&self.0).feeds.values().for_each(|feed| feed.send_replace(()));
    }

    pub(crate) fn take_unreported(&self) -> Vec<AccountId> {
        lock(&self.0).unreported.replace(HashSet::new()).into_iter().flatten().collect()
    }

    pub(crate) fn drop_idle_entries(&self) {
        lock(&self.0).feeds.retain(|_, feed| !feed.is_closed());
    }
}
