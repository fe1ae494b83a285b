//! Looks records up. Code counts and adds; the model only reads.

use std::sync::Arc;

use chrono::Days;
use serde_json::{Value, json};

use super::arguments::Arguments;
use crate::{
    application::turn::Turn,
    domain::{
        query::{Found, RecordQuery, Total},
        record::{Record, RecordError, RecordKind, Status},
        record_json::RecordJson,
        text::shorten,
        time::{Moment, Period},
    },
    ports::{
        StoreError,
        tool::{Flow, ToolResult},
    },
};

const PAGE_SIZE: u32 = 20;
/// A page stays well inside the 32 KiB that a tool result may have.
const PAGE_BYTES: usize = 24 * 1024;
const CONTENT_UNITS: usize = 3_000;

pub async fn run(turn: Arc<Turn>, arguments: Arguments) -> Result<ToolResult, StoreError> {
    let query = match (&arguments.fault, parse(&turn, &arguments)) {
        (Some(fault), _) => return Ok(ToolResult::error(fault)),
        (None, Err(error)) => return Ok(ToolResult::error(error.to_string())),
        (None, Ok(query)) => query,
    };
    let found = turn.memory.query(&turn.notebook, &query).await?;
    turn.log().found.extend(found.records.iter().cloned());
    Ok(ToolResult::success(page(&turn, &found, query.offset).to_string(), Flow::Continue))
}

fn parse(turn: &Turn, arguments: &Arguments) -> Result<RecordQuery, RecordError> {
    let zone = turn.calendar.locale.zone;
    Ok(RecordQuery {
        text: arguments.text("text"),
        kinds: Vec::from_iter(
            arguments.text("type").as_deref().map(RecordKind::parse).transpose()?,
        ),
        status: arguments.text("status").as_deref().map(Status::parse).transpose()?,
        period: arguments.text("when").map(|when| Period::parse(&when, zone)).transpose()?,
        limit: PAGE_SIZE,
        offset: arguments.text("offset").and_then(|offset| offset.parse().ok()).unwrap_or(0),
        ..RecordQuery::default()
    })
}

fn page(turn: &Turn, found: &Found, offset: u32) -> Value {
    let zone = turn.calendar.locale.zone;
    let row = |record: &Record| {
        let mut row = RecordJson::new(record, zone);
        row.content = shorten(&row.content, CONTENT_UNITS);
        // Models get weekdays wrong, and would take an exclusive end for the last day.
        let with_weekday =
            |at: Moment| format!("{} {}", at.to_iso(zone), at.day(zone).format("%a"));
        let last = |end| match end {
            Moment::Day(after) => Moment::Day(after - Days::new(1)),
            instant => instant,
        };
        row.due = record.due.map(with_weekday);
        row.end = record.end.map(last).map(with_weekday);
        json!(row)
    };
    let mut bytes = 0;
    let fits = |row: &Value| {
        let is_first = bytes == 0;
        bytes += row.to_string().len();
        is_first || bytes <= PAGE_BYTES
    };
    let records: Vec<Value> = found.records.iter().map(row).take_while(fits).collect();
    let total = |Total { kind, sum, count }: &Total| json!({"type": kind.as_str(), "amount": sum.major_units(), "currency": sum.currency.code(), "count": count});

    let next_offset = u64::from(offset) + records.len() as u64;
    let mut page = serde_json::Map::from_iter([("count".to_owned(), found.count.into())]);
    if !found.totals.is_empty() {
        page.insert("totals".to_owned(), found.totals.iter().map(total).collect());
    }
    if next_offset < found.count {
        page.insert("next_offset".to_owned(), next_offset.into());
    }
    page.insert("records".to_owned(), records.into());
    page.into()
}
