//! Runs one statement, with `$1` arguments, on either database. sqlx's own `Any` driver cannot
//! decode a Postgres uuid.

pub(crate) mod connect;
pub(crate) mod database_lock;
pub(crate) mod postgres;
mod schema;

use std::time::Duration;

use sqlx::{
    Decode, PgConnection, Postgres, Row as _, Sqlite, SqlitePool, Transaction, Type,
    postgres::PgRow, sqlite::SqliteRow,
};
use tokio::sync::OwnedSemaphorePermit;
use turnpike_protocol::{AccountId, Json, MatchId, Seat};
use uuid::Uuid;

use self::postgres::{Checkout, Pool};
use super::{Error, Result, fair_share};

/// Why the database is being opened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Serving,
    ServingInACluster,
    /// One of the host's commands, which may run beside the server.
    Command,
    /// It takes a database of any version.
    Backup,
}

impl Purpose {
    /// Only serving makes a database, or migrates one.
    fn is_serving(self) -> bool {
        matches!(self, Self::Serving | Self::ServingInACluster)
    }
}

/// A stalled connection gives no error of its own.
pub(crate) const ANSWER_WAIT_MAX: Duration = Duration::from_secs(10);

macro_rules! sql {
    ($text:expr $(, $argument:expr)* $(,)?) => {
        $crate::store::db::Statement {
            text: $text,
            arguments: vec![$($crate::store::db::Bind::bind(Some($argument))),*],
        }
    };
}
pub(crate) use sql;

pub(crate) struct Statement<'a> {
    pub(crate) text: &'static str,
    pub(crate) arguments: Vec<Argument<'a>>,
}

/// Postgres needs to know the type even of a null.
pub(crate) enum Argument<'a> {
    Bool(Option<bool>),
    Integer(Option<i64>),
    Text(Option<&'a str>),
    Bytes(Option<&'a [u8]>),
    Id(Option<Uuid>),
}

pub(crate) trait Bind<'a>: Sized {
    fn bind(value: Option<Self>) -> Argument<'a>;
}

impl<'a, T: Bind<'a>> Bind<'a> for Option<T> {
    fn bind(value: Option<Self>) -> Argument<'a> {
        T::bind(value.flatten())
    }
}

macro_rules! bind {
    ($($type:ty => $variant:ident($convert:expr),)*) => {$(
        impl<'a> Bind<'a> for $type {
            fn bind(value: Option<Self>) -> Argument<'a> {
                Argument::$variant(value.map($convert))
            }
        }
    )*};
}

bind! {
    bool => Bool(|flag| flag),
    i32 => Integer(i64::from),
    i64 => Integer(|number| number),
    u16 => Integer(i64::from),
    u32 => Integer(i64::from),
    u64 => Integer(u64::cast_signed),
    Seat => Integer(|seat| seat.0.into()),
    &'a str => Text(|text| text),
    &'a Json => Text(Json::text),
    &'a [u8] => Bytes(|bytes| bytes),
    Uuid => Id(|id| id),
    AccountId => Id(|id| id.0),
    MatchId => Id(|id| id.0),
}

macro_rules! query {
    ($statement:expr) => {
        $statement.arguments.into_iter().fold(sqlx::query($statement.text), |query, argument| {
            match argument {
                Argument::Bool(value) => query.bind(value),
                Argument::Integer(value) => query.bind(value),
                Argument::Text(value) => query.bind(value),
                Argument::Bytes(value) => query.bind(value),
                Argument::Id(value) => query.bind(value),
            }
        })
    };
}

macro_rules! rows {
    ($kind:ident, $statement:expr, $executor:expr) => {
        timed(query!($statement).fetch_all($executor))
            .await
            .map(|rows| rows.into_iter().map(Row::$kind).collect())
    };
}

pub(crate) async fn read_on(connection: &mut PgConnection, sql: Statement<'_>) -> Result<Vec<Row>> {
    rows!(Postgres, sql, connection)
}

pub(crate) async fn timed<T>(work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    Ok(tokio::time::timeout(ANSWER_WAIT_MAX, work).await.map_err(|_| Error::TimedOut)??)
}

#[derive(Clone)]
pub(crate) enum Db {
    Postgres(Pool),
    /// SQLite has one writer at a time. Queueing for a single connection is fair, and never meets
    /// "database is locked".
    Sqlite {
        writer: SqlitePool,
        readers: SqlitePool,
    },
}

