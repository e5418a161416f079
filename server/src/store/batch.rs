//! Group commit: the writes that arrive during one commit all go into the next.

use tokio::sync::{mpsc, oneshot};

use super::{
    Result,
    db::{Db, Tx},
    progress::{Write, Written},
};

const BATCH_MAX: usize = 64;

type Queued = (Write, oneshot::Sender<Written>);

/// The queue needs no bound of its own, as a match has one write in it at most.
pub(super) struct Batcher(mpsc::UnboundedSender<Queued>);

impl Batcher {
    pub(super) fn start(db: Db) -> Self {
        let (sender, mut queue) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, BATCH_MAX).await > 0 {
                let (writes, writers): (Vec<_>, Vec<oneshot::Sender<_>>) = batch.drain(..).unzip();
                for (writer, written) in writers.into_iter().zip(store_all(&db, &writes).await) {
                    writer.send(written).ok();
                }
            }
        });
        Self(sender)
    }

    pub(super) async fn write(&self, write: Write) -> Written {
        let (answer, answered) = oneshot::channel();
        self.0.send((write, answer)).ok();
        answered.await.unwrap_or(Written::Unknown)
    }
}

async fn store_all(db: &Db, writes: &[Write]) -> Vec<Written> {
    if let Some(results) = store_together(db, writes).await {
        return results;
    }
    // One bad write must not fail its neighbours.
    let mut results = Vec::new();
    for write in writes.chunks(1) {
        results.extend(store_together(db, write).await.unwrap_or_else(|| vec![Written::Unknown]));
    }
    results
}

/// `None` when one of several writes was refused, and none of them is stored.
async fn store_together(db: &Db, writes: &[Write]) -> Option<Vec<Written>> {
    let stored = async {
        let mut tx = db.begin().await?;
        let results = match apply_all(&mut tx, writes).await {
            Err(super::Error::Database(sqlx::Error::Database(_))) if writes.len() > 1 => {
                return Ok(None);
            }
            results => results?,
        };
        tx.commit().await.map(|()| Some(results))
    };
    stored.await.unwrap_or_else(|error| {
        tracing::error!(matches = writes.len(), "a write failed: {error}");
        Some(vec![Written::Unknown; writes.len()])
    })
}

async fn apply_all(tx: &mut Tx, writes: &[Write]) -> Result<Vec<Written>> {
    let mut results = Vec::with_capacity(writes.len());
    for write in writes {
        results.push(write.apply(tx).await?);
    }
    Ok(results)
}
