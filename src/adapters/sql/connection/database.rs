//! Opens and migrates the database, and hands out connections.

use std::{fs::File, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Context;
use chrono::Utc;
use secrecy::{ExposeSecret, SecretString};
use sqlx::postgres::PgPoolOptions;
use tokio::sync::Notify;
use uuid::Uuid;

use super::{
    batcher::Batcher,
    driver::{self, Pool, Purpose, Sqlite, Transaction},
    migrations, postgres, sqlite_file,
};

const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, Clone)]
pub enum DatabaseLocation {
    /// An absolute path.
    Sqlite(PathBuf),
    Postgres(SecretString),
}

impl DatabaseLocation {
    /// Whether it is Neon's or Supabase's transaction pooler, which passes on no `LISTEN` or `SET`.
    pub fn is_pooled(&self) -> bool {
        let Self::Postgres(url) = self else { return false };
        url::Url::parse(url.expose_secret()).is_ok_and(|url| {
            url.host_str().is_some_and(|host| host.contains("-pooler.")) || url.port() == Some(6543)
        })
    }
}

/// Implements the inbox, outbox, history and access ports. Clones share the connections.
#[derive(Clone)]
pub struct Database {
    pub(in crate::adapters::sql) readers: Pool,
    /// Few connections (on SQLite, one), so that writers queue here instead of at the lock.
    pub(in crate::adapters::sql) writer: Pool,
    pub(in crate::adapters::sql) location: DatabaseLocation,
    /// Marks the lanes that this process has claimed.
    pub(in crate::adapters::sql) holder: Uuid,
    /// Notified whenever PostgreSQL is used, and so is awake anyway.
    pub(in crate::adapters::sql) used: Arc<Notify>,
    pub(in crate::adapters::sql) batcher: Arc<Batcher>,
}

/// Held by the one server that may use a SQLite file.
pub struct ServerLock {
    _file: Option<File>,
}

impl Database {
    /// Connects and migrates. Callers outside the adapter use [`Self::open`].
    pub(in crate::adapters::sql) async fn connect(
        location: &DatabaseLocation,
    ) -> anyhow::Result<Self> {
        let used = Arc::default();
        let (readers, writer) = match location {
            DatabaseLocation::Sqlite(path) => {
                let file = Arc::new(Sqlite::new(path.clone()));
                let open = async {
                    let _opening = sqlite_file::prepare(path).await?;
                    migrations::on_sqlite(&file).await
                };
                open.await
                    .with_context(|| format!("cannot open the database {}", path.display()))?;
                (Pool::Sqlite(file.clone(), Purpose::Read), Pool::Sqlite(file, Purpose::Write))
            }
            DatabaseLocation::Postgres(url) => {
                let options = || PgPoolOptions::new().acquire_timeout(ACQUIRE_TIMEOUT);
                let pool = |size| postgres::quiet_pool(options(), &used).max_connections(size);
                let writer = (pool(2).connect(url.expose_secret()).await)
                    .context("cannot connect to the PostgreSQL server in MISHU_DATABASE_URL")?;
                migrations::on_postgres(&writer).await?;
                (Pool::Postgres(pool(4).connect_lazy(url.expose_secret())?), Pool::Postgres(writer))
            }
        };
        let (location, holder) = (location.clone(), Uuid::new_v4());
        Ok(Self { readers, writer, location, holder, used, batcher: Arc::default() })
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
            // Lanes that are free already are left alone, so that a clean start syncs nothing.
            let free =
                driver::query("UPDATE lanes SET free_at = 0 WHERE holder <> '' OR free_at > $1");
            transaction.execute(free.bind(Utc::now().timestamp_millis())).await?;
            transaction.execute("UPDATE sends SET retry_at = 0").await?;
            transaction.commit().await
        };
        take_back.await.with_context(|| format!("cannot write to {}", path.display()))?;
        Ok(ServerLock { _file: Some(file) })
    }

    /// The same store, for webhooks that are taken in on a thread of their own. A PostgreSQL
    /// connection is served by the thread that opened it, so they open their own.
    pub fn for_webhooks(&self) -> anyhow::Result<Self> {
        Ok(match (&self.writer, &self.location) {
            (Pool::Sqlite(file, _), _) => {
                Self { writer: Pool::Sqlite(file.clone(), Purpose::Acknowledge), ..self.clone() }
            }
            (_, DatabaseLocation::Postgres(url)) => {
                let options =
                    PgPoolOptions::new().acquire_timeout(ACQUIRE_TIMEOUT).max_connections(3);
                let pool =
                    postgres::quiet_pool(options, &self.used).connect_lazy(url.expose_secret())?;
                Self {
                    readers: Pool::Postgres(pool.clone()),
                    writer: Pool::Postgres(pool),
                    ..self.clone()
                }
            }
            (_, DatabaseLocation::Sqlite(_)) => self.clone(),
        })
    }

    /// That the SQLite file has been replaced or is damaged, if that is known, and what to do.
    pub fn fault(&self) -> Option<String> {
        let Pool::Sqlite(file, _) = &self.writer else { return None };
        file.fault().map(|fault| fault.to_string())
    }

    /// Reads every page of a SQLite file, and says whether all are sound.
    pub async fn is_sound(&self) -> bool {
        let verdict = driver::scalar::<String>("PRAGMA integrity_check(1)");
        !self.is_sqlite() || verdict.fetch_one(&self.readers).await.is_ok_and(|it| it == "ok")
    }

    pub fn is_sqlite(&self) -> bool {
        matches!(self.location, DatabaseLocation::Sqlite(_))
    }

    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    pub(in crate::adapters::sql) async fn begin(&self) -> driver::Result<Transaction> {
        if self.is_sqlite() {
            // A deferred transaction that reads first fails, without waiting, when it writes.
            return self.writer.begin("BEGIN IMMEDIATE").await;
        }
        let mut transaction = self.writer.begin("BEGIN").await?;
        transaction.execute(postgres::TAKE_WRITE_LOCK).await?;
        Ok(transaction)
    }

    /// Its commit does not wait for the disk. One that does comes before anything is sent, so a power
    /// cut only has the event answered anew.
    pub(in crate::adapters::sql) async fn begin_replayable(&self) -> driver::Result<Transaction> {
        match &self.writer {
            Pool::Sqlite(file, _) => Transaction::unsynced(file).await,
            Pool::Postgres(_) => self.begin().await,
        }
    }

    /// For a write that must not queue behind the others, and locks too little to deadlock.
    pub(in crate::adapters::sql) async fn begin_urgent(&self) -> driver::Result<Transaction> {
        if self.is_sqlite() { self.begin().await } else { self.readers.begin("BEGIN").await }
    }

    /// For several reads that must show one moment.
    pub(in crate::adapters::sql) async fn snapshot(&self) -> driver::Result<Transaction> {
        let statement = if self.is_sqlite() {
            "BEGIN"
        } else {
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        };
        self.readers.begin(statement).await
    }
}
