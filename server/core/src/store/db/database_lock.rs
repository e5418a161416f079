//! A server's lock on a Postgres database: exclusive without NATS, and otherwise shared. It is an
//! advisory lock on a dedicated connection, so it ends with the process, however that dies.

use std::time::{Duration, Instant};

use sqlx::{PgConnection, postgres::PgConnectOptions};
use tokio::time::sleep;

use super::{Row, Statement, postgres, read_on, sql};
use crate::store::{Error, Result};

/// "Turnpike" in ASCII.
const LOCK: i64 = 0x5475_726e_7069_6b65;
/// Timeouts free the lock of a machine that lost power, and so never closed its connection.
const TIMEOUTS: &str = "SET idle_session_timeout = '4s'; SET statement_timeout = '3s'";
const TOUCH_EVERY: Duration = Duration::from_millis(500);
const RETRY_EVERY: Duration = Duration::from_millis(20);
/// By then the lock of a dead holder has gone.
const WAIT_MAX: Duration = Duration::from_secs(6);

pub(crate) struct DatabaseLock {
    options: PgConnectOptions,
    is_shared: bool,
    /// Dropped on any error, and when a query is cancelled.
    kept: Option<PgConnection>,
}

impl DatabaseLock {
    pub(crate) fn new(options: PgConnectOptions, is_shared: bool) -> Self {
        let name = format!("turnpike {}", uuid::Uuid::new_v4());
        Self { options: options.application_name(&name), is_shared, kept: None }
    }

    pub(crate) async fn read(&mut self, statement: Statement<'_>) -> Result<Vec<Row>> {
        let mut connection = match self.kept.take() {
            Some(connection) => connection,
            None => self.connect().await?,
        };
        let rows = read_on(&mut connection, statement).await?;
        self.kept = Some(connection);
        Ok(rows)
    }

    pub(crate) async fn touch(&mut self) -> Result<()> {
        self.read(sql!("SELECT 1")).await.map(drop)
    }

    /// Ends only if another server has taken the database while this one was cut off from it.
    pub(crate) async fn keep(&mut self) -> Error {
        loop {
            sleep(TOUCH_EVERY).await;
            if let Err(error @ Error::Occupied(_)) = self.touch().await {
                return error;
            }
        }
    }

    /// Connects and takes the lock. It waits only while the current holder runs no queries.
    async fn connect(&self) -> Result<PgConnection> {
        let mut connection = postgres::connect(&self.options, TIMEOUTS).await?;
        let attempt = "SELECT CASE WHEN $2 THEN pg_try_advisory_lock_shared($1)
                                   ELSE pg_try_advisory_lock($1) END AS is_taken,
                           EXISTS (
                               SELECT 1 FROM pg_locks JOIN pg_stat_activity other USING (pid), pg_stat_activity own
                               WHERE own.pid = pg_backend_pid() AND other.datid = own.datid
                                   AND locktype = 'advisory' AND objid::bigint = $1 & 4294967295
                                   AND other.application_name <> own.application_name
                                   AND other.query_start > own.backend_start
                           ) AS is_in_use";
        let began = Instant::now();
        loop {
            let rows = read_on(&mut connection, sql!(attempt, LOCK, self.is_shared)).await?;
            let row = rows.first().ok_or(sqlx::Error::RowNotFound)?;
            if row.get("is_taken")? {
                return Ok(connection);
            }
            if row.get("is_in_use")? || began.elapsed() > WAIT_MAX {
                return Err(Error::Occupied(match self.is_shared {
                    true => "a server without NATS is using it. Start that one with --nats-url too",
                    false => {
                        "another server is using it. Servers share a database only if all have --nats-url"
                    }
                }));
            }
            sleep(RETRY_EVERY).await;
        }
    }
}
