//! Looks records up. Code counts and adds; the model only reads.

use std::{collections::HashMap, sync::Arc};

use chrono::Days;
use serde_json::{Map, Value, json};

use super::{arguments::Arguments, when::is_the_clock};
use crate::{
    application::{
        notion_rows,
        phrases::phrase,
        series, totals,
        turn::{ShownTotal, Turn},
    },
    domain::{
        edit::unread,
        query::{Found, RecordQuery, Total},
        record::{Record, RecordError, RecordId, RecordKind, Status},
        record_json::RecordJson,
        search::excerpt,
        text::shorten,
        time::{self, Moment, Period, phrase::Leaning},
    },
    ports::{
        StoreError,
        tool::{Flow, ToolResult},
    },
};

const MAX_WORDINGS: usize = 20;
const MAX_IDS: usize = 500;
const MAX_TAG_TOTALS: usize = 30;
const MAX_REPEATS: usize = 20;
const CONTENT_UNITS_IN_BRIEF: usize = 60;
const BODY_UNITS: usize = 1_000;
const NEAR_MISSES: u32 = 5;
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
    let known = turn.records(&query.ids).await?;
    if let Some(id) = query.ids.iter().find(|id| known.iter().all(|record| record.id != **id)) {
        let why = notion_rows::why_missing(&turn, std::slice::from_ref(id), id.as_str()).await?;
        return Ok(ToolResult::error(why));
    }
    let mut found = turn.memory.query(&turn.notebook, &query).await?;
    let repeats = match query.period.filter(|_| query.offset == 0) {
        Some(period) => series::occurrences(&turn, &query, period).await?,
        None => Vec::new(),
    };
    let mut page = page(&turn, &found, &query).await?;
    let deleted = notion_rows::deleted(&turn, &query).await?;
    if !deleted.is_empty() {
        let brief = |record| turn.calendar.describe(record, CONTENT_UNITS_IN_BRIEF);
        let records: Vec<String> = deleted.iter().map(brief).collect();
        let note = phrase("deleted_in_notion", &[]);
        page.insert("deleted_in_notion".to_owned(), json!({"note": note, "records": records}));
    }
    let repeats: Vec<Record> = repeats
        .into_iter()
        .filter(|repeat| !found.records.contains(repeat))
        .take(MAX_REPEATS)
        .collect();
    if !repeats.is_empty() {
        let brief = |repeat: &Record| json!({"id": repeat.id, "occurs": turn.calendar.describe(repeat, CONTENT_UNITS_IN_BRIEF)});
        page.insert("also_repeating".to_owned(), repeats.iter().map(brief).collect());
        found.records.extend(repeats);
    }
    note(&turn, &query, &found, arguments.round);
    if found.records.is_empty() && query.offset == 0 {
        page.extend(
            by_words_alone(&turn, query)
                .await?
                .map(|rows| ("matches_by_words_alone".to_owned(), rows)),
        );
    }
    if turn.log().found.is_empty() && turn.is_passed_over() {
        page.insert("note".to_owned(), phrase("looks_new", &[]).into());
    }
    Ok(ToolResult::success(Value::Object(page).to_string(), Flow::Continue))
}

/// A model has to guess a record's type, status and date, and a wrong guess must not end in
/// "there is no such record".
async fn by_words_alone(turn: &Turn, query: RecordQuery) -> Result<Option<Value>, StoreError> {
    if query.text.is_none() {
        return Ok(None);
    }
    let words = RecordQuery {
        text: query.text,
        also: query.also,
        limit: NEAR_MISSES,
        ..RecordQuery::default()
    };
    let found = turn.memory.query(&turn.notebook, &words).await?;
    turn.log().found.extend(found.records.iter().cloned());
    Ok(page(turn, &found, &words).await?.remove("records").filter(|_| found.count > 0))
}

