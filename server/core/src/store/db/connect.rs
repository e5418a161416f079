//! Opening the database.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sqlx::{
    Connection,
    postgres::PgConnectOptions,
    sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous},
};

use super::{
    Db, Purpose,
    postgres::{self, Pool},
    schema,
};
use crate::{model::LEASE, store::DatabaseLock};

const SQLITE_READERS: u32 = 4;
const IDLE_IN_TRANSACTION_MAX: Duration = Duration::from_secs(10);

pub(crate) struct Opened {
    pub(crate) db: Db,
    pub(crate) is_new: bool,
    pub(crate) lock: Option<File>,
    pub(crate) database_lock: Option<DatabaseLock>,
}

/// Also returns a description of where the data is, and the file's path if it is SQLite.
pub(crate) async fn open(url: &str, purpose: Purpose) -> Result<(Opened, String, Option<PathBuf>)> {
    let (opened, place, file) = match url.split_once(':').map(|(scheme, _)| scheme) {
        Some("postgres" | "postgresql") => {
            let options = postgres::options(url)?;
            let name = options.get_database().unwrap_or(options.get_username());
            let place = format!("Postgres at {}:{}/{name}", options.get_host(), options.get_port());
            (open_postgres(options, purpose).await, place, None)
        }
        Some("sqlite") if purpose == Purpose::ServingInACluster => {
            bail!("--nats-url needs a Postgres for --database-url, as servers cannot share SQLite")
        }
        Some("sqlite") if url.contains(":memory:") || url.contains("mode=memory") => {
            bail!("--database-url must name a file, as a database in memory would lose every turn")
        }
        Some("sqlite") => {
            let options: SqliteConnectOptions =
                url.parse().map_err(|cause| anyhow!("cannot read --database-url: {cause}"))?;
            let file = std::path::absolute(options.get_filename())
                .context("--database-url must name a file, as in sqlite://turnpike.db")?;
            if !purpose.is_serving() && !file.exists() {
                bail!("there is no database at {}. Name it with --database-url", file.display());
            }
            let place = format!("SQLite at {}", file.display());
            (open_sqlite(options, purpose).await, place, Some(file))
        }
        _ => bail!("--database-url must start with sqlite://, postgres:// or postgresql://"),
    };
    // sqlx's errors already quote their sources, so the chain would say everything twice.
    let opened = opened.map_err(|cause| anyhow!("cannot open {place}: {cause}"))?;
    Ok((opened, place, file))
}

async fn open_postgres(options: PgConnectOptions, purpose: Purpose) -> Result<Opened> {
    let is_shared = purpose == Purpose::ServingInACluster;
    // A migration may take long, or wait for another server's.
    let mut first =
        postgres::connect(&options, "SET lock_timeout = 0; SET statement_timeout = 0").await?;
    let settings = "SELECT current_setting('server_encoding'), current_setting('fsync')::bool";
    let (encoding, syncs): (String, bool) = sqlx::query_as(settings).fetch_one(&mut first).await?;
    ensure!(
        matches!(&*encoding, "UTF8" | "SQL_ASCII"),
        "its encoding is {encoding}, which cannot hold every name. Use a database with ENCODING 'UTF8'"
    );
    if !syncs {
        tracing::warn!("Postgres runs with fsync off, so a power cut can lose acknowledged turns");
    }
    // A frozen server's locks must not outlast its lease.
    let idle_max = if is_shared { LEASE } else { IDLE_IN_TRANSACTION_MAX };
    let db = Db::Postgres(Pool::new(options.clone(), idle_max));
    let is_new = schema::check(&db, purpose).await?;
    let mut database_lock = purpose.is_serving().then(|| DatabaseLock::new(options, is_shared));
    if let Some(database_lock) = &mut database_lock {
        // First, as a server that is refused must not migrate the database under another.
        database_lock.touch().await?;
        if !is_new {
            schema::refuse_older_peers(&db).await?;
        }
        let migrator = schema::migrator(&db);
        tokio::select! {
            migrated = migrator.run(&mut first) => migrated.map_err(schema::explain)?,
            displaced = database_lock.keep() => bail!(displaced),
        }
    }
    first.close().await?;
    Ok(Opened { db, is_new, lock: None, database_lock })
}

async fn open_sqlite(options: SqliteConnectOptions, purpose: Purpose) -> Result<Opened> {
    let path = options.get_filename().to_owned();
    if purpose.is_serving() && !path.exists() {
        create_private(&path)?;
    }
    // Without `fullfsync`, macOS leaves a commit in the drive's cache.
    let writing = options.clone().synchronous(SqliteSynchronous::Full).pragma("fullfsync", "on");
    let pool = |connections| SqlitePoolOptions::new().max_connections(connections);
    let writer = pool(1).connect_with(writing).await?;
    let readers = pool(SQLITE_READERS).connect_lazy_with(options.read_only(true));
    // The check reads through the writer, which alone can recover a log that a crash left.
    let through_writer = Db::Sqlite { writer: writer.clone(), readers: writer.clone() };
    let is_new = schema::check(&through_writer, purpose).await?;
    let db = Db::Sqlite { writer: writer.clone(), readers };
    let lock = purpose.is_serving().then(|| lock_beside(&path)).transpose()?;
    if purpose.is_serving() {
        make_private(&path);
        sqlx::query("PRAGMA journal_mode = WAL").execute(&writer).await?;
        schema::migrator(&db).run(&writer).await.map_err(schema::explain)?;
    }
    Ok(Opened { db, is_new, lock, database_lock: None })
}

fn create_private(path: &Path) -> std::io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop)
}

/// The files hold password hashes and live seeds. SQLite gives its later files the mode of the first.
fn make_private(database: &Path) {
    #[cfg(unix)]
    for ending in ["", "-wal", "-shm"] {
        let mut path = database.canonicalize().unwrap_or(database.into()).into_os_string();
        path.push(ending);
        if let Err(cause) =
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o600))
            && cause.kind() != std::io::ErrorKind::NotFound
        {
            tracing::warn!("other users may be able to read {}: {cause}", path.display());
        }
    }
}

/// Two servers would keep taking each match from one another. The OS frees the lock however its
/// holder dies. It uses a separate file, as locking the database could clash with SQLite's locks.
fn lock_beside(database: &Path) -> Result<File> {
    let file = File::create(database.canonicalize()?.with_added_extension("lock"))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another server is using it"),
        locked => Ok(locked.map(|()| file)?),
    }
}
