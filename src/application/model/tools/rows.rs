//! Records as a model is shown them.

use chrono::Days;
use chrono_tz::Tz;
use serde_json::{Map, Value, json};

use crate::{
    application::{model::phrases::phrase, operations::Executor},
    domain::{
        chat::wording::{CONTENT_UNITS, Calendar},
        formats::record_json::RecordJson,
        record::{Record, RecordId, query::RecordQuery},
        series::reminder::Schedule,
        text::{shorten, utf16_len},
        time::Moment,
    },
    ports::StoreError,
};

/// How much of a record's words a look-up shows.
pub const SHOWN_UNITS: usize = 3_000;
/// Likewise for one that is asked for alone, by its id. It still fits in a result.
pub const SHOWN_ALONE_UNITS: usize = 8_000;

/// With its content cut to `units`, which the row then says.
pub fn row(record: &Record, units: usize, zone: Tz) -> Map<String, Value> {
    // Models get weekdays wrong, and would take an exclusive end for the last day.
    let last = |end| match end {
        Moment::Day(after) => Moment::Day(after - Days::new(1)),
        instant => instant,
    };
    let row = RecordJson {
        content: shorten(record.content.as_str(), units),
        due: record.due.map(|due| with_weekday(due, zone)),
        end: record.end.map(|end| with_weekday(last(end), zone)),
        keywords: None,
        ..RecordJson::new(record, zone)
    };
    let Value::Object(mut row) = json!(row) else { return Map::new() };
    let length = utf16_len(record.content.as_str());
    if length > units {
        let values = [("shown", &*units.to_string()), ("length", &length.to_string())];
        row.insert("content_is_cut".to_owned(), phrase("content_is_cut", &values).into());
    }
    row
}

/// A record that has just been written, with the time of its next reminder.
pub fn stored(record: &Record, calendar: Calendar) -> String {
    let zone = calendar.locale.zone;
    let mut row = row(record, CONTENT_UNITS, zone);
    row.retain(|name, _| !["id", "captured_at", "content_is_cut"].contains(&name.as_str()));
    if record.kind.is_plan() {
        let next = Schedule { record, armed_at: calendar.now, zone }.first_after(calendar.now);
        let at = next.map(|alarm| with_weekday(Moment::Instant(alarm.at), zone));
        row.insert("next_reminder".to_owned(), at.into());
    }
    Value::Object(row).to_string()
}

/// Tells a model why there is no record with the id that it has `given`.
pub async fn why_missing(given: &str, executor: &Executor) -> Result<String, StoreError> {
    let named = RecordQuery::of_ids(RecordId::parse(given).ok().as_slice());
    let is_unknown = executor.deleted_in_notion(&named).await?.is_empty();
    Ok(phrase(if is_unknown { "no_such_record" } else { "id_deleted_in_notion" }, &[("id", given)]))
}

fn with_weekday(at: Moment, zone: Tz) -> String {
    format!("{} {}", at.to_iso(zone), at.day(zone).format("%a"))
}