fn parse(turn: &Turn, arguments: &Arguments) -> Result<RecordQuery, RecordError> {
    let kind = arguments.text("type").as_deref().map(RecordKind::parse).transpose()?;
    let status = arguments.text("status").as_deref().map(Status::parse).transpose()?;
    // What is planned lies ahead; what was spent, written or finished lies behind.
    let is_plan = matches!(kind, None | Some(RecordKind::Task | RecordKind::Event))
        && status != Some(Status::Done);
    let context = turn.calendar.context(if is_plan { Leaning::Future } else { Leaning::Past });
    let period = |when: String| match Period::parse(&when, context.zone) {
        Ok(period) => Ok(period),
        Err(_) => time::phrase::read(&when, context)
            .map(|reading| reading.period(context.zone))
            .map_err(|cause| unread(&when, cause)),
    };
    let mut wordings =
        arguments.text("text").into_iter().chain(arguments.list("keywords").unwrap_or_default());
    let ids = arguments.list("ids").unwrap_or_default();
    Ok(RecordQuery {
        text: wordings.next(),
        also: wordings.take(MAX_WORDINGS).collect(),
        kinds: Vec::from_iter(kind),
        status,
        period: arguments
            .text("when")
            .filter(|when| !is_the_clock(when, context))
            .map(period)
            .transpose()?,
        tag: arguments.text("tag").map(|tag| tag.trim_start_matches('#').to_owned()),
        by_tag: arguments.flag("by_tag"),
        ids: ids.iter().take(MAX_IDS).map(|id| RecordId::parse(id)).collect::<Result<_, _>>()?,
        limit: PAGE_SIZE,
        offset: arguments.text("offset").and_then(|offset| offset.parse().ok()).unwrap_or(0),
        ..RecordQuery::default()
    })
}

/// Remembers what was found, and words its totals for the reply. A later round's total for the
/// same period, or for chosen records, is a better try at the same question and replaces the first.
fn note(turn: &Turn, query: &RecordQuery, found: &Found, round: u32) {
    let mut log = turn.log();
    log.found.extend(found.records.iter().cloned());
    log.listed = found.records.iter().map(|record| record.id.clone()).collect();
    log.listed.dedup();
    if is_about_money(found) {
        let text = totals::describe(query, found, turn.calendar);
        let is_replaced = |earlier: &ShownTotal| {
            earlier.round < round && (earlier.period == query.period || !query.ids.is_empty())
        };
        log.totals.retain(|earlier| !is_replaced(earlier) && earlier.text != text);
        log.totals.push(ShownTotal { round, period: query.period, text });
    }
}

fn is_about_money(found: &Found) -> bool {
    !found.totals.is_empty() && found.records.iter().all(|record| record.kind.moves_money())
}

async fn page(
    turn: &Turn,
    found: &Found,
    query: &RecordQuery,
) -> Result<Map<String, Value>, StoreError> {
    let mut bodies = HashMap::new();
    for record in &found.records {
        let row = turn.memory.notion_row(&turn.notebook, &record.id).await?;
        let text = row.and_then(|row| excerpt(&row.body, query, BODY_UNITS));
        bodies.extend(text.map(|text| (&record.id, text)));
    }
    let zone = turn.calendar.locale.zone;
    let row = |record: &Record| {
        let mut row = RecordJson::new(record, zone);
        row.keywords = None;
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
        let mut row = json!(row);
        if let Some((fields, text)) = row.as_object_mut().zip(bodies.get(&record.id)) {
            fields.insert("page_text".to_owned(), text.as_str().into());
        }
        row
    };
    let mut bytes = 0;
    let fits = |row: &Value| {
        let is_first = bytes == 0;
        bytes += row.to_string().len();
        is_first || bytes <= PAGE_BYTES
    };
    let records: Vec<Value> = found.records.iter().map(row).take_while(fits).collect();
    let total = |Total { kind, sum, count }: &Total| json!({"type": kind.as_str(), "amount": sum.major_units(), "currency": sum.currency.code(), "count": count});

    let next_offset = u64::from(query.offset) + records.len() as u64;
    let mut page = Map::from_iter([("count".to_owned(), found.count.into())]);
    if !found.totals.is_empty() {
        page.insert("totals".to_owned(), found.totals.iter().map(total).collect());
    }
    if is_about_money(found) {
        page.insert("note".to_owned(), phrase("totals_shown", &[]).into());
    }
    if !found.tag_totals.is_empty() {
        let of_tag =
            |(tag, sum): &(Option<String>, Total)| json!({"tag": tag, "total": total(sum)});
        page.insert(
            "by_tag".to_owned(),
            found.tag_totals.iter().take(MAX_TAG_TOTALS).map(of_tag).collect(),
        );
    }
    if next_offset < found.count {
        page.insert("next_offset".to_owned(), next_offset.into());
    }
    page.insert("records".to_owned(), records.into());
    Ok(page)
}
