//! A record as the cells of a row.

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{captured_cell, cell::tag_options, date_cell, fingerprint, joined, repeat_cell};
use crate::{
    adapters::notion::{
        api::rich_text,
        schema::{DoneAs, Field, Table, TableHints, vocabulary::DETAILS},
    },
    domain::{
        formats::record_json::RecordJson,
        ledger::money::Money,
        record::{Record, Status},
        text::{fold, shorten},
    },
};

const MAX_TITLE_UNITS: usize = 200;
/// What the content and the exact values may take of a request's 500 KB.
const MAX_TEXT_BYTES: usize = 450_000;

/// The `properties` of a request that creates or updates the record's row.
pub fn properties(record: &Record, table: &Table, zone: Tz) -> Value {
    let content = record.content.as_str();
    let title = shorten(content.lines().next().unwrap_or(content), MAX_TITLE_UNITS);
    let option = |field, word| json!({"name": table.option_for(field, word)});
    let tag = |tag: String| {
        let known = table.tag_options.iter().find(|known| fold(known) == fold(&tag));
        json!({"name": known.unwrap_or(&tag)})
    };
    let cell = |field| match field {
        Field::Title => rich_text(&title),
        Field::FullText => rich_text(full_text(content, &title, table)),
        Field::Kind => option(field, record.kind.as_str()),
        Field::Status => match table.done_as() {
            DoneAs::Select => json!(record.status.map(|status| option(field, status.as_str()))),
            DoneAs::Status => option(field, record.status.unwrap_or(Status::Open).as_str()),
            DoneAs::Checkbox => json!(record.status == Some(Status::Done)),
        },
        Field::Date => json!(date_cell(record, zone).map(|date| date.to_json(zone))),
        Field::Amount => json!(record.money.map(Money::major_units)),
        Field::Currency => json!(record.money.map(|money| option(field, money.currency.code()))),
        Field::Category => json!(record.category.as_ref().map(|it| option(field, it.as_str()))),
        Field::Tags => tag_options(&record.tags).into_iter().map(tag).collect(),
        Field::Repeat => rich_text(&repeat_cell::write(record)),
        Field::Captured => captured_cell(record.captured_at, zone).to_json(zone),
        Field::Key => rich_text(record.id.as_str()),
        Field::Exact => rich_text(&Exact::text(record, &title, table, zone)),
    };
    let columns = table.columns.iter();
    columns
        .map(|(&field, id)| (id.clone(), json!({table.column_type(field): cell(field)})))
        .collect()
}

/// A column of the user's own does not repeat the title, where the two can be joined again.
fn full_text<'a>(content: &'a str, title: &str, table: &Table) -> &'a str {
    if title == content {
        return "";
    }
    let rest = content.split_once('\n').map(|(_, rest)| rest);
    let is_theirs = DETAILS.has(&table.column_name(Field::FullText));
    rest.filter(|rest| is_theirs && joined(title, rest) == content).unwrap_or(content)
}

/// The JSON in the `mishu data` column: values that Notion would round, clean or has no column for,
/// and the table's hints. A value counts only while its visible cell still agrees with it.
#[derive(Serialize, Deserialize)]
pub struct Exact {
    pub record: RecordJson,
    /// The fingerprint of a title that the text column repeats as its first line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(flatten)]
    pub table: TableHints,
}

impl Exact {
    fn text(record: &Record, title: &str, table: &Table, zone: Tz) -> String {
        let content = record.content.as_str();
        let is_repeated =
            content.lines().next() == Some(title) && full_text(content, title, table) == content;
        let title = is_repeated.then(|| fingerprint(title));
        let room = MAX_TEXT_BYTES.saturating_sub(bytes_sent(content));
        let record =
            RecordJson { id: None, content: String::new(), ..RecordJson::new(record, zone) };
        let mut exact = Self { record, title, table: table.known() };
        // Only the longest text with dozens of very long tags is too much, and the text comes first.
        if bytes_sent(&json!(exact).to_string()) > room {
            exact.record.keywords = None;
        }
        if bytes_sent(&json!(exact).to_string()) > room {
            exact.record.tags = None;
        }
        json!(exact).to_string()
    }
}

fn bytes_sent(text: &str) -> usize {
    json!(text).to_string().len()
}
