//! The store's errors, and the failures that clients see for them.

use std::sync::atomic::Ordering;

use turnpike_protocol::{Code, Failure, Malformed};

use crate::{
    model::DamagedTurn,
    support::{DISK_IS_FULL, database_unavailable},
};

/// Postgres's `disk_full`, and SQLite's `FULL` and `IOERR_WRITE`, which a quota gives.
const NO_SPACE_CODES: [&str; 3] = ["53100", "13", "778"];

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Database(sqlx::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("the database is read-only, as a standby is")]
    ReadOnly,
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

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error.as_database_error().and_then(|cause| cause.code()).as_deref() {
            Some("25006") => return Self::ReadOnly,
            Some(code) if NO_SPACE_CODES.contains(&code) => {
                DISK_IS_FULL.store(true, Ordering::Relaxed);
            }
            _ => {}
        }
        Self::Database(error)
    }
}

impl From<Malformed> for Error {
    fn from(cause: Malformed) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

impl From<DamagedTurn> for Error {
    fn from(cause: DamagedTurn) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

/// The details go to the host's log.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        tracing::error!("the store failed: {error}");
        let (code, why) = match error {
            Error::Unreadable(_) => (Code::Internal, "The server cannot read what it stored."),
            Error::ReadOnly => {
                (Code::Unavailable, "The server's database is read-only. Send it again.")
            }
            _ => return database_unavailable(),
        };
        Self::new(code, why)
    }
}
