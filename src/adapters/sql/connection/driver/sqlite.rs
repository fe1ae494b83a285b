//! Statements on SQLite, run on the caller's own thread. Most take a few microseconds, and handing
//! each to another thread and back cost several times that. Only waiting for a lock is asynchronous.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, Statement, config::DbConfig, types::ValueRef};
use tokio::{
    sync::{Mutex, OwnedMutexGuard},
    time::{Instant, sleep, timeout},
};

use super::{
    Error, Outcome, Result, Row, Value,
    identity::{Identity, Replacement},
};

/// `synchronous = FULL` is what makes a commit, and so a 200, survive a power cut.
/// `secure_delete` overwrites erased text, which would otherwise stay in the file.
/// The log is cut back, or one large file would leave it large.
const PRAGMAS: &str =
    "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
    PRAGMA journal_size_limit = 8388608";
const EMPTY_LOG: &str = "PRAGMA wal_checkpoint(TRUNCATE)";
const CACHED_STATEMENTS: usize = 96;
/// For another task, and for another process.
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(5);
const WAIT_FOR_LOCK: Duration = Duration::from_secs(3);
/// After this long a write queues among the webhooks, so that a flood of them cannot starve it.
const LONGEST_COURTESY: Duration = Duration::from_millis(250);
const TRY_LOCK_EVERY: Duration = Duration::from_millis(2);

type Slot = Arc<Mutex<Option<Connection>>>;

/// Connections are opened when first needed. All writes take the first.
pub struct Sqlite {
    path: PathBuf,
    identity: Identity,
    has_emptied_log: AtomicBool,
    has_met_damage: Arc<AtomicBool>,
    slots: [Slot; 3],
    /// Ordinary writes take this lock before the connection's. Webhooks skip it, so they never queue
    /// behind a task that has been handed the lock while its thread is busy.
    turnstile: Mutex<()>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Write,
    /// Goes before any other write that is waiting.
    Acknowledge,
    /// Takes the writer's connection if it is free, since that one's cache outlives a write.
    Read,
}

pub struct Held {
    slot: OwnedMutexGuard<Option<Connection>>,
    skips_sync: bool,
    has_met_damage: Arc<AtomicBool>,
}

impl Sqlite {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            identity: Identity::default(),
            has_emptied_log: AtomicBool::default(),
            has_met_damage: Arc::default(),
            slots: Default::default(),
            turnstile: Mutex::default(),
        }
    }

    /// What is known to be wrong with the file.
    pub fn fault(&self) -> Option<Error> {
        match self.identity.replacement(&self.path) {
            None => self.has_met_damage.load(Ordering::Relaxed).then_some(Error::Damaged),
            Some(Replacement::Overwritten) => Some(Error::Overwritten),
            Some(Replacement::Moved) => {
                self.empty_log_once();
                Some(Error::Moved)
            }
        }
    }

    /// The log stays at the old path. Unless it is emptied, the moved file lacks its last commits,
    /// and the next start writes them into whatever has taken its place.
    fn empty_log_once(&self) {
        let empties = |slot: &Slot| {
            let is_blocked =
                slot.try_lock().ok()?.as_ref()?.query_row(EMPTY_LOG, [], |it| it.get(0));
            is_blocked.ok().map(|is_blocked: bool| !is_blocked)
        };
        if !self.has_emptied_log.load(Ordering::Relaxed) {
            let has_emptied = self.slots.iter().find_map(empties).unwrap_or_default();
            self.has_emptied_log.fetch_or(has_emptied, Ordering::Relaxed);
        }
    }

    pub async fn hold(&self, purpose: Purpose) -> Result<Held> {
        // Nothing below need ever wait, and a loop of statements must let other tasks run.
        tokio::task::coop::consume_budget().await;
        let [writer, .., last] = &self.slots;
        let taking = async {
            match purpose {
                Purpose::Acknowledge => writer.clone().lock_owned().await,
                Purpose::Write => self.after_webhooks(writer).await,
                Purpose::Read => {
                    match self.slots.iter().find_map(|it| it.clone().try_lock_owned().ok()) {
                        Some(free) => free,
                        None => last.clone().lock_owned().await,
                    }
                }
            }
        };
        let mut slot = timeout(WAIT_FOR_CONNECTION, taking).await.map_err(|_| Error::TimedOut)?;
        if (purpose != Purpose::Read || slot.is_none())
            && self.identity.replacement(&self.path).is_some()
        {
            drop(slot);
            return Err(self.fault().unwrap_or(Error::Moved));
        }
        if slot.is_none() {
            *slot = Some(self.connect()?);
        }
        Ok(Held { slot, skips_sync: false, has_met_damage: self.has_met_damage.clone() })
    }

    async fn after_webhooks(&self, writer: &Slot) -> OwnedMutexGuard<Option<Connection>> {
        let (_first, since) = (self.turnstile.lock().await, Instant::now());
        while since.elapsed() < LONGEST_COURTESY {
            match writer.clone().try_lock_owned() {
                Ok(free) => return free,
                Err(_) => sleep(Duration::from_millis(1)).await,
            }
        }
        writer.clone().lock_owned().await
    }

    pub async fn close(&self) {
        if let Some(fault) = self.fault() {
            tracing::error!("{fault}");
        }
        for slot in self.slots.iter().rev() {
            slot.lock().await.take();
        }
    }

    fn connect(&self) -> Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        connection.busy_timeout(WAIT_FOR_LOCK)?;
        connection.execute_batch(PRAGMAS)?;
        connection.busy_timeout(Duration::ZERO)?;
        // Otherwise many a statement is planned again whenever its values change. A condition that
        // is to use a partial index must therefore be written out, not bound.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(connection)
    }
}

