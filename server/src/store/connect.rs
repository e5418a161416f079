use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use sqlx::{
    Connection, PgConnection, SqlSafeStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::db::Db;

const POSTGRES_CONNECTIONS: u32 = 16;
/// A server that vanishes in mid-transaction must not keep its locks, and a statement that has been
/// given up on must not keep its connection.
const POSTGRES_TIMEOUTS: &str = "SET lock_timeout = '5s'; SET statement_timeout = '9s';
                                 SET idle_in_transaction_session_timeout = '15s'";
const SQLITE_READERS: u32 = 4;
const CONNECT_WAIT_MAX: Duration = Duration::from_secs(5);

/// The database, and a description of it.
pub(super) async fn open(url: &str) -> anyhow::Result<(Db, String)> {
    let unreadable = |cause| anyhow!("cannot read --database-url: {cause}");
    let (opened, place) = match url.split_once(':').map(|(scheme, _)| scheme) {
        Some("postgres" | "postgresql") => {
            let options: PgConnectOptions = url.parse().map_err(unreadable)?;
            let name = options.get_database().unwrap_or(options.get_username());
            let place = format!("Postgres at {}:{}/{name}", options.get_host(), options.get_port());
            (postgres(options).await, place)
        }
        Some("sqlite") if url.contains(":memory:") || url.contains("mode=memory") => {
            bail!("--database-url must name a file, as a database in memory would lose every turn")
        }
        Some("sqlite") => {
            let options: SqliteConnectOptions = url.parse().map_err(unreadable)?;
            let file = std::path::absolute(options.get_filename())
                .context("--database-url must name a file, as in sqlite://turnpike.db")?;
            (sqlite(options).await, format!("SQLite at {}", file.display()))
        }
        _ => bail!("--database-url must start with sqlite://, postgres:// or postgresql://"),
    };
    // sqlx's errors already quote their sources, so the chain would say everything twice.
    let db = opened.map_err(|cause| anyhow!("cannot open {place}: {cause}"))?;
    Ok((db, place))
}

async fn postgres(options: PgConnectOptions) -> anyhow::Result<Db> {
    // A pool would retry in silence, and then say only that it timed out.
    let mut first = tokio::time::timeout(CONNECT_WAIT_MAX, PgConnection::connect_with(&options))
        .await
        .context("it does not answer")??;
    migrator(turnpike_migrations::POSTGRES).run(&mut first).await.map_err(explain)?;
    first.close().await?;
    let pool = PgPoolOptions::new().max_connections(POSTGRES_CONNECTIONS);
    let pool = pool.after_connect(|connection, _| {
        Box::pin(async { sqlx::raw_sql(POSTGRES_TIMEOUTS).execute(connection).await.map(drop) })
    });
    Ok(Db::Postgres(pool.acquire_timeout(CONNECT_WAIT_MAX).connect_lazy_with(options)))
}

async fn sqlite(options: SqliteConnectOptions) -> anyhow::Result<Db> {
    let writing = options.clone().create_if_missing(true).journal_mode(SqliteJournalMode::Wal);
    let pool = |connections| SqlitePoolOptions::new().max_connections(connections);
    let writer = pool(1).connect_with(writing.synchronous(SqliteSynchronous::Full)).await?;
    migrator(turnpike_migrations::SQLITE).run(&writer).await.map_err(explain)?;
    Ok(Db::Sqlite {
        writer,
        readers: pool(SQLITE_READERS).connect_lazy_with(options.read_only(true)),
    })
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
