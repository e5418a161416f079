use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;
use tokio::{
    net::{TcpListener, UnixStream},
    sync::watch,
};

/// An empty database for one test.
pub(crate) enum Database {
    Sqlite(TempDir),
    Postgres { name: String },
}

fn postgres_folder() -> String {
    std::env::var("TURNPIKE_TEST_POSTGRES").expect("no Postgres was started: run scripts/test")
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

/// A link to Postgres that a test can cut.
pub(crate) struct Relay {
    pub(crate) url: String,
    is_cut: watch::Sender<bool>,
}

impl Relay {
    pub(crate) async fn to(database: &Database) -> Self {
        let Database::Postgres { name } = database else { panic!("SQLite has no link") };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("postgresql://turnpike@{}/{name}", listener.local_addr().unwrap());
        let (is_cut, watching) = watch::channel(false);
        tokio::spawn(async move {
            while let Ok((mut server, _)) = listener.accept().await {
                let mut watching = watching.clone();
                tokio::spawn(async move {
                    let path = format!("{}/.s.PGSQL.5432", postgres_folder());
                    let mut postgres = UnixStream::connect(path).await.unwrap();
                    tokio::select! {
                        biased;
                        _ = watching.wait_for(|&is_cut| is_cut) => {}
                        _ = tokio::io::copy_bidirectional(&mut server, &mut postgres) => {}
                    }
                });
            }
        });
        Self { url, is_cut }
    }

    pub(crate) fn cut(&self, is_cut: bool) {
        self.is_cut.send_replace(is_cut);
    }
}
