//! One address's share of the database, so that its requests queue behind each other and not
//! in front of everyone's turns.

use std::sync::Arc;

use futures_util::{Stream, stream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The limit on concurrent reads, and on transactions. SQLite has four readers and one writer.
const AT_ONCE: usize = 2;

type Share = Option<Arc<FairShare>>;

tokio::task_local! {
    static SHARE: Share;
}

/// Reads and transactions have separate permits, as a task may read while in a transaction.
pub(crate) struct FairShare {
    reads: Arc<Semaphore>,
    transactions: Arc<Semaphore>,
}

impl Default for FairShare {
    fn default() -> Self {
        let [reads, transactions] = [AT_ONCE; 2].map(Semaphore::new).map(Arc::new);
        Self { reads, transactions }
    }
}

/// Whatever `work` asks of the store counts against the share.
pub(crate) fn within<F: Future>(share: Share, work: F) -> impl Future<Output = F::Output> {
    SHARE.scope(share, work)
}

/// Keeps the current share for work that another task will run.
pub(crate) fn inherited<F: Future>(work: F) -> impl Future<Output = F::Output> {
    within(current(), work)
}

/// Keeps the current share for a response's body, which is read after its handler has returned.
pub(crate) fn inherited_by_stream<S: Stream>(body: S) -> impl Stream<Item = S::Item> {
    let (share, mut body) = (current(), Box::pin(body));
    stream::poll_fn(move |context| {
        SHARE.sync_scope(share.clone(), || body.as_mut().poll_next(context))
    })
}

/// Waits for the share once, and not again during `work`.
pub(crate) async fn as_one_transaction<T>(work: impl Future<Output = T>) -> T {
    let _permit = wait_to_write().await;
    within(None, work).await
}

fn current() -> Share {
    SHARE.try_with(Option::clone).ok().flatten()
}

pub(crate) async fn wait_to_read() -> Option<OwnedSemaphorePermit> {
    current()?.reads.clone().acquire_owned().await.ok()
}

pub(crate) async fn wait_to_write() -> Option<OwnedSemaphorePermit> {
    current()?.transactions.clone().acquire_owned().await.ok()
}
