//! News of an account's matches. It is queried from the store, so it costs no write and none is lost
//! with a server.

use std::{collections::HashSet, sync::Arc, time::Duration};

use tokio::{sync::watch, time::sleep};
use turnpike_protocol::{
    Failure, MatchId,
    world::{News, NewsKind},
};

use super::{Players, sessions::Session};
use crate::{
    store::COMMIT_MS_MAX,
    support::{Shutdown, limits::IDLE_MS_MAX, now_ms},
};

const READING_GAP: Duration = Duration::from_millis(100);
/// In case a notification was missed, as when the answer to a commit was lost.
const READ_EVERY: Duration = Duration::from_secs(60);

pub(crate) struct NewsFeed {
    players: Arc<Players>,
    shutdown: Shutdown,
    session: Session,
    origin: Arc<str>,
    notified: watch::Receiver<()>,
    /// Every match start and end up to this time has been sent.
    pub(crate) floor_ms: u64,
    sent: HashSet<(MatchId, NewsKind, u32)>,
}

impl NewsFeed {
    pub(crate) fn new(
        players: Arc<Players>,
        shutdown: Shutdown,
        session: Session,
        origin: Arc<str>,
        floor_ms: Option<u64>,
    ) -> Self {
        let notified = players.notifier.subscribe(session.account.id);
        let now = now_ms();
        let floor_ms = floor_ms.map_or(now, |floor_ms| floor_ms.clamp(now - IDLE_MS_MAX, now));
        Self { players, shutdown, session, origin, notified, floor_ms, sent: HashSet::new() }
    }

    /// Returns the news that this feed has not sent yet.
    pub(crate) async fn read(&mut self) -> Result<Vec<News>, Failure> {
        let began_ms = now_ms();
        // The clock has been set back.
        if began_ms < self.floor_ms {
            self.floor_ms = began_ms - COMMIT_MS_MAX;
        }
        let mut all =
            self.players.store.news(self.session.account.id, self.floor_ms, &self.origin).await?;
        let key = |news: &News| (news.match_id, news.kind, news.turn);
        let sent = std::mem::replace(&mut self.sent, all.iter().map(key).collect());
        all.retain(|news| !sent.contains(&key(news)));
        self.floor_ms = self.floor_ms.max(began_ms - COMMIT_MS_MAX);
        Ok(all)
    }

    /// Waits until there may be news, and reads it. `None` ends the stream.
    pub(crate) async fn next(&mut self) -> Option<Vec<News>> {
        sleep(READING_GAP).await;
        let may_be_revoked = tokio::select! {
            biased;
            () = self.shutdown.token.cancelled() => return None,
            () = self.session.maybe_revoked() => true,
            _ = self.notified.changed() => false,
            () = sleep(READ_EVERY) => false,
        };
        if may_be_revoked || self.session.is_due() {
            self.session.check(&self.players).await.ok()?;
        }
        self.read().await.ok()
    }
}
