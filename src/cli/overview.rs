//! `agenda` and `report`: what a span of days holds.

use std::io::{self, Write};

use anyhow::{Context, ensure};
use chrono::{Days, NaiveDate};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{arguments::Span, process::printable};
use crate::{
    application::{operations::Executor, present},
    domain::{
        chat::wording::CONTENT_UNITS,
        formats::report_json,
        notebook::NotebookId,
        time::{Moment, Period},
    },
    startup::Secretary,
};

const AGENDA_DAYS: Days = Days::new(7);

pub async fn agenda(
    secretary: &Secretary,
    span: Span,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let Some(executor) = open(secretary, &span, stop).await? else { return Ok(()) };
    let (calendar, zone) = (executor.calendar(), executor.calendar().locale.zone);
    let first = span.from.unwrap_or(calendar.today());
    let period = period(first, span.to, first + AGENDA_DAYS, &executor)?;
    let plans = executor.plans(period).await?;
    let mut records = plans.occurrences().peekable();
    let is_empty = records.peek().is_none();
    for record in records {
        let mut row = json!({
            "id": record.id, "type": record.kind.as_str(), "content": record.content.as_str(),
            "start": record.filed_under().to_iso(zone),
        });
        if let Some((row, end)) = row.as_object_mut().zip(record.end) {
            row.insert("end".to_owned(), end.to_iso(zone).into());
        }
        let line =
            || printable(&format!("{}  {}", record.id, calendar.describe(&record, CONTENT_UNITS)));
        writeln!(io::stdout(), "{}", if span.json { row.to_string() } else { line() })?;
    }
    for flaw in executor.calendar_flaws().await? {
        eprintln!("mishu: {}", present::imports::calendar_flaw(flaw, calendar));
    }
    if is_empty && !span.json {
        writeln!(io::stdout(), "Nothing is planned for {}.", calendar.period(period))?;
    }
    Ok(())
}

pub async fn report(
    secretary: &Secretary,
    span: Span,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let Some(executor) = open(secretary, &span, stop).await? else { return Ok(()) };
    let calendar = executor.calendar();
    let month =
        Period::month_of(span.from.or(span.to).unwrap_or(calendar.today()), calendar.locale.zone);
    let period = period(span.from.unwrap_or(month.first_day), span.to, month.until_day, &executor)?;
    let report = executor.report(period).await?;
    let output = match span.json {
        true => report_json::report(&report, calendar.today()).to_string(),
        false => printable(&present::report(&report, calendar)),
    };
    Ok(writeln!(io::stdout(), "{output}")?)
}

/// `None` if the command was stopped while Notion's rows were loading.
async fn open(
    secretary: &Secretary,
    span: &Span,
    stop: CancellationToken,
) -> anyhow::Result<Option<Executor>> {
    if stop.run_until_cancelled(secretary.load_from_notion()).await.is_none() {
        return Ok(None);
    }
    let zone = secretary.owner_locale().await?.zone;
    let now = span.now.as_deref().map(|now| Moment::parse(now, zone)).transpose()?;
    let now = now.map_or_else(|| secretary.clock.now(), |now| now.start(zone));
    Ok(Some(secretary.notebooks.open(&NotebookId::owner(), now).await?))
}

/// `last` is included, and `usual_end` is not.
fn period(
    first: NaiveDate,
    last: Option<NaiveDate>,
    usual_end: NaiveDate,
    executor: &Executor,
) -> anyhow::Result<Period> {
    let until =
        last.map_or(Some(usual_end), |last| last.succ_opt()).context("--to is out of range")?;
    ensure!(first < until, "--to is before the first day, {first}");
    Ok(Period::days(first, until, executor.calendar().locale.zone))
}
