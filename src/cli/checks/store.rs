//! The store, and what can be told from it: the zone, the owner, parked work and waking.

use crate::cli::tongue::tell;
use chrono::{TimeDelta, Utc};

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
const WORKERS: &str = "workers";
/// Longer than any turn may take.
const OVERDUE: TimeDelta = TimeDelta::minutes(5);
const WAKE: &str = "wake";

pub async fn open(draft: &Draft) -> (Check, Option<Database>) {
    let location = match draft.database() {
        Ok(location) => location,
        Err(error) => return (Check::bad_setting(STORE, &error), None),
    };
    let (place, fix) = match &location {
        DatabaseLocation::Sqlite(path) => {
            (tell!("check_store.sqlite", path = path.display()), tell!("check_store.sqlite_fix"))
        }
        DatabaseLocation::Postgres(_) => {
            ("PostgreSQL".to_owned(), tell!("check_store.postgres_fix"))
        }
    };
    let is_new = matches!(&location, DatabaseLocation::Sqlite(path) if !path.exists());
    let open = async {
        let database = Database::open(&location).await?;
        anyhow::ensure!(database.is_sound().await, tell!("check_store.damaged", place = place));
        database.try_writing().await?;
        anyhow::Ok(database)
    };
    match tokio::time::timeout(LIMIT, open).await {
        Ok(Ok(database)) if is_new => {
            let fix = tell!("check_store.new_fix");
            (Check::warn(STORE, tell!("check_store.new", place = place), fix), Some(database))
        }
        Ok(Ok(database)) if location.is_pooled() => {
            let detail = tell!("check_store.pooled");
            let fix = tell!("check_store.pooled_fix");
            (Check::warn(STORE, detail, fix), Some(database))
        }
        Ok(Ok(database)) => (Check::ok(STORE, place), Some(database)),
        Ok(Err(error)) => (Check::fail(STORE, describe(&error), fix), None),
        Err(_) => (Check::fail(STORE, tell!("check_store.late", place = place), fix), None),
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
        let detail = tell!("check_store.zone", zone = zone, time = time);
        Ok(match (chosen.zone, defaults.configured.zone) {
            (Some(_), _) => Check::ok(ZONE, tell!("check_store.zone_chosen", detail = detail)),
            (None, Some(_)) => Check::ok(ZONE, detail),
            (None, None) => Check::warn(
                ZONE,
                tell!("check_store.zone_assumed", detail = detail),
                tell!("check_store.zone_fix"),
            ),
        })
    };
    reading(ZONE, look).await
}

/// The checks that cannot do without the store.
pub async fn contents(draft: &Draft, store: Option<&Database>) -> Vec<Check> {
    let Some(store) = store else {
        return [PARKED, WAKE]
            .map(|name| Check::skip(name, tell!("check_store.needs_store")))
            .into();
    };
    let mut checks = vec![reading(PARKED, parked(draft, store)).await];
    checks.push(reading(WORKERS, workers(store)).await);
    let Ok(settings) = draft.settings() else {
        checks.push(Check::skip(WAKE, tell!("check_store.needs_settings")));
        return checks;
    };
    checks.push(reading(WAKE, wake(&settings, store)).await);
    if settings.line.is_some() {
        checks.push(reading(OWNER, owner(&settings, store)).await);
    }
    checks
}

async fn reading(name: &str, check: impl Future<Output = Result<Check, StoreError>>) -> Check {
    let failed = |error| Check::fail(name, error, tell!("check_store.fix"));
    within(LIMIT, name, async { check.await.unwrap_or_else(failed) }).await
}

async fn owner(settings: &Settings, store: &Database) -> Result<Check, StoreError> {
    Ok(if settings.names_owner(ChannelName::Line) {
        Check::ok(OWNER, tell!("check_line.named"))
    } else if store.paired_owner(ChannelName::Line).await?.is_some() {
        Check::ok(OWNER, tell!("check_line.paired"))
    } else {
        Check::warn(OWNER, tell!("check_line.unpaired"), tell!("check_line.unpaired_fix"))
    })
}

async fn workers(store: &Database) -> Result<Check, StoreError> {
    let waited = store.waiting_since().await?.map(|since| Utc::now() - since);
    Ok(match waited.filter(|waited| *waited > OVERDUE) {
        Some(waited) => {
            let detail = tell!("check_store.overdue", minutes = waited.num_minutes());
            Check::warn(WORKERS, detail, tell!("check_store.overdue_fix"))
        }
        None => Check::ok(WORKERS, tell!("check_store.none_overdue")),
    })
}

async fn parked(draft: &Draft, store: &Database) -> Result<Check, StoreError> {
    let events = store.parked_events().await?;
    let rows = match draft.notion() {
        Ok(Some(_)) => NotionLedger::new(store.clone()).parked().await?,
        _ => Vec::new(),
    };
    if events.is_empty() && rows.is_empty() {
        return Ok(Check::ok(PARKED, tell!("check_store.none_parked")));
    }
    let mut lines = vec![tell!("check_store.parked", events = events.len(), rows = rows.len())];
    lines.extend(events.iter().take(10).map(|at| tell!("check_store.parked_message", at = at)));
    lines.extend(
        rows.iter()
            .take(10)
            .map(|(record, why)| tell!("check_store.parked_row", why = why, id = record.id)),
    );
    let fix = tell!("check_store.parked_fix");
    Ok(Check::fail(PARKED, lines.join("\n"), fix))
}

async fn wake(settings: &Settings, store: &Database) -> Result<Check, StoreError> {
    let add_waker = tell!("check_store.waker_fix");
    Ok(match wake_outlook(settings, store, Utc::now()).await? {
        Outlook::CallBooked(at) => Check::ok(WAKE, tell!("check_store.booked", at = at)),
        Outlook::Beating => Check::ok(WAKE, tell!("check_store.beating")),
        Outlook::HeartbeatMissing => {
            Check::fail(WAKE, tell!("check_store.no_beat"), tell!("check_store.no_beat_fix"))
        }
        Outlook::QstashUntried => {
            Check::warn(WAKE, tell!("check_store.untried"), tell!("check_store.untried_fix"))
        }
        Outlook::StoppedWithoutWaker => Check::fail(WAKE, tell!("check_store.stopped"), add_waker),
        Outlook::KeptAwake => Check::warn(WAKE, tell!("check_store.kept_awake"), add_waker),
        Outlook::NeverSleeps => Check::ok(WAKE, tell!("check_store.never_sleeps")),
    })
}
