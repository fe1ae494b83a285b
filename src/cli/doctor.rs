//! `doctor`: every check, each failure with its fix, in a report that is safe to paste.

use crate::cli::tongue::tell;
use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::ensure;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{
    arguments::Doctor,
    checks::{
        Check, calendars, line, services, store,
        telegram::{self, WrongWebhook},
        within,
    },
    process::{describe, printable},
};
use crate::{
    adapters::{sql::NotionLedger, web_client},
    settings::Draft,
    startup::Secretary,
};

const RETRY_LIMIT: Duration = Duration::from_secs(90);

pub async fn run(arguments: &Doctor, stop: &CancellationToken) -> anyhow::Result<()> {
    let (draft, mut faults) = Draft::read();
    if !arguments.json {
        super::tongue::choose(&draft);
    }
    let client = web_client::build()?;
    faults.extend(draft.settings().err());
    let mut checks: Vec<Check> =
        faults.iter().map(|fault| Check::bad_setting("settings", fault)).collect();
    if checks.is_empty() {
        checks.push(Check::ok("settings", tell!("doctor.settings_ok")));
    }
    if arguments.retry {
        let retried = async {
            retry(&draft, stop).await.unwrap_or_else(|error| {
                Check::fail("retry", describe(&error), tell!("doctor.retry_fix"))
            })
        };
        checks.push(within(RETRY_LIMIT, "retry", retried).await);
    }
    let stored = async {
        let (opened, database) = store::open(&draft).await;
        if let Some(database) = database.as_ref().filter(|_| arguments.dismiss) {
            // If this fails they are still parked, which the check below then says.
            database.dismiss_parked_events().await.ok();
        }
        let (zone, contents, notion) = tokio::join!(
            store::zone(&draft, database.as_ref()),
            store::contents(&draft, database.as_ref()),
            services::notion(&draft, &client, database.as_ref()),
        );
        ([opened, zone], notion, contents)
    };
    let ((local, notion, contents), line, telegram, engines, calendars) = tokio::join!(
        stored,
        line::all(&draft, &client),
        telegram::check(&draft, &client, WrongWebhook::Report),
        services::engines(&draft, &client),
        calendars::all(&draft),
    );
    checks.extend(
        local
            .into_iter()
            .chain(line)
            .chain(telegram)
            .chain(engines)
            .chain([notion])
            .chain(calendars)
            .chain(contents),
    );
    for check in &mut checks {
        (check.name, check.detail) = (draft.redact(&check.name), draft.redact(&check.detail));
    }

    let failures = checks.iter().filter(|check| check.has_failed()).count();
    let by_hand =
        if draft.get("LINE_CHANNEL_SECRET").is_some() { line::by_hand() } else { Vec::new() };
    let report = if arguments.json {
        json!({ "ok": failures == 0, "checks": checks, "check_by_hand": by_hand }).to_string()
    } else {
        let mut lines: Vec<String> = checks.iter().map(Check::to_string).collect();
        lines.extend(by_hand.first().map(|_| format!("\n{}", tell!("doctor.by_hand"))));
        lines.extend(by_hand.iter().map(|switch| format!("  - {switch}")));
        printable(&lines.join("\n"))
    };
    let written = writeln!(io::stdout(), "{report}");
    ensure!(failures == 0, tell!("doctor.failed", failures = failures, all = checks.len()));
    Ok(written?)
}

async fn retry(draft: &Draft, stop: &CancellationToken) -> anyhow::Result<Check> {
    let secretary = Secretary::open(draft.settings()?).await?;
    let events = secretary.database.retry_parked_events().await?;
    let mut rows = 0;
    if let Some(notion) = &secretary.notion {
        rows = NotionLedger::new(secretary.database.clone()).parked().await?.len();
        if rows > 0
            && let Some(failure) = notion.sync(stop, &|_, _| {}).await?.failure
        {
            anyhow::bail!("the sync did not finish: {failure}");
        }
    }
    let detail = tell!("doctor.retried", events = events, rows = rows);
    Ok(Check::ok("retry", detail))
}
