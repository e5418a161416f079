//! The ended matches that a game's own hook has yet to be told of. Each is queued in the transaction
//! that ends it, while the database is that of a server with such a hook. The host's API reads them by a cursor instead.

use turnpike_protocol::MatchId;

use crate::{
    store::{Result, Row, Store, Tx, sql},
    support::now_ms,
};

pub(crate) struct Ending {
    pub(crate) id: MatchId,
    /// Counting the one that is about to be made.
    pub(crate) tries: u32,
}

impl Tx {
    pub(super) async fn queue_ending(&mut self, id: MatchId) -> Result<()> {
        let insert = "INSERT INTO endings (match_id, ended_ms, due_ms) SELECT id, ended_ms, ended_ms FROM matches
                      WHERE id = $1 AND started_ms IS NOT NULL AND (SELECT queues_endings FROM heartbeat)";
        self.change(sql!(insert, id)).await.map(drop)
    }
}

impl Store {
    /// A lone server knows that no other has a hook, or a call under way.
    pub(crate) async fn set_up_endings(&self, has_a_hook: bool, is_alone: bool) -> Result<()> {
        let mut tx = self.begin().await?;
        if has_a_hook || is_alone {
            tx.change(sql!(
                "UPDATE heartbeat SET queues_endings = $1 WHERE queues_endings <> $1",
                has_a_hook
            ))
            .await?;
        }
        if is_alone {
            tx.change(sql!("UPDATE endings SET due_ms = ended_ms")).await?;
        }
        tx.commit().await
    }

    /// Takes endings that are due, and keeps them from every server until `until_ms`.
    pub(crate) async fn claim_endings(&self, count: u32, until_ms: u64) -> Result<Vec<Ending>> {
        // A read first, so that an idle server writes nothing.
        if self
            .db
            .read(sql!("SELECT 1 FROM endings WHERE due_ms <= $1 LIMIT 1", now_ms()))
            .await?
            .is_empty()
        {
            return Ok(Vec::new());
        }
        let claim = "UPDATE endings SET due_ms = $2, tries = tries + 1 WHERE due_ms <= $1
                     AND match_id IN (SELECT match_id FROM endings WHERE due_ms <= $1 ORDER BY due_ms LIMIT $3)
                     RETURNING match_id, tries";
        let mut tx = self.begin().await?;
        let rows = tx.read(sql!(claim, now_ms(), until_ms, count)).await?;
        tx.commit().await?;
        let ending = |row: &Row| {
            Ok(Ending { id: MatchId(row.get("match_id")?), tries: row.number("tries")? })
        };
        rows.iter().map(ending).collect()
    }

    /// The matches that were played and ended after number `after`, each with its number. A match is
    /// numbered only once it is committed, and under a lock, so none can come in behind a cursor.
    pub(crate) async fn ended_after(&self, after: u64, limit: u32) -> Result<Vec<(u64, MatchId)>> {
        let mut tx = self.begin().await?;
        let lock = sql!(
            "UPDATE heartbeat SET endings_numbered = endings_numbered RETURNING endings_numbered"
        );
        let last: u64 = tx.read_one(lock).await?.number("endings_numbered")?;
        let number = "UPDATE matches SET ending_number = $1 + nth FROM (
                          SELECT id, row_number() OVER (ORDER BY ended_ms, id) AS nth FROM (
                              SELECT id, ended_ms FROM matches
                              WHERE ending_number IS NULL AND ended_ms IS NOT NULL AND started_ms IS NOT NULL
                              ORDER BY ended_ms LIMIT $2) oldest
                      ) numbered WHERE matches.id = numbered.id RETURNING ending_number";
        let count = tx.read(sql!(number, last, limit)).await?.len() as u64;
        tx.change(sql!("UPDATE heartbeat SET endings_numbered = $1", last + count)).await?;
        let select = "SELECT ending_number, id FROM matches WHERE ending_number > $1 ORDER BY ending_number LIMIT $2";
        let rows = tx.read(sql!(select, after, limit)).await?;
        tx.commit().await?;
        rows.iter().map(|row| Ok((row.number("ending_number")?, MatchId(row.get("id")?)))).collect()
    }

    pub(crate) async fn postpone_ending(&self, id: MatchId, due_ms: u64) -> Result<()> {
        self.change(sql!("UPDATE endings SET due_ms = $2 WHERE match_id = $1", id, due_ms)).await
    }

    pub(crate) async fn remove_ending(&self, id: MatchId) -> Result<()> {
        self.change(sql!("DELETE FROM endings WHERE match_id = $1", id)).await
    }
}
