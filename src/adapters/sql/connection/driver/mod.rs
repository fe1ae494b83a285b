//! One way to run a statement on either database. Placeholders are `$1`, and values are text,
//! integers or bytes.

mod identity;
mod postgres;
mod row;
mod sqlite;

use std::{borrow::Cow, marker::PhantomData, sync::Arc};

use futures_util::future::BoxFuture;
use sqlx::PgPool;

pub use self::{
    row::{FromRow, Row, Scalar, Value},
    sqlite::{Purpose, Sqlite},
};
use crate::ports::StoreError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Postgres(#[from] sqlx::Error),
    #[error("the database has been busy, or silent, for too long")]
    TimedOut,
    #[error(
        "the database file has been replaced, moved or removed; stop mishu, put the file that you \
         want in place, and start mishu"
    )]
    Moved,
    #[error(
        "the database file has been replaced by a copy; stop mishu, delete the -wal and -shm files \
         beside it, make the copy again, and start mishu"
    )]
    Overwritten,
    #[error("the database file is damaged; stop mishu, and restore a backup")]
    Damaged,
    #[error("a row is missing")]
    NoRow,
    #[error("the column {0} is missing, or holds another type")]
    Column(String),
}

impl Error {
    pub fn is_disk_full(&self) -> bool {
        match self {
            Self::Sqlite(error) => sqlite::is_disk_full(error),
            Self::Postgres(sqlx::Error::Database(error)) => {
                error.code().is_some_and(|code| code == "53100")
            }
            _ => false,
        }
    }
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        // An outage is no fault of the event that met it.
        let is_outage = error.is_disk_full()
            || match &error {
                Error::Postgres(error) => super::postgres::is_outage(error),
                Error::TimedOut | Error::Moved | Error::Overwritten => true,
                Error::Sqlite(error) => sqlite::is_busy(error),
                Error::Damaged | Error::NoRow | Error::Column(_) => false,
            };
        if is_outage { Self::Unreachable(error.into()) } else { Self::Unavailable(error.into()) }
    }
}

#[derive(Clone)]
pub enum Pool {
    Sqlite(Arc<Sqlite>, Purpose),
    Postgres(PgPool),
}

/// Rolled back if it is dropped.
pub enum Transaction {
    Sqlite(sqlite::Held),
    Postgres(postgres::Held),
}

/// Where a statement runs.
pub enum On<'a> {
    Pool(&'a Pool),
    Transaction(&'a mut Transaction),
}

pub struct Query<T = Row> {
    sql: Cow<'static, str>,
    values: Vec<Value>,
    read_as: PhantomData<fn() -> T>,
}

/// How many rows a statement has changed.
pub struct Done(u64);

#[derive(Default)]
struct Outcome {
    rows: Vec<Row>,
    changed: u64,
}

/// Users' words go in through [`Query::bind`], and never into `sql`.
pub fn query(sql: impl Into<Cow<'static, str>>) -> Query {
    query_as(sql)
}

pub fn query_as<T>(sql: impl Into<Cow<'static, str>>) -> Query<T> {
    Query { sql: sql.into(), values: Vec::new(), read_as: PhantomData }
}

/// Reads only the first column.
pub fn scalar<T>(sql: &'static str) -> Query<Scalar<T>> {
    query_as(sql)
}

impl<T: FromRow> Query<T> {
    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    pub async fn execute(self, on: impl Into<On<'_>>) -> Result<Done> {
        Ok(Done(run(on.into(), self.sql, self.values).await?.changed))
    }

    pub async fn fetch_all(self, on: impl Into<On<'_>>) -> Result<Vec<T::Output>> {
        run(on.into(), self.sql, self.values).await?.rows.into_iter().map(T::from_row).collect()
    }

    pub async fn fetch_optional(self, on: impl Into<On<'_>>) -> Result<Option<T::Output>> {
        run(on.into(), self.sql, self.values)
            .await?
            .rows
            .into_iter()
            .next()
            .map(T::from_row)
            .transpose()
    }

    pub async fn fetch_one(self, on: impl Into<On<'_>>) -> Result<T::Output> {
        self.fetch_optional(on).await?.ok_or(Error::NoRow)
    }
}

/// Boxed, so that each of some two hundred callers holds a pointer and not both drivers' state.
fn run<'a>(
    on: On<'a>,
    sql: Cow<'static, str>,
    values: Vec<Value>,
) -> BoxFuture<'a, Result<Outcome>> {
    Box::pin(async move {
        match on {
            On::Pool(Pool::Sqlite(file, purpose)) => {
                file.hold(*purpose).await?.run(&sql, &values).await
            }
            On::Pool(Pool::Postgres(pool)) => {
                postgres::Held::take(pool).await?.finish(sql, values).await
            }
            On::Transaction(Transaction::Sqlite(held)) => held.run(&sql, &values).await,
            On::Transaction(Transaction::Postgres(held)) => held.run(sql, values).await,
        }
    })
}

impl Pool {
    pub async fn begin(&self, statement: &'static str) -> Result<Transaction> {
        match self {
            Self::Sqlite(file, purpose) => {
                let mut held = file.hold(*purpose).await?;
                held.run(statement, &[]).await?;
                Ok(Transaction::Sqlite(held))
            }
            Self::Postgres(pool) => {
                let mut held = postgres::Held::take(pool).await?;
                held.run(statement.into(), Vec::new()).await?;
                Ok(Transaction::Postgres(held))
            }
        }
    }

    pub async fn execute(&self, statement: impl Into<Query>) -> Result<Done> {
        statement.into().execute(self).await
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(file, _) => file.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Transaction {
    /// Its commit survives a crash of the process at once, and a power cut from the next commit on.
    pub async fn unsynced(file: &Sqlite) -> Result<Self> {
        let mut held = file.hold(Purpose::Write).await?;
        held.skip_sync()?;
        held.run("BEGIN IMMEDIATE", &[]).await?;
        Ok(Self::Sqlite(held))
    }

    pub async fn execute(&mut self, statement: impl Into<Query>) -> Result<Done> {
        statement.into().execute(self).await
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Sqlite(mut held) => held.run("COMMIT", &[]).await.map(drop),
            Self::Postgres(held) => held.finish("COMMIT".into(), Vec::new()).await.map(drop),
        }
    }
}

impl Done {
    pub fn rows_affected(&self) -> u64 {
        self.0
    }
}

impl From<&'static str> for Query {
    fn from(sql: &'static str) -> Self {
        query(sql)
    }
}

impl<'a> From<&'a Pool> for On<'a> {
    fn from(pool: &'a Pool) -> Self {
        Self::Pool(pool)
    }
}

impl<'a> From<&'a mut Transaction> for On<'a> {
    fn from(transaction: &'a mut Transaction) -> Self {
        Self::Transaction(transaction)
    }
}