impl Held {
    /// A statement that meets another process's lock has done nothing, and so can be tried again.
    pub(super) async fn run(&mut self, sql: &str, values: &[Value]) -> Result<Outcome> {
        let give_up_at = Instant::now() + WAIT_FOR_LOCK;
        loop {
            match self.with(|connection| run(connection, sql, values)) {
                Err(Error::Sqlite(error)) if is_busy(&error) && Instant::now() < give_up_at => {}
                Err(Error::Sqlite(error)) if is_damage(&error) => {
                    self.has_met_damage.store(true, Ordering::Relaxed);
                    return Err(Error::Damaged);
                }
                outcome => return outcome,
            }
            sleep(TRY_LOCK_EVERY).await;
        }
    }

    /// Until it is dropped, a commit does not wait for the disk. The log is written in order, so
    /// the next commit that does wait makes this one durable too.
    pub(super) fn skip_sync(&mut self) -> Result<()> {
        self.skips_sync = true;
        self.with(|connection| connection.execute_batch("PRAGMA synchronous = NORMAL"))
    }

    pub fn with<T>(&self, act: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        Ok(act(self.slot.as_ref().expect("a held slot is connected"))?)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        // A connection that cannot be put right is closed, which rolls back too.
        self.slot.take_if(|connection| {
            let fails = |statement| connection.execute_batch(statement).is_err();
            (!connection.is_autocommit() && fails("ROLLBACK"))
                || (self.skips_sync && fails("PRAGMA synchronous = FULL"))
        });
    }
}

fn run(connection: &Connection, sql: &str, values: &[Value]) -> rusqlite::Result<Outcome> {
    let mut statement = connection.prepare_cached(sql)?;
    bind(&mut statement, values)?;
    let (mut found, mut rows) = (statement.raw_query(), Vec::<Row>::new());
    while let Some(row) = found.next()? {
        let own_names = || row.as_ref().column_names().map(str::to_owned).collect();
        let names: Arc<[String]> = rows.first().map_or_else(own_names, |first| first.names.clone());
        let cells = (0..names.len())
            .map(|at| row.get_ref(at).map(cell))
            .collect::<rusqlite::Result<_>>()?;
        rows.push(Row { names, cells });
    }
    Ok(Outcome { rows, changed: connection.changes() })
}

/// To SQLite, `$2` is a name, and is numbered by where it first appears.
fn bind(statement: &mut Statement<'_>, values: &[Value]) -> rusqlite::Result<()> {
    for place in 1..=statement.parameter_count() {
        let number =
            statement.parameter_name(place).and_then(|name| name.get(1..)?.parse::<usize>().ok());
        match number.and_then(|number| values.get(number.checked_sub(1)?)) {
            Some(Value::Text(text)) => statement.raw_bind_parameter(place, text)?,
            Some(Value::Integer(number)) => statement.raw_bind_parameter(place, number)?,
            Some(Value::Bytes(bytes)) => statement.raw_bind_parameter(place, &**bytes)?,
            None => return Err(rusqlite::Error::InvalidParameterCount(values.len(), place)),
        }
    }
    Ok(())
}

fn cell(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Integer(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned().into(),
        ValueRef::Blob(bytes) => Value::Bytes(bytes.into()),
        ValueRef::Null | ValueRef::Real(_) => Value::Text(None),
    }
}

/// Another process holds the lock.
pub fn is_busy(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}

fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// A quota, or a cap on a file's size, shows as a failure to write.
pub fn is_disk_full(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure))
}
