//! Tells a game's own hook of each match that has ended, at least once.

use std::{error::Error, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use tokio::{task::JoinSet, time::timeout};
use tokio_util::task::AbortOnDropHandle;
use turnpike_protocol::Match;

use super::Maintenance;
use crate::{
    store::{self, tables::endings::Ending},
    support::now_ms,
};

const POLL_EVERY: Duration = Duration::from_millis(500);
const CALLS_AT_ONCE: usize = 16;
const CALL_TIME_MAX: Duration = Duration::from_secs(20);
/// After this, another server takes it that the caller has crashed.
const CLAIM_MS: u64 = 30_000;
const RETRY_MS_FIRST: u64 = 1000;
const RETRY_MS_MAX: u64 = 10 * 60 * 1000;

pub(crate) type EndingHook = Arc<
    dyn Fn(Match) -> BoxFuture<'static, Result<(), Box<dyn Error + Send + Sync>>> + Send + Sync,
>;

impl Maintenance {
    /// `origin` is the server's address, for the match's link.
    pub(crate) async fn keep_reporting_endings(
        self: Arc<Self>,
        hook: EndingHook,
        origin: Arc<str>,
    ) {
        let mut calls = JoinSet::new();
        while !self.shutdown.token.is_cancelled() {
            while calls.try_join_next().is_some() {}
            let room = CALLS_AT_ONCE - calls.len();
            // The sweeper reports a database that is down.
            let due = self
                .store
                .claim_endings(room as u32, now_ms() + CLAIM_MS)
                .await
                .unwrap_or_default();
            for ending in due {
                calls.spawn(self.clone().report(ending, hook.clone(), origin.clone()));
            }
            match calls.len() == CALLS_AT_ONCE {
                true => drop(calls.join_next().await),
                false => drop(self.shutdown.sleep(POLL_EVERY).await),
            }
        }
        calls.detach_all();
    }

    async fn report(
        self: Arc<Self>,
        Ending { id, tries }: Ending,
        hook: EndingHook,
        origin: Arc<str>,
    ) -> store::Result<()> {
        let Some(row) = self.store.match_by_id(id).await? else {
            return self.store.remove_ending(id).await;
        };
        let ended = row.describe_to_the_host(&origin, &self.runtime.games);
        // In a task of its own, so that a panic is only a failure.
        let call = AbortOnDropHandle::new(tokio::spawn(async move { hook(ended).await }));
        let cause = match timeout(CALL_TIME_MAX, call).await {
            Ok(Ok(Ok(()))) => return self.store.remove_ending(id).await,
            Ok(Ok(Err(error))) => error.to_string(),
            Ok(Err(_)) => "it panicked".into(),
            Err(_) => format!("it took over {} seconds", CALL_TIME_MAX.as_secs()),
        };
        tracing::warn!(
            code = row.code,
            tries,
            cause,
            "`on_match_end` failed, and will be called again"
        );
        let wait_ms =
            RETRY_MS_FIRST.saturating_mul(2_u64.saturating_pow(tries - 1)).min(RETRY_MS_MAX);
        self.store.postpone_ending(id, now_ms() + wait_ms).await
    }
}
