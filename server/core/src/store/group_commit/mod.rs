//! Group commit: the writes that arrive during one commit all go into the next.

mod bulk;

use std::time::Duration;

use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until},
};

use self::bulk::BulkWriter;
use super::{Error, Result, db::Db};
use crate::model::{Next, Write, WriteResult};

const BATCH_MAX: usize = 256;
/// A commit costs the database as much as several turns do. So while several matches are writing,
/// commits are kept this far apart. A match that is alone never waits.
const COMMIT_GAP: Duration = Duration::from_millis(8);

type Queued = (Write, oneshot::Sender<WriteResult>);

/// The queues need no bound of their own, as a match has at most one write in flight.
pub(crate) struct GroupCommit {
    ordinary: mpsc::UnboundedSender<Queued>,
    /// Endings have their own queue, as settling homes takes many statements and may wait on locks.
    endings: mpsc::UnboundedSender<Queued>,
}

impl GroupCommit {
    pub(crate) fn start(db: &Db) -> Self {
        let [ordinary, endings] = [(); 2].map(|()| {
            let (sender, queue) = mpsc::unbounded_channel();
            tokio::spawn(Writer::new(db.clone()).keep_storing(queue));
            sender
        });
        Self { ordinary, endings }
    }

    pub(crate) async fn write(&self, write: Write) -> WriteResult {
        let (answer, answered) = oneshot::channel();
        let queue = if let Next::Over(..) = write.next { &self.endings } else { &self.ordinary };
        queue.send((write, answer)).ok();
        answered.await.unwrap_or(WriteResult::Unknown)
    }
}

struct Writer {
    db: Db,
    bulk: Option<BulkWriter>,
}

impl Writer {
    fn new(db: Db) -> Self {
        let bulk = match &db {
            Db::Postgres(pool) => Some(BulkWriter::new(pool.options().clone())),
            Db::Sqlite { .. } => None,
        };
        Self { db, bulk }
    }

    async fn keep_storing(mut self, mut queue: mpsc::UnboundedReceiver<Queued>) {
        let mut batch = Vec::new();
        while queue.recv_many(&mut batch, BATCH_MAX).await > 0 {
            let began = Instant::now();
            // A deed locks its account and then the world, so no account may be locked after a world.
            batch.sort_by_key(|(write, _)| write.changes_a_world());
            let (writes, writers): (Vec<_>, Vec<oneshot::Sender<_>>) = batch.drain(..).unzip();
            let results = self.store_all(&writes).await;
            // Measured before answering, as each answer may trigger that match's next write.
            let is_crowded = writes.len() + queue.len() > 1;
            for (writer, written) in writers.into_iter().zip(results) {
                writer.send(written).ok();
            }
            if is_crowded && queue.len() < BATCH_MAX {
                sleep_until(began + COMMIT_GAP).await;
            }
        }
    }

    async fn store_all(&mut self, writes: &[Write]) -> Vec<WriteResult> {
        let unknown = |error: Error, count| {
            tracing::error!(matches = count, "a write failed: {error}");
            vec![WriteResult::Unknown; count]
        };
        match self.store_together(writes).await {
            // One bad write must not fail its neighbours. If the batch was stored after all, a turn
            // is now fenced, and orders are stored again as they were.
            Err(Error::Database(sqlx::Error::Database(_))) if writes.len() > 1 => {
                let mut results = Vec::new();
                for write in writes.chunks(1) {
                    let stored = self.store_together(write).await;
                    results.extend(stored.unwrap_or_else(|error| unknown(error, 1)));
                }
                results
            }
            stored => stored.unwrap_or_else(|error| unknown(error, writes.len())),
        }
    }

    async fn store_together(&mut self, writes: &[Write]) -> Result<Vec<WriteResult>> {
        if let Some(bulk) = &mut self.bulk
            && writes.iter().all(|write| matches!(write.next, Next::Open { .. }))
        {
            return bulk.store(writes).await;
        }
        let (mut tx, mut results) = (self.db.begin().await?, Vec::new());
        for write in writes {
            results.push(write.apply(&mut tx).await?);
        }
        tx.commit().await.map(|()| results)
    }
}
