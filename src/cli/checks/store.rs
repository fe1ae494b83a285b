//! The store, and what can be told from it: the zone, the owner, parked work and waking.

use chrono::Utc;

use super::{Check, LIMIT, within};
use crate::{
    adapters::sql::{Database, DatabaseLocation, NotionLedger, SqlMemory},
    cli::process::describe,
    domain::{
        chat::event::ChannelName,
        notebook::{NotebookId, Preferences},
        sleep::outlook::Outlook,
    },
    ports::{StoreError, access::AccessPort, memory::MemoryPort},
    settings::{Draft, Settings},
    startup::wake_outlook,
};

const STORE: &str = "store";
const ZONE: &str = "time_zone";
const OWNER: &str = "line_owner";
const PARKED: &str = "parked";
const WAKE: &str = "wake";

pub async fn open(draft: &Draft) -> (Check, Option<Database>) {
    let location = match draft.database() {
        Ok(location) => location,
        Err(error) => return (Check::bad_setting(STORE, &error), None),
    };
    let (place, fix) = match &location {
        DatabaseLocation::Sqlite(path) => (
            format!("SQLite at {}", path.display()),
            "Point MISHU_DATABASE_URL at a file that this user can write, on a disk with room. \
             If the file is damaged, put a backup in its place",
        ),
        DatabaseLocation::Postgres(_) => (
            "PostgreSQL".to_owned(),
            "See that PostgreSQL is up, and check the host, user and password in MISHU_DATABASE_URL",
        ),
    };
    let is_new = matches!(&location, DatabaseLocation::Sqlite(path) if !path.exists());
    let open = async {
        let database = Database::open(&location).await?;
        database.try_writing().await?;
        anyhow::Ok(database)
    };
    match tokio::time::timeout(LIMIT, open).await {
        Ok(Ok(database)) if is_new => {
            let fix = "If you expected records here, check MISHU_DATABASE_URL";
            (Check::warn(STORE, format!("{place}, created just now"), fix), Some(database))
        }
        Ok(Ok(database)) => (Check::ok(STORE, place), Some(database)),
        Ok(Err(error)) => (Check::fail(STORE, describe(&error), fix), None),
        Err(_) => (Check::fail(STORE, format!("{place} did not answer in time"), fix), None),
    }
}

pub async fn zone(draft: &Draft, store: Option<&Database>) -> Check {
    let defaults = match draft.locale() {
        Ok(defaults) => defaults,
        Err(error) => return Check::bad_setting(ZONE, &error),
    };
    let look = async {
        let chosen = match store.cloned().map(SqlMemory::new) {
            Some(memory) => memory.preferences(&NotebookId::owner()).await?,
            None => Preferences::default(),
        };
        let zone = defaults.resolve(chosen, "", None).zone;
        let time = Utc::now().with_timezone(&zone).format("%H:%M");
        let detail = format!("{zone}, where it is {time}");
        Ok(match (chosen.zone, defaults.configured.zone) {
            (Some(_), _) => Check::ok(ZONE, format!("{detail}, as chosen in the chat")),
            (None, Some(_)) => Check::ok(ZONE, detail),
            (None, None) => Check::warn(
                ZONE,
                format!("{detail}, is only this machine's zone"),
                "Set MISHU_TIMEZONE to your own, such as Asia/Taipei",
            ),
        })
    };
    reading(ZONE, look).await
}

/// The checks that cannot do without the store.
pub async fn contents(draft: &Draft, store: Option<&Database>) -> Vec<Check> {
    let Some(store) = store else {
        return [PARKED, WAKE].map(|name| Check::skip(name, "it needs the store")).into();
    };
    let mut checks = vec![reading(PARKED, parked(draft, store)).await];
    let Ok(settings) = draft.settings() else {
        checks.push(Check::skip(WAKE, "it needs valid settings"));
        return checks;
    };
    checks.push(reading(WAKE, wake(&settings, store)).await);
    if settings.line.is_some() {
        checks.push(reading(OWNER, owner(&settings, store)).await);
    }
    checks
}

async fn reading(name: &str, check: impl Future<Output = Result<Check, StoreError>>) -> Check {
    let failed = |error| Check::fail(name, error, "Check the store in MISHU_DATABASE_URL");
    within(LIMIT, name, async { check.await.unwrap_or_else(failed) }).await
}

async fn owner(settings: &Settings, store: &Database) -> Result<Check, StoreError> {
    Ok(if settings.names_owner(ChannelName::Line) {
        Check::ok(OWNER, "named in MISHU_LINE__OWNER")
    } else if store.paired_owner(ChannelName::Line).await?.is_some() {
        Check::ok(OWNER, "paired")
    } else {
        Check::warn(OWNER, "nobody is paired", "Send the bot the code that `mishu pair` prints")
    })
}

async fn parked(draft: &Draft, store: &Database) -> Result<Check, StoreError> {
    let events = store.parked_events().await?;
    let rows = match draft.notion() {
        Ok(Some(_)) => NotionLedger::new(store.clone()).parked().await?,
        _ => Vec::new(),
    };
    if events.is_empty() && rows.is_empty() {
        return Ok(Check::ok(PARKED, "nothing is set aside"));
    }
    let mut lines = vec![format!("messages: {}; Notion rows: {}", events.len(), rows.len())];
    lines.extend(events.iter().take(10).map(|at| format!("the message sent at {at}")));
    lines.extend(rows.iter().take(10).map(|(record, why)| format!("record {}: {why}", record.id)));
    let fix = "Mend the cause, then run `mishu doctor --retry`. If you have sent the messages again, \
               run `mishu doctor --dismiss` instead";
    Ok(Check::fail(PARKED, lines.join("\n"), fix))
}

async fn wake(settings: &Settings, store: &Database) -> Result<Check, StoreError> {
    let add_waker = "Set QSTASH_TOKEN, or have something call POST /tick and set \
                     MISHU_WAKE__HEARTBEAT_SECONDS; see docs/sleep.md";
    Ok(match wake_outlook(settings, store, Utc::now()).await? {
        Outlook::CallBooked(at) => Check::ok(WAKE, format!("QStash has confirmed a call for {at}")),
        Outlook::Beating => Check::ok(WAKE, "the heartbeat is arriving"),
        Outlook::HeartbeatMissing => Check::fail(
            WAKE,
            "MISHU_WAKE__HEARTBEAT_SECONDS is set, but no heartbeat has come for two periods",
            "Have your scheduler call POST /tick with the token that `mishu token` prints",
        ),
        Outlook::QstashUntried => Check::warn(
            WAKE,
            "QStash is set up, but no call is booked, so its token is untried",
            "Set a reminder for tomorrow while the server runs, and check again",
        ),
        Outlook::StoppedWithoutWaker => {
            Check::fail(WAKE, "Cloud Run stops the server, and nothing wakes it", add_waker)
        }
        Outlook::KeptAwake => Check::warn(
            WAKE,
            "nothing can wake the server, so it stays up while a reminder waits",
            add_waker,
        ),
        Outlook::NeverSleeps => {
            Check::ok(WAKE, "the server never sleeps by itself, so reminders fire while it runs")
        }
    })
}
