//! A row that a running server keeps writing. It shows that the database takes writes, and its gaps
//! are the times at which nobody could play.

use std::sync::atomic::Ordering;

use crate::{
    model::Outage,
    store::{Result, Store, Tx, sql},
    support::{DISK_IS_FULL, now_ms, random},
};

/// Three heartbeats. A shorter gap is covered by the grace that every turn gets after downtime.
pub(crate) const OUTAGE_MS_MIN: u64 = 15_000;
/// A small write may fit in space that the database has already, although turns do not.
const PADDING_BYTES: usize = 64 * 1024;

impl Store {
    /// Writes the heartbeat, and notes an outage if the last one was over `gap_ms` ago.
    pub(crate) async fn beat(&self, gap_ms: u64) -> Result<()> {
        let was_full = DISK_IS_FULL.load(Ordering::Relaxed);
        let padding = was_full.then(|| random::noise(PADDING_BYTES));
        let mut tx = self.begin().await?;
        let lock = sql!("UPDATE heartbeat SET padding = $1 RETURNING alive_ms", padding.as_deref());
        let (alive_ms, now) = (tx.read_one(lock).await?.number::<u64>("alive_ms")?, now_ms());
        if alive_ms + gap_ms < now {
            let insert = "INSERT INTO outages (from_ms, until_ms) VALUES ($1, $2)";
            tx.change(sql!(insert, alive_ms, now)).await?;
        }
        if alive_ms > now + OUTAGE_MS_MIN {
            // The clock has been set back, and would come to these times a second time.
            tx.change(sql!("DELETE FROM outages WHERE until_ms > $1", now)).await?;
        }
        tx.change(sql!("UPDATE heartbeat SET alive_ms = $1", now)).await?;
        tx.commit().await?;
        if was_full {
            DISK_IS_FULL.store(false, Ordering::Relaxed);
        }
        Ok(())
    }
}

impl Tx {
    /// Oldest first. The last may be an outage that no heartbeat has recorded yet.
    pub(crate) async fn outages_after(&mut self, ms: u64) -> Result<Vec<Outage>> {
        let select =
            "SELECT from_ms, until_ms FROM outages WHERE until_ms > $1 AND until_ms - $3 < $2
                      UNION ALL SELECT alive_ms, $2 FROM heartbeat WHERE alive_ms < $2 - $3
                      ORDER BY from_ms";
        let rows = self.read(sql!(select, ms, now_ms(), OUTAGE_MS_MIN)).await?;
        let outages = rows.iter().map(|row| {
            Ok(Outage { from_ms: row.number("from_ms")?, until_ms: row.number("until_ms")? })
        });
        outages.collect()
    }
}
