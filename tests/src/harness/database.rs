use std::{
    os::unix::fs::{MetadataExt, PermissionsExt},
    process::Command,
};

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;

/// An empty database for one test.
pub(crate) enum Database {
    Sqlite(TempDir),
    Postgres { name: String },
}

pub(super) fn postgres_folder() -> String {
    std::env::var("POSTGRES_FOLDER").expect("no Postgres was started: run scripts/test")
}

fn postgres_url(name: &str) -> String {
    format!("postgres://turnpike@localhost/{name}?host={}", postgres_folder())
}

impl Database {
    pub(crate) fn sqlite() -> Self {
        Self::Sqlite(tempfile::tempdir().unwrap())
    }

    pub(crate) async fn postgres() -> Self {
        let name = format!("test_{}", uuid::Uuid::new_v4().simple());
        Self::Postgres { name: "postgres".into() }
            .execute(&format!("CREATE DATABASE {name}"))
            .await;
        Self::Postgres { name }
    }

    pub(crate) fn url(&self) -> String {
        match self {
            Self::Sqlite(folder) => format!("sqlite://{}/turnpike.db", folder.path().display()),
            Self::Postgres { name } => postgres_url(name),
        }
    }

    /// One column of text.
    pub(crate) async fn texts(&self, sql: &str) -> Vec<String> {
        let (url, sql) = (self.url(), AssertSqlSafe(sql));
        match self {
            Self::Sqlite(_) => {
                let mut connection = SqliteConnection::connect(&url).await.unwrap();
                sqlx::query_scalar(sql).fetch_all(&mut connection).await.unwrap()
            }
            Self::Postgres { .. } => {
                let mut connection = PgConnection::connect(&url).await.unwrap();
                sqlx::query_scalar(sql).fetch_all(&mut connection).await.unwrap()
            }
        }
    }

    /// Goes behind the server's back, and gives the number of rows changed.
    pub(crate) async fn execute(&self, sql: &str) -> u64 {
        let (url, sql) = (self.url(), sqlx::raw_sql(AssertSqlSafe(sql)));
        match self {
            Self::Sqlite(_) => {
                let mut connection = SqliteConnection::connect(&url).await.unwrap();
                sql.execute(&mut connection).await.unwrap().rows_affected()
            }
            Self::Postgres { .. } => {
                let mut connection = PgConnection::connect(&url).await.unwrap();
                sql.execute(&mut connection).await.unwrap().rows_affected()
            }
        }
    }
}

/// A Postgres of one test's own, to crash.
pub(crate) struct Cluster(TempDir);

impl Cluster {
    pub(crate) fn start() -> Self {
        let cluster = Self(tempfile::tempdir_in("/tmp").unwrap());
        std::fs::set_permissions(&cluster.0, PermissionsExt::from_mode(0o777)).unwrap();
        assert!(cluster.control(&[
            "init",
            "--options",
            "--username turnpike --auth trust --encoding UTF8 --locale C --no-sync"
        ]));
        assert!(cluster.control(&[
            "start",
            "--options",
            &format!("-h '' -k {}", cluster.0.path().display())
        ]));
        cluster
    }

    pub(crate) fn url(&self) -> String {
        format!("postgres://turnpike@localhost/postgres?host={}", self.0.path().display())
    }

    /// With no checkpoint, so that it has to recover from its log.
    pub(crate) fn crash_and_restart(&self) {
        assert!(self.control(&["restart", "--mode", "immediate"]));
    }

    fn control(&self, arguments: &[&str]) -> bool {
        // Postgres refuses to run as root.
        let is_root = self.0.path().metadata().unwrap().uid() == 0;
        let mut command = Command::new(if is_root { "runuser" } else { "env" });
        command.args(if is_root { &["-u", "nobody", "--"][..] } else { &[] });
        command.args(["pg_ctl", "--silent", "--pgdata", "data", "--log", "log"]).args(arguments);
        command.current_dir(&self.0).status().unwrap().success()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.control(&["stop", "--mode", "immediate"]);
    }
}
