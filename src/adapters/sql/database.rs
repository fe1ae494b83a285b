//! Opens and migrates the database, and hands out connections.

use std::{fs::File, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Context;
use secrecy::{ExposeSecret, SecretString};
use sqlx::{Any, AnyPool, Executor, any::AnyPoolOptions};
use tokio::sync::Notify;
use uuid::Uuid;

use super::{migrations, postgres, sqlite_file, terms};
use crate::ports::StoreError;

/// `synchronous = FULL` is what makes a commit, and so a 200, survive a power cut.
/// `secure_delete` overwrites erased text, which would otherwise stay in the file.
const SQLITE_PRAGMAS: &str =
    "PRAGMA busy_timeout = 3000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
     PRAGMA secure_delete = ON";
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) type Transaction = sqlx::Transaction<'static, Any>;

#[derive(Debug, Clone)]
pub enum DatabaseLocation {
    /// An absolute path.
    Sqlite(PathBuf),
    Postgres(SecretString),
}

/// Implements the inbox, outbox, history and access ports. Clones share the connections.
#[derive(Clone)]
pub struct Database {
    pub(super) readers: AnyPool,
    /// Few connections (on SQLite, one), so that writers queue here instead of at the lock.
    pub(super) writer: AnyPool,
    pub(super) location: DatabaseLocation,
    /// Marks the lanes that this process has claimed.
    pub(super) holder: Uuid,
    /// Notified whenever PostgreSQL is used, and so is awake anyway.
    pub(super) used: Arc<Notify>,
}

/// Held by the one server that may use a SQLite file.
pub struct ServerLock {
    _file: Option<File>,
}

impl Database {
    pub async fn open(location: &DatabaseLocation) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        let pool = || AnyPoolOptions::new().acquire_timeout(ACQUIRE_TIMEOUT);
        let used = Arc::default();
        let (readers, writer) = match location {
            DatabaseLocation::Sqlite(path) => {
                let pool = || {
                    pool().test_before_acquire(false).after_connect(|connection, _| {
                        Box::pin(async { connection.execute(SQLITE_PRAGMAS).await.map(drop) })
                    })
                };
                let open = async {
                    let (url, _opening) = sqlite_file::prepare(path).await?;
                    let writer = pool().max_connections(1).connect(&url).await?;
                    migrations::apply(migrations::SQLITE, &writer).await?;
                    anyhow::Ok((pool().max_connections(3).connect_lazy(&url)?, writer))
                };
                open.await
                    .with_context(|| format!("cannot open the database {}", path.display()))?
            }
            DatabaseLocation::Postgres(url) => {
                let pool = |size| postgres::quiet_pool(pool(), &used).max_connections(size);
                let writer = (pool(2).connect(url.expose_secret()).await)
                    .context("cannot connect to the PostgreSQL server in MISHU_DATABASE_URL")?;
                migrations::apply(migrations::POSTGRES, &writer).await?;
                (pool(4).connect_lazy(url.expose_secret())?, writer)
            }
        };
        let database =
            Self { readers, writer, location: location.clone(), holder: Uuid::new_v4(), used };
        terms::refresh_stale(&database)
            .await
            .context("cannot bring the search index up to date")?;
        Ok(database)
    }

    /// On SQLite, shuts out other servers. Any lease must then be a dead process's, and so its
    /// work is taken back at once. On PostgreSQL leases run out by themselves.
    pub async fn become_server(&self) -> anyhow::Result<ServerLock> {
        let DatabaseLocation::Sqlite(path) = &self.location else {
            return Ok(ServerLock { _file: None });
        };
        let file = sqlite_file::lock_for_server(path)?;
        let take_back = async {
            let mut transaction = self.begin().await?;
            transaction
                .execute("UPDATE lanes SET free_at = 0; UPDATE sends SET retry_at = 0")
                .await?;
            transaction.commit().await
        };
        take_back.await.with_context(|| format!("cannot write to {}", path.display()))?;
        Ok(ServerLock { _file: Some(file) })
    }

    pub fn is_sqlite(&self) -> bool {
        matches!(self.location, DatabaseLocation::Sqlite(_))
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    pub(super) async fn begin(&self) -> sqlx::Result<Transaction> {
        if self.is_sqlite() {
            // A deferred transaction that reads first fails, without waiting, when it writes.
            return self.writer.begin_with("BEGIN IMMEDIATE").await;
        }
        let mut transaction = begin_whole(&self.writer, "BEGIN").await?;
        transaction.execute(postgres::TAKE_TURN).await?;
        Ok(transaction)
    }

    /// For a write that must not queue behind the others, and locks too little to deadlock.
    pub(super) async fn begin_urgent(&self) -> sqlx::Result<Transaction> {
        if self.is_sqlite() {
            self.begin().await
        } else {
            begin_whole(&self.readers, "BEGIN").await
        }
    }

    /// For several reads that must show one moment.
    pub(super) async fn snapshot(&self) -> sqlx::Result<Transaction> {
        let statement = if self.is_sqlite() {
            "BEGIN"
        } else {
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        };
        begin_whole(&self.readers, statement).await
    }
}

/// In a task of its own, since a `BEGIN` that is dropped half-way could return its connection to
/// the pool with the transaction open.
async fn begin_whole(pool: &AnyPool, statement: &'static str) -> sqlx::Result<Transaction> {
    let pool = pool.clone();
    let begun = tokio::spawn(async move { pool.begin_with(statement).await });
    begun.await.unwrap_or(Err(sqlx::Error::WorkerCrashed))
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        if postgres::is_outage(&error) {
            Self::Unreachable(error.into())
        } else {
            Self::Unavailable(error.into())
        }
    }
}
