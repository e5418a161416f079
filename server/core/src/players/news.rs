//! News of an account's matches. It is queried from the store, so it costs no write and none is lost
//! with a server.

use std::{collections::HashSet, sync::Arc, time::Duration};

use tokio::{sync::Notify, time::sleep};
use turnpike_protocol::{
    AccountId, Failure, MatchId,
    socket::OtherMatches,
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
/// A match's socket looks back this far, as its client has just closed another that had the news.
const HANDOVER_MS: u64 = 3000;
const RETRY_AFTER: Duration = Duration::from_secs(10);

/// Reads an account's news, and leaves out what it has read before.
struct NewsReader {
    players: Arc<Players>,
    account: AccountId,
    origin: Arc<str>,
    notified: Arc<Notify>,
    /// Every match start and end up to this time has been read.
    floor_ms: u64,
    sent: HashSet<(MatchId, NewsKind, u32)>,
}

impl NewsReader {
    fn new(
        players: Arc<Players>,
        account: AccountId,
        origin: Arc<str>,
        except: Option<MatchId>,
    ) -> Self {
        let notified = players.notifier.subscribe(account, except);
        Self { players, account, origin, notified, floor_ms: now_ms(), sent: HashSet::new() }
    }

    async fn read(&mut self) -> Result<Vec<News>, Failure> {
        let began_ms = now_ms();
        // The clock has been set back.
        if began_ms < self.floor_ms {
            self.floor_ms = began_ms - COMMIT_MS_MAX;
        }
        let mut all = self.players.store.news(self.account, self.floor_ms, &self.origin).await?;
        let key = |news: &News| (news.match_id, news.kind, news.turn);
        let sent = std::mem::replace(&mut self.sent, all.iter().map(key).collect());
        all.retain(|news| !sent.contains(&key(news)));
        self.floor_ms = self.floor_ms.max(began_ms - COMMIT_MS_MAX);
        Ok(all)
    }
}

/// The news for a match's socket, which has the rest from the match and checks its own token.
pub(crate) async fn follow_other_matches(
    players: Arc<Players>,
    account: AccountId,
    origin: Arc<str>,
    own: MatchId,
    send: impl Fn(OtherMatches),
) {
    let (mut reader, mut is_first) = (NewsReader::new(players, account, origin, Some(own)), true);
    reader.floor_ms -= HANDOVER_MS;
    loop {
        sleep(READING_GAP).await;
        // Boxed, so that an idle socket does not hold the memory of a read.
        let Ok(mut news) = Box::pin(reader.read()).await else {
            sleep(RETRY_AFTER).await;
            continue;
        };
        news.retain(|each| each.match_id != own);
        if std::mem::take(&mut is_first) || !news.is_empty() {
            send(OtherMatches { news, position: reader.floor_ms.to_string() });
        }
        reader.notified.notified().await;
    }
}

/// A stream or a socket that carries only news, for as long as its token stays good.
pub(crate) struct NewsFeed {
    reader: NewsReader,
    shutdown: Shutdown,
    session: Session,
}

impl NewsFeed {
    pub(crate) fn new(
        players: Arc<Players>,
        shutdown: Shutdown,
        session: Session,
        origin: Arc<str>,
        floor_ms: Option<u64>,
    ) -> Self {
        let mut reader = NewsReader::new(players, session.account.id, origin, None);
        let now = reader.floor_ms;
        reader.floor_ms = floor_ms.map_or(now, |floor_ms| floor_ms.clamp(now - IDLE_MS_MAX, now));
        Self { reader, shutdown, session }
    }

    /// Every match start and end up to this time has been sent.
    pub(crate) fn floor_ms(&self) -> u64 {
        self.reader.floor_ms
    }

    /// Returns the news that this feed has not sent yet.
    pub(crate) async fn read(&mut self) -> Result<Vec<News>, Failure> {
        self.reader.read().await
    }

    /// Waits until there may be news, and reads it. `None` ends the stream.
    pub(crate) async fn next(&mut self) -> Option<Vec<News>> {
        sleep(READING_GAP).await;
        let may_be_revoked = tokio::select! {
            biased;
            () = self.shutdown.token.cancelled() => return None,
            () = self.session.maybe_revoked() => true,
            () = self.reader.notified.notified() => false,
            () = sleep(READ_EVERY) => false,
        };
        if may_be_revoked || self.session.is_due() {
            self.session.check(&self.reader.players).await.ok()?;
        }
        self.read().await.ok()
    }
}
