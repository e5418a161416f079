//! Rows in and out, on Postgres or SQLite behind one set of statements. It runs no game's code and
//! applies no rules.

mod cleanup;
mod db;
mod error;
pub(crate) mod fair_share;
mod group_commit;
#[cfg(test)]
mod stored_json;
pub(crate) mod tables;

use std::path::{Path, PathBuf};

use self::{
    db::{Db, Row, Statement, connect, sql},
    group_commit::GroupCommit,
};
pub(crate) use self::{
    db::{Purpose, Tx, database_lock::DatabaseLock},
    error::{Error, Result},
    tables::{
        requests::RequestKey,
        rooms::{Edit, Transition},
    },
};
use crate::model::{FORMAT, Write, WriteResult};

/// A row is committed at most this long after its timestamp.
pub(crate) const COMMIT_MS_MAX: u64 = 30_000;

pub(crate) struct Store {
    db: Db,
    group_commit: GroupCommit,
    /// Where the data is, with no password.
    pub(crate) place: String,
    /// It was empty, and this server has made its tables.
    pub(crate) is_new: bool,
    /// The database's file, if it is SQLite.
    pub(crate) file: Option<PathBuf>,
    _lock: Option<std::fs::File>,
    /// Set when serving from Postgres. The caller must take it and keep it alive.
    pub(crate) database_lock: Option<DatabaseLock>,
}

impl Store {
    /// Connects. A server also brings the schema up to date.
    pub(crate) async fn open(url: &str, purpose: Purpose) -> anyhow::Result<Self> {
        let (connect::Opened { db, is_new, lock, database_lock }, place, file) =
            connect::open(url, purpose).await?;
        let group_commit = GroupCommit::start(&db);
        Ok(Self { db, group_commit, place, is_new, file, _lock: lock, database_lock })
    }

    /// Starts a transaction that may write. Its future must run to the end, in a task that nobody
    /// cancels.
    pub(crate) async fn begin(&self) -> Result<Tx> {
        self.db.begin().await
    }

    /// One statement, in a transaction of its own.
    async fn change(&self, statement: Statement<'_>) -> Result<()> {
        let mut tx = self.begin().await?;
        tx.change(statement).await?;
        tx.commit().await
    }

    /// Copies a SQLite database as it is at one moment, without holding up its writer.
    pub(crate) async fn back_up(&self, file: &Path) -> anyhow::Result<()> {
        let Db::Sqlite { readers, .. } = &self.db else {
            anyhow::bail!("backup copies SQLite alone. For Postgres, use pg_dump");
        };
        let file = file.to_str().ok_or_else(|| anyhow::anyhow!("its name is not UTF-8"))?;
        let copied = sqlx::query("VACUUM INTO $1").bind(file).execute(readers).await;
        // A copy that fails leaves this behind.
        std::fs::remove_file(format!("{file}-journal")).ok();
        copied.map(drop).map_err(|cause| anyhow::anyhow!("{cause}"))
    }

    /// Makes a match's write durable, sharing a transaction with those of other matches.
    pub(crate) async fn write(&self, write: Write) -> WriteResult {
        self.group_commit.write(write).await
    }

    pub(crate) async fn close(&self) {
        self.db.close().await;
    }
}

fn check_format(format: u32) -> Result<()> {
    let source = match format {
        1..=FORMAT => return Ok(()),
        newer if newer > FORMAT => "from a newer server",
        _ => "which no server wrote",
    };
    Err(Error::Unreadable(format!("it has format {format}, {source}")))
}