async fn read_through(checkout: &mut Checkout, statement: Statement<'_>) -> Result<Vec<Row>> {
    let rows = read_on(checkout.start()?, statement).await;
    checkout.finish(rows)
}

impl Db {
    pub(crate) async fn read(&self, statement: Statement<'_>) -> Result<Vec<Row>> {
        let _permit = fair_share::wait_to_read().await;
        match self {
            Self::Postgres(pool) => read_through(&mut pool.get().await?, statement).await,
            Self::Sqlite { readers, .. } => rows!(Sqlite, statement, readers),
        }
    }

    pub(crate) async fn begin(&self) -> Result<Tx> {
        let _permit = fair_share::wait_to_write().await;
        let open = match self {
            Self::Postgres(pool) => Open::Postgres(Box::new(pool.get().await?.begin().await?)),
            Self::Sqlite { writer, .. } => {
                Open::Sqlite(timed(writer.begin_with("BEGIN IMMEDIATE")).await?)
            }
        };
        Ok(Tx { open, _permit })
    }

    pub(crate) async fn close(&self) {
        match self {
            Self::Postgres(pool) => pool.close(),
            Self::Sqlite { writer, readers } => {
                readers.close().await;
                writer.close().await;
            }
        }
    }
}

/// Dropping it rolls it back. After any error it must be dropped: on Postgres, `commit` would
/// report success and store nothing.
///
/// Others wait for it, so no game's code may run while it is open.
pub(crate) struct Tx {
    open: Open,
    _permit: Option<OwnedSemaphorePermit>,
}

enum Open {
    Postgres(Box<Checkout>),
    Sqlite(Transaction<'static, Sqlite>),
}

impl Tx {
    pub(crate) async fn read(&mut self, statement: Statement<'_>) -> Result<Vec<Row>> {
        match &mut self.open {
            Open::Postgres(checkout) => read_through(checkout, statement).await,
            Open::Sqlite(tx) => rows!(Sqlite, statement, &mut **tx),
        }
    }

    /// For a statement that always returns one row, such as a count.
    pub(crate) async fn read_one(&mut self, statement: Statement<'_>) -> Result<Row> {
        self.read(statement).await?.pop().ok_or(sqlx::Error::RowNotFound.into())
    }

    /// Whether any row was changed.
    pub(crate) async fn change(&mut self, statement: Statement<'_>) -> Result<bool> {
        let rows = match &mut self.open {
            Open::Postgres(checkout) => {
                let done = timed(query!(statement).execute(checkout.start()?)).await;
                checkout.finish(done)?.rows_affected()
            }
            Open::Sqlite(tx) => timed(query!(statement).execute(&mut **tx)).await?.rows_affected(),
        };
        Ok(rows > 0)
    }

    pub(crate) async fn commit(self) -> Result<()> {
        match self.open {
            Open::Postgres(checkout) => checkout.commit().await,
            Open::Sqlite(tx) => timed(tx.commit()).await,
        }
    }
}

pub(crate) enum Row {
    Postgres(PgRow),
    Sqlite(SqliteRow),
}

impl Row {
    pub(crate) fn get<'r, T>(&'r self, column: &str) -> Result<T>
    where
        T: Decode<'r, Postgres> + Type<Postgres> + Decode<'r, Sqlite> + Type<Sqlite>,
    {
        Ok(match self {
            Self::Postgres(row) => row.try_get(column)?,
            Self::Sqlite(row) => row.try_get(column)?,
        })
    }

    pub(crate) fn maybe_number<T: TryFrom<i64>>(&self, column: &str) -> Result<Option<T>> {
        let narrowed = self.get::<Option<i64>>(column)?.map(T::try_from).transpose();
        narrowed.map_err(|_| Error::Unreadable(format!("{column} is out of range")))
    }

    pub(crate) fn number<T: TryFrom<i64>>(&self, column: &str) -> Result<T> {
        self.maybe_number(column)?.ok_or_else(|| Error::Unreadable(format!("{column} is null")))
    }

    pub(crate) fn account(&self) -> Result<AccountId> {
        self.get("account_id").map(AccountId)
    }

    pub(crate) fn maybe_match(&self, column: &str) -> Result<Option<MatchId>> {
        Ok(self.get::<Option<Uuid>>(column)?.map(MatchId))
    }

    pub(crate) fn json<T: serde::de::DeserializeOwned>(&self, column: &str) -> Result<T> {
        Ok(Json::parse(self.get::<Option<&str>>(column)?.unwrap_or("null"))?)
    }
}
