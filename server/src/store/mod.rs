//! Postgres or SQLite, behind one set of statements.

pub(crate) mod accounts;
mod batch;
mod bulk;
mod company;
mod connect;
mod db;
mod homes;
pub(crate) mod listing;
pub(crate) mod matches;
mod news;
pub(crate) mod notices;
mod packing;
pub(crate) mod progress;
pub(crate) mod queue;
pub(crate) mod ranks;
pub(crate) mod requests;
mod results;
pub(crate) mod seats;
pub(crate) mod servers;
pub(crate) mod tenancy;
mod tidying;
mod tokens;
pub(crate) mod turns;

use std::path::{Path, PathBuf};

use turnpike_protocol::{Code, Failure, Malformed};

use self::{
    batch::Batcher,
    db::{Db, Statement, sql},
    progress::{Write, Written},
    tenancy::Tenancy,
};
pub(crate) use self::{connect::Purpose, db::Tx};

/// What bears a time is committed at most this long after it.
pub(crate) const COMMIT_MS_MAX: u64 = 30_000;
/// The version of the JSON in `progress`, `turns`, `homes` and `results`.
const FORMAT: u32 = 1;

pub(crate) struct Store {
    db: Db,
    batcher: Batcher,
    place: String,
    file: Option<PathBuf>,
    _lock: Option<std::fs::File>,
    /// A server's, on Postgres. It has to be taken out and kept up.
    pub(crate) tenancy: Option<Tenancy>,
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub(crate) async fn open(url: &str, purpose: Purpose) -> anyhow::Result<Self> {
        let connect::Opened { db, place, file, lock, tenancy } =
            connect::open(url, purpose).await?;
        Ok(Self { batcher: Batcher::start(&db), db, place, file, _lock: lock, tenancy })
    }

    /// Where the data is, with no password.
    pub(crate) fn place(&self) -> &str {
        &self.place
    }

    /// SQLite's.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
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
    pub(crate) async fn back_up(&self, file: &str) -> anyhow::Result<()> {
        let Db::Sqlite { readers, .. } = &self.db else {
            anyhow::bail!("backup copies SQLite alone. For Postgres, use pg_dump");
        };
        let copied = sqlx::query("VACUUM INTO $1").bind(file).execute(readers).await;
        copied.map_err(|cause| anyhow::anyhow!("cannot write {file}: {cause}"))?;
        // SQLite leaves that to the system.
        Ok(std::fs::File::open(file)?.sync_all()?)
    }

    /// Makes a match's write durable, sharing a transaction with those of other matches.
    pub(crate) async fn write(&self, write: Write) -> Written {
        self.batcher.write(write).await
    }

    pub(crate) async fn ping(&self) -> Result<()> {
        self.db.read(sql!("SELECT 1 FROM accounts LIMIT 1")).await.map(drop)
    }

    pub(crate) async fn close(&self) {
        self.db.close().await;
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("a stored value cannot be read: {0}")]
    Unreadable(String),
    #[error("{0}")]
    Occupied(&'static str),
}

impl Error {
    pub(crate) fn is_duplicate(&self) -> bool {
        matches!(self, Self::Database(sqlx::Error::Database(cause)) if cause.is_unique_violation())
    }
}

impl From<Malformed> for Error {
    fn from(cause: Malformed) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

/// The cause goes to the host's log, and the client learns only whether to try again.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        tracing::error!("the store failed: {error}");
        match error {
            Error::Unreadable(_) => {
                Self::new(Code::Internal, "The server cannot read what it stored.")
            }
            _ => unavailable(),
        }
    }
}

pub(crate) fn unavailable() -> Failure {
    Failure::new(Code::Unavailable, "The server's database is not answering. Send it again.")
}

fn check_format(format: u32) -> Result<()> {
    match format {
        FORMAT => Ok(()),
        newer => Err(Error::Unreadable(format!("it has format {newer}, from a newer server"))),
    }
}
