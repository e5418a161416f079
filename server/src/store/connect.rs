use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, anyhow, bail};
use futures_util::future::OptionFuture;
use sqlx::{
    AssertSqlSafe, Connection, PgConnection, SqlSafeStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{db::Db, servers::LEASE, tenancy::Tenancy};

/// Beside the one for orders and turns, and the tenancy's.
const POSTGRES_CONNECTIONS: u32 = 15;
/// A server that vanishes in mid-transaction must not keep its locks, and a statement that has been
/// given up on must not keep its connection.
pub(super) const POSTGRES_TIMEOUTS: &str = "SET lock_timeout = '5s'; SET statement_timeout = '9s';
                                 SET idle_in_transaction_session_timeout = '15s'";
/// A connection that worked this lately is used without being tested.
pub(super) const TRUSTED_FOR: Duration = Duration::from_millis(50);
const SQLITE_READERS: u32 = 4;
const CONNECT_WAIT_MAX: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Serving,
    ServingInACluster,
    /// One of the host's commands, which may run beside the server.
    Command,
}

pub(super) struct Opened {
    pub(super) db: Db,
    pub(super) place: String,
    pub(super) file: Option<PathBuf>,
    pub(super) lock: Option<File>,
    pub(super) tenancy: Option<Tenancy>,
}

pub(super) async fn open(url: &str, purpose: Purpose) -> anyhow::Result<Opened> {
    let unreadable = |cause| anyhow!("cannot read --database-url: {cause}");
    let (mut file, mut tenancy) = (None, None);
    let (opened, place) = match url.split_once(':').map(|(scheme, _)| scheme) {
        Some("postgres" | "postgresql") => {
            let options: PgConnectOptions = url.parse().map_err(unreadable)?;
            let name = options.get_database().unwrap_or(options.get_username());
            let place = format!("Postgres at {}:{}/{name}", options.get_host(), options.get_port());
            let is_shared = purpose == Purpose::ServingInACluster;
            tenancy =
                (purpose != Purpose::Command).then(|| Tenancy::new(options.clone(), is_shared));
            (postgres(options, purpose, &mut tenancy).await.map(|db| (db, None)), place)
        }
        Some("sqlite") if purpose == Purpose::ServingInACluster => {
            bail!("--nats-url needs a Postgres for --database-url, as servers cannot share SQLite")
        }
        Some("sqlite") if url.contains(":memory:") || url.contains("mode=memory") => {
            bail!("--database-url must name a file, as a database in memory would lose every turn")
        }
        Some("sqlite") => {
            let options: SqliteConnectOptions = url.parse().map_err(unreadable)?;
            let file = file.insert(
                std::path::absolute(options.get_filename())
                    .context("--database-url must name a file, as in sqlite://turnpike.db")?,
            );
            if matches!(purpose, Purpose::Command) && !file.exists() {
                bail!("there is no database at {}. Name it with --database-url", file.display());
            }
            (sqlite(options, purpose).await, format!("SQLite at {}", file.display()))
        }
        _ => bail!("--database-url must start with sqlite://, postgres:// or postgresql://"),
    };
    // sqlx's errors already quote their sources, so the chain would say everything twice.
    let (db, lock) = opened.map_err(|cause| anyhow!("cannot open {place}: {cause}"))?;
    Ok(Opened { db, place, file, lock, tenancy })
}

async fn postgres(
    options: PgConnectOptions,
    purpose: Purpose,
    tenancy: &mut Option<Tenancy>,
) -> anyhow::Result<Db> {
    // A pool would retry in silence, and then say only that it timed out.
    let mut first = tokio::time::timeout(CONNECT_WAIT_MAX, PgConnection::connect_with(&options))
        .await
        .context("it does not answer")??;
    // First, as a server that is refused must not migrate the database under another.
    if let Some(tenancy) = tenancy {
        tenancy.touch().await?;
    }
    let migrator = migrator(turnpike_migrations::POSTGRES);
    tokio::select! {
        migrated = migrator.run(&mut first) => migrated.map_err(explain)?,
        Some(ousted) = OptionFuture::from(tenancy.as_mut().map(Tenancy::keep)) => bail!(ousted),
    }
    first.close().await?;
    let pool = PgPoolOptions::new().max_connections(POSTGRES_CONNECTIONS);
    let mut timeouts = POSTGRES_TIMEOUTS.to_owned();
    if purpose == Purpose::ServingInACluster {
        // A frozen server's locks must not outlast its lease.
        timeouts += &format!("; SET idle_in_transaction_session_timeout = {}", LEASE.as_millis());
    }
    let pool = pool.after_connect(move |connection, _| {
        let timeouts = sqlx::raw_sql(AssertSqlSafe(timeouts.clone()));
        Box::pin(async move { timeouts.execute(connection).await.map(drop) })
    });
    let pool = pool.test_before_acquire(false).before_acquire(|connection, about| {
        Box::pin(async move { Ok(about.idle_for < TRUSTED_FOR || connection.ping().await.is_ok()) })
    });
    Ok(Db::Postgres(pool.acquire_timeout(CONNECT_WAIT_MAX).connect_lazy_with(options)))
}

async fn sqlite(
    options: SqliteConnectOptions,
    purpose: Purpose,
) -> anyhow::Result<(Db, Option<File>)> {
    let is_serving = purpose == Purpose::Serving;
    let writing =
        options.clone().create_if_missing(is_serving).journal_mode(SqliteJournalMode::Wal);
    let pool = |connections| SqlitePoolOptions::new().max_connections(connections);
    let writer = pool(1).connect_with(writing.synchronous(SqliteSynchronous::Full)).await?;
    let lock = is_serving.then(|| lock_beside(options.get_filename())).transpose()?;
    migrator(turnpike_migrations::SQLITE).run(&writer).await.map_err(explain)?;
    let readers = pool(SQLITE_READERS).connect_lazy_with(options.read_only(true));
    Ok((Db::Sqlite { writer, readers }, lock))
}

/// Two servers would take each match from one another without end. The system frees the lock however
/// its holder dies. It is not on the database itself, where it could clash with SQLite's own.
fn lock_beside(database: &Path) -> anyhow::Result<File> {
    let file = File::create(database.canonicalize()?.with_added_extension("lock"))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another server is using it"),
        locked => Ok(locked.map(|()| file)?),
    }
}

fn migrator(migrations: &[turnpike_migrations::Migration]) -> Migrator {
    let migration = |&(version, description, sql): &turnpike_migrations::Migration| {
        Migration::new(
            version,
            description.into(),
            MigrationType::Simple,
            sql.into_sql_str(),
            false,
        )
    };
    Migrator::with_migrations(migrations.iter().map(migration).collect())
}

fn explain(error: MigrateError) -> anyhow::Error {
    match error {
        MigrateError::VersionMissing(_) => anyhow!("a newer version of the server has used it"),
        other => other.into(),
    }
}
