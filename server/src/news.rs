//! Word of an account's matches. It is read from the store, so nothing is kept for it and nothing
//! is lost with a server. A bell only says when to read.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use tokio::{sync::watch, time::sleep};
use turnpike_protocol::{
    AccountId, Failure, MatchId,
    world::{News, NewsKind},
};

use crate::{
    app::App, clock::now_ms, limits::IDLE_MS_MAX, locks::lock, pass::Pass, store::COMMIT_MS_MAX,
};

const READING_GAP: Duration = Duration::from_millis(100);
/// In case a bell was not rung, as when the answer to a commit was lost.
const READ_EVERY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct Bells(Mutex<HashMap<AccountId, watch::Sender<()>>>);

impl Bells {
    fn all(&self) -> MutexGuard<'_, HashMap<AccountId, watch::Sender<()>>> {
        lock(&self.0)
    }

    pub(crate) fn ring(&self, accounts: &[AccountId]) {
        let all = self.all();
        accounts
            .iter()
            .filter_map(|account| all.get(account))
            .for_each(|bell| bell.send_replace(()));
    }

    pub(crate) fn ring_all(&self) {
        self.all().values().for_each(|bell| bell.send_replace(()));
    }

    pub(crate) fn forget_the_quiet(&self) {
        self.all().retain(|_, bell| !bell.is_closed());
    }
}

pub(crate) struct Listener {
    app: Arc<App>,
    pass: Pass,
    origin: Arc<str>,
    bell: watch::Receiver<()>,
    /// Every start and end up to this time has been told.
    pub(crate) floor_ms: u64,
    told: HashSet<(MatchId, NewsKind, u32)>,
}

impl Listener {
    pub(crate) fn new(app: Arc<App>, pass: Pass, origin: Arc<str>, floor_ms: Option<u64>) -> Self {
        let bell = app.bells.all().entry(pass.account.id).or_default().subscribe();
        let now = now_ms();
        let floor_ms = floor_ms.map_or(now, |floor_ms| floor_ms.clamp(now - IDLE_MS_MAX, now));
        Self { app, pass, origin, bell, floor_ms, told: HashSet::new() }
    }

    /// What it has not been told yet.
    pub(crate) async fn read(&mut self) -> Result<Vec<News>, Failure> {
        let began_ms = now_ms();
        // The clock has been set back.
        if began_ms < self.floor_ms {
            self.floor_ms = began_ms - COMMIT_MS_MAX;
        }
        let mut all =
            self.app.store.news(self.pass.account.id, self.floor_ms, &self.origin).await?;
        let key = |news: &News| (news.match_id, news.kind, news.turn);
        let told = std::mem::replace(&mut self.told, all.iter().map(key).collect());
        all.retain(|news| !told.contains(&key(news)));
        self.floor_ms = self.floor_ms.max(began_ms - COMMIT_MS_MAX);
        Ok(all)
    }

    /// Waits until there may be news, and reads it. `None` ends the stream.
    pub(crate) async fn next(&mut self) -> Option<Vec<News>> {
        sleep(READING_GAP).await;
        let is_doubted = tokio::select! {
            biased;
            () = self.app.stopping.cancelled() => return None,
            () = self.pass.doubted() => true,
            _ = self.bell.changed() => false,
            () = sleep(READ_EVERY) => false,
        };
        if is_doubted || self.pass.is_due() {
            self.pass.check(&self.app).await.ok()?;
        }
        self.read().await.ok()
    }
}
