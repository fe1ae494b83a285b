//! What it takes to share one PostgreSQL, which may restart or sleep, with other instances.

use std::{sync::Arc, time::Duration};

use sqlx::{Executor, postgres::PgPoolOptions};
use tokio::sync::Notify;

/// Lets one transaction write at a time, as on SQLite, so that no two can deadlock whatever order
/// they take rows in. The key is a table's id, so that each schema has a lock of its own.
pub const TAKE_WRITE_LOCK: &str =
    "SELECT 1 FROM pg_advisory_xact_lock('lanes'::regclass::oid::bigint)";

/// A frozen or cut-off instance must not keep its locks. No transaction spans a network call, so
/// a healthy one never rests this long.
const SESSION: &str = "SET idle_in_transaction_session_timeout = '5s'";
const CLOSE_IDLE_AFTER: Duration = Duration::from_secs(60);

/// A pool that empties when idle, and tells `used` whenever it is drawn on.
pub fn quiet_pool(options: PgPoolOptions, used: &Arc<Notify>) -> PgPoolOptions {
    let (connected, reused) = (used.clone(), used.clone());
    options
        .idle_timeout(CLOSE_IDLE_AFTER)
        .after_connect(move |connection, _| {
            connected.notify_one();
            Box::pin(async { connection.execute(SESSION).await.map(drop) })
        })
        .before_acquire(move |_, _| {
            reused.notify_one();
            Box::pin(async { Ok(true) })
        })
}

/// Whether the error is about reaching the database, rather than about what it was asked.
pub fn is_outage(error: &sqlx::Error) -> bool {
    // Connection faults, shutdown and start-up, too many connections, a session that rested too
    // long, a standby after a failover, and a deadlock's victim.
    const STATES: [&str; 6] = ["08", "57P", "53300", "25P03", "25006", "40P01"];
    match error {
        sqlx::Error::Io(_) | sqlx::Error::Tls(_) | sqlx::Error::PoolTimedOut => true,
        sqlx::Error::Database(error) => {
            error.code().is_some_and(|code| STATES.iter().any(|state| code.starts_with(state)))
        }
        _ => false,
    }
}
