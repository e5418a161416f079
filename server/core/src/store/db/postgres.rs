//! Connections to Postgres. sqlx's own pool waits without end for a connection that has fallen
//! silent, as all do in a fail-over.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{anyhow, ensure};
use deadpool::managed::{self, Metrics, Object, PoolError, RecycleError, RecycleResult};
use sqlx::{AssertSqlSafe, Connection, PgConnection, postgres::PgConnectOptions};
use tokio::time::timeout;
use url::Url;

use super::timed;
use crate::{
    store::{Error, Result},
    support::lock,
};

/// The pool's size. Group commit and the database lock each have one more connection.
const CONNECTIONS: usize = 15;
/// A connection that worked this recently is used without a ping.
const TRUSTED_FOR: Duration = Duration::from_millis(50);
const PING_WAIT_MAX: Duration = Duration::from_secs(2);
const CONNECT_WAIT_MAX: Duration = Duration::from_secs(5);

/// The URL settings that sqlx honours. It ignores any other, even one that asks for encryption.
const URL_SETTINGS: [&str; 17] = [
    "sslmode",
    "ssl-mode",
    "sslrootcert",
    "ssl-root-cert",
    "ssl-ca",
    "sslcert",
    "ssl-cert",
    "sslkey",
    "ssl-key",
    "statement-cache-capacity",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
];

/// The first two override unsafe database defaults. The timeouts end abandoned statements.
const SESSION: &str = "
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
    SET lock_timeout = '5s'; SET statement_timeout = '9s'";

pub(crate) fn options(url: &str) -> anyhow::Result<PgConnectOptions> {
    let unreadable = |cause: &dyn std::fmt::Display| anyhow!("cannot read --database-url: {cause}");
    for (name, _) in Url::parse(url).map_err(|cause| unreadable(&cause))?.query_pairs() {
        ensure!(
            URL_SETTINGS.contains(&&*name) || name == "options" || name.starts_with("options["),
            "--database-url has the setting {name:?}, which this server cannot honour. \
             Remove it or, if it asks for encryption, use sslmode=require or sslmode=verify-full"
        );
    }
    let options: PgConnectOptions = url.parse().map_err(|cause| unreadable(&cause))?;
    // PgBouncer refuses it, and no float is stored.
    Ok(options.extra_float_digits(None))
}

/// Opens a connection that can write, with the session's settings and then `settings`.
pub(crate) async fn connect(options: &PgConnectOptions, settings: &str) -> Result<PgConnection> {
    let connecting = async {
        let mut connection = PgConnection::connect_with(options).await?;
        let read_only = sqlx::query_scalar("SELECT current_setting('transaction_read_only')::bool");
        if read_only.fetch_one(&mut connection).await? {
            return Err(Error::ReadOnly);
        }
        let settings = sqlx::raw_sql(AssertSqlSafe(format!("{SESSION}; {settings}")));
        settings.execute(&mut connection).await?;
        Ok(connection)
    };
    timeout(CONNECT_WAIT_MAX, connecting).await.map_err(|_| Error::TimedOut)?
}

/// Whether an idle connection can still be used.
pub(crate) async fn still_works(connection: &mut PgConnection, idle_for: Duration) -> bool {
    idle_for < TRUSTED_FOR || matches!(timeout(PING_WAIT_MAX, connection.ping()).await, Ok(Ok(())))
}

struct Connector {
    options: PgConnectOptions,
    settings: String,
    /// When a connection was last found dead. Those made before then probably are too.
    failed_at: Mutex<Option<Instant>>,
}

impl Connector {
    fn note_failure(&self) {
        *lock(&self.failed_at) = Some(Instant::now());
    }
}

impl managed::Manager for Connector {
    type Type = PgConnection;
    type Error = Error;

    async fn create(&self) -> Result<PgConnection> {
        connect(&self.options, &self.settings).await
    }

    async fn recycle(
        &self,
        connection: &mut PgConnection,
        metrics: &Metrics,
    ) -> RecycleResult<Error> {
        if Some(metrics.created) > *lock(&self.failed_at) {
            if still_works(connection, metrics.last_used()).await {
                return Ok(());
            }
            self.note_failure();
        }
        Err(RecycleError::Backend(Error::TimedOut))
    }
}

#[derive(Clone)]
pub(crate) struct Pool(managed::Pool<Connector>);

impl Pool {
    /// A server that vanishes in mid-transaction keeps its locks for `idle_in_transaction_max`.
    pub(crate) fn new(options: PgConnectOptions, idle_in_transaction_max: Duration) -> Self {
        let ms = idle_in_transaction_max.as_millis();
        let settings = format!("SET idle_in_transaction_session_timeout = {ms}");
        let connector = Connector { options, settings, failed_at: Mutex::default() };
        let pool = managed::Pool::builder(connector).max_size(CONNECTIONS).build();
        Self(pool.expect("only a pool with timeouts can fail to be built"))
    }

    pub(crate) fn options(&self) -> &PgConnectOptions {
        &self.0.manager().options
    }

    pub(crate) async fn get(&self) -> Result<Checkout> {
        match timeout(CONNECT_WAIT_MAX, self.0.get()).await {
            Ok(Ok(object)) => Ok(Checkout {
                object: Some(object),
                needs_rollback: false,
                is_in_transaction: false,
            }),
            Ok(Err(PoolError::Backend(error))) => Err(error),
            _ => Err(Error::TimedOut),
        }
    }

    pub(crate) fn close(&self) {
        self.0.close();
    }
}

/// A connection out of the pool. It goes back only when it is known to be idle and working.
pub(crate) struct Checkout {
    /// Absent once the connection has been thrown away.
    object: Option<Object<Connector>>,
    /// A statement has failed, or its caller did not wait for the end.
    needs_rollback: bool,
    is_in_transaction: bool,
}

impl Checkout {
    /// Gives the connection for one statement, whose result goes to [`finish`](Self::finish).
    pub(crate) fn start(&mut self) -> Result<&mut PgConnection> {
        self.needs_rollback = true;
        self.object.as_deref_mut().ok_or(Error::TimedOut)
    }

    pub(crate) fn finish<T>(&mut self, result: Result<T>) -> Result<T> {
        match &result {
            Ok(_) => self.needs_rollback = false,
            Err(Error::Database(sqlx::Error::Database(_))) => {}
            Err(_) => self.object.take().into_iter().for_each(throw_away),
        }
        result
    }

    pub(crate) async fn begin(mut self) -> Result<Self> {
        self.is_in_transaction = true;
        self.execute("BEGIN").await.map(|()| self)
    }

    pub(crate) async fn commit(mut self) -> Result<()> {
        self.execute("COMMIT").await.inspect(|()| self.is_in_transaction = false)
    }

    async fn execute(&mut self, statement: &'static str) -> Result<()> {
        let result = timed(sqlx::raw_sql(statement).execute(self.start()?)).await;
        self.finish(result).map(drop)
    }
}

fn throw_away(object: Object<Connector>) {
    Object::pool(&object).inspect(|pool| pool.manager().note_failure());
    drop(Object::take(object));
}

impl Drop for Checkout {
    fn drop(&mut self) {
        let unfinished = self.object.take_if(|_| self.needs_rollback || self.is_in_transaction);
        let Some(mut object) = unfinished else { return };
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        let statement = if self.is_in_transaction { "ROLLBACK" } else { "SELECT 1" };
        runtime.spawn(async move {
            if timed(sqlx::raw_sql(statement).execute(&mut *object)).await.is_err() {
                throw_away(object);
            }
        });
    }
}
