//! Learns what other processes have written: commands beside the server, and other instances.

use std::{collections::BTreeSet, time::Duration};

use secrecy::ExposeSecret;
use sqlx::{Executor, postgres::PgListener};
use strum::IntoEnumIterator;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use super::{
    database::{Database, DatabaseLocation},
    driver::{Pool, Purpose, Sqlite},
};

const SQLITE_LOOK_EVERY: Duration = Duration::from_secs(1);
/// Seconds between the tries to listen again, which together outlast a restart.
const PAUSES: &[u64] = &[1, 1, 2, 4, 8, 15, 30];
/// A connection that ends sooner than this met a restart that was not yet over.
const SETTLED_AFTER: Duration = Duration::from_secs(2);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Notifications are gathered for this long, so that a flood of them wakes the workers only a few
/// times.
const GATHER: Duration = Duration::from_millis(100);

/// Where there may be work. PostgreSQL's triggers send these names.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter, strum::EnumString,
)]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    Inbox,
    Outbox,
    Reminders,
    Records,
}

type Wake<'a> = &'a (dyn Fn(Topic) + Sync);

impl Database {
    /// Calls `wake` soon after a write, this process's own included, and for every topic whenever
    /// a write may have been missed.
    pub async fn watch(&self, wake: Wake<'_>, stop: &CancellationToken) {
        match (&self.writer, &self.location) {
            (Pool::Sqlite(file, _), _) => drop(stop.run_until_cancelled(poll(file, wake)).await),
            (_, DatabaseLocation::Postgres(url)) => {
                stop.run_until_cancelled(self.keep_listening(url.expose_secret(), wake)).await;
            }
            (_, DatabaseLocation::Sqlite(_)) => {}
        }
    }

    /// Listens, and reconnects after a loss. A serverless database that suspends looks just like
    /// one that restarts, and connecting wakes it. So if a reconnection brings no notification and
    /// is lost again, the next waits until something else uses the database.
    async fn keep_listening(&self, url: &str, wake: Wake<'_>) {
        let (mut pauses, mut was_unprompted) = (PAUSES.iter(), false);
        loop {
            if let Ok(Ok(listener)) = timeout(CONNECT_TIMEOUT, subscribe(url)).await {
                tracing::info!("listening for what other processes write");
                Topic::iter().for_each(wake);
                let since = Instant::now();
                if relay(listener, wake).await || !was_unprompted {
                    pauses = PAUSES.iter();
                } else if since.elapsed() > SETTLED_AFTER {
                    pauses = [].iter();
                }
                tracing::info!("the database has closed the listening connection");
                // Forgets uses from before the loss, which do not show that the database is awake
                // now.
                timeout(Duration::ZERO, self.used.notified()).await.ok();
            }
            sleep(GATHER).await;
            let pause = pauses.next().map_or(Duration::MAX, |pause| Duration::from_secs(*pause));
            was_unprompted = timeout(pause, self.used.notified()).await.is_err();
        }
    }
}

/// `data_version` counts other processes' commits, and `total_changes` our own rows.
async fn poll(file: &Sqlite, wake: Wake<'_>) {
    let mut seen = None;
    loop {
        let version = file.hold(Purpose::Write).await.and_then(|held| {
            held.with(|own| {
                Ok((
                    own.query_one("PRAGMA data_version", [], |row| row.get::<_, i64>(0))?,
                    own.total_changes(),
                ))
            })
        });
        let version = version.ok();
        if version.is_none() || version != seen {
            Topic::iter().for_each(wake);
        }
        seen = version;
        sleep(SQLITE_LOOK_EVERY).await;
    }
}

async fn subscribe(url: &str) -> sqlx::Result<PgListener> {
    let mut listener = PgListener::connect(url).await?;
    listener.eager_reconnect(false);
    // Routers forget a silent connection. TCP's own probes prevent that, and are no queries.
    listener.execute("SET tcp_keepalives_idle = 60").await?;
    let channel = sqlx::query_scalar("SELECT 'mishu_' || md5(current_schema())");
    let channel: String = channel.fetch_one(&mut listener).await?;
    listener.listen(&channel).await?;
    Ok(listener)
}

/// Passes notifications on until the connection is lost, and says whether there were any.
async fn relay(mut listener: PgListener, wake: Wake<'_>) -> bool {
    let mut had_news = false;
    while let Ok(Some(first)) = listener.try_recv().await {
        had_news = true;
        let mut topics = BTreeSet::from_iter(first.payload().parse::<Topic>());
        let (until, mut is_lost) = (Instant::now() + GATHER, false);
        while !is_lost && let Ok(next) = timeout_at(until, listener.try_recv()).await {
            match next {
                Ok(Some(news)) => topics.extend(news.payload().parse::<Topic>()),
                _ => is_lost = true,
            }
        }
        topics.into_iter().for_each(wake);
        if is_lost {
            break;
        }
    }
    had_news
}
