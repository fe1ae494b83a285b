//! Records, and what is kept in step with them: the journal, search terms, reminders, imports and
//! calendar feeds. This file reads and writes the `records` table itself.

mod calendar;
mod calendar_copies;
pub mod categories;
mod imports;
mod journal;
mod memory;
mod preferences;
mod query;
pub mod reminders;
pub mod terms;

use chrono::{NaiveDate, NaiveTime, Utc};
use chrono_tz::UTC;

pub use self::{imports::Import, journal::UNUSED_DEFAULTS, memory::SqlMemory};
use crate::{
    adapters::sql::chat::erasure::TEXT_LIFE,
    adapters::sql::connection::{
        Columns, Database, Transaction,
        driver::{self, Row},
        to_json, unreadable,
    },
    domain::{
        formats::record_json::RecordJson,
        ledger::{
            category::Category,
            money::{Currency, Money},
        },
        notebook::NotebookId,
        record::{Content, Record, RecordId, RecordKind, Status, list::ListName, tags::Tags},
        series::reminder::Alerts,
        time::{Moment, Repeat, rfc3339},
    },
    ports::StoreError,
};

/// Adds the record and returns its `seq`, unless the notebook has, or has had, its id.
pub async fn insert(
    database: &Database,
    transaction: &mut Transaction,
    notebook: &NotebookId,
    record: &Record,
) -> Result<Option<i64>, StoreError> {
    let statement = "INSERT INTO records (notebook, id, kind, content, status, due, due_end, repeat_rule,
                             amount, currency, tags, captured_at, whole_day, filed_at, filed_until, keywords,
                             remind, snoozed_until, category, people, refund_of, exceptions, list,
                             done_at, standing)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18,
                $19, $20, $21, $22, $23, $24, $25)
         ON CONFLICT (notebook, id) DO NOTHING RETURNING seq, body";
    store(database, transaction, statement, notebook, record).await
}

/// Takes a record from one state to another, where `None` is deleted. False if it was not in the
/// first state, and the transaction must then be dropped.
pub async fn replace(
    database: &Database,
    transaction: &mut Transaction,
    notebook: &NotebookId,
    before: Option<&Record>,
    after: Option<&Record>,
) -> Result<bool, StoreError> {
    let Some(record) = after.or(before) else { return Ok(true) };
    // Writing first locks the row, so nothing can change it between the check and the commit.
    let row = driver::query(
        "UPDATE records SET version = version + 1 WHERE notebook = $1 AND id = $2 RETURNING *",
    );
    let row = row.bind(notebook.as_str()).bind(record.id.as_str());
    let Some(row) = row.fetch_optional(&mut *transaction).await? else { return Ok(false) };
    let mut stored = Some(from_row(&row)?).filter(|_| matches!(row.flag("deleted"), Ok(false)));
    // A category may have been filled in since, outside the journal.
    let filled_in = (stored.as_mut())
        .filter(|_| before.is_some_and(|before| before.category.is_none()))
        .and_then(|stored| stored.category.take());
    // So may the time at which it was finished.
    let done_at = (stored.as_mut())
        .filter(|_| before.is_some_and(|before| before.done_at.is_none()))
        .and_then(|stored| stored.done_at.take())
        .filter(|_| record.status == Some(Status::Done));
    let record = &Record {
        category: record.category.clone().or(filled_in),
        done_at: record.done_at.or(done_at),
        ..record.clone()
    };
    // The journal keeps records as JSON, so that is the form in which they must agree.
    let json = |record: &Record| RecordJson::new(record, UTC);
    if stored.as_ref().map(json) != before.map(json) {
        return Ok(false);
    }

    if after.is_some() {
        let statement = "UPDATE records SET deleted = 0, erase_at = NULL, kind = $3, content = $4, status = $5, due = $6,
                 due_end = $7, repeat_rule = $8, amount = $9, currency = $10, tags = $11, captured_at = $12,
                 whole_day = $13, filed_at = $14, filed_until = $15, keywords = $16, remind = $17,
                 snoozed_until = $18, category = $19, people = $20, refund_of = $21, exceptions = $22,
                 list = $23, done_at = $24, standing = $25
             WHERE notebook = $1 AND id = $2 RETURNING seq, body";
        store(database, transaction, statement, notebook, record).await?;
    } else {
        let seq: i64 = row.number("seq")?;
        driver::query("UPDATE records SET deleted = 1, erase_at = $2 WHERE seq = $1")
            .bind(seq)
            .bind((Utc::now() + TEXT_LIFE).timestamp_millis())
            .execute(&mut *transaction)
            .await?;
        terms::remove(database, transaction, seq).await?;
    }
    Ok(true)
}

/// Runs a statement that takes every column, and indexes the row that it returns.
async fn store(
    database: &Database,
    transaction: &mut Transaction,
    statement: &'static str,
    notebook: &NotebookId,
    record: &Record,
) -> Result<Option<i64>, StoreError> {
    let millis = |moment| match moment {
        Moment::Day(day) => day_millis(day),
        Moment::Instant(instant) => instant.timestamp_millis(),
    };
    // Money counts in one month only, however long the stay that it paid for.
    let filed_until = record.end.filter(|_| !record.kind.moves_money()).map(millis);
    let amount = record.money.map(|money| i64::try_from(money.minor_units)).transpose();
    let stored = driver::query_as::<(i64, String)>(statement)
        .bind(notebook.as_str())
        .bind(record.id.as_str())
        .bind(record.kind.as_str())
        .bind(record.content.as_str())
        .bind(record.status.map(Status::as_str))
        .bind(record.due.map(|due| due.to_iso(UTC)))
        .bind(record.end.map(|end| end.to_iso(UTC)))
        .bind(record.repeat.as_ref().map(Repeat::as_str))
        .bind(amount.map_err(|_| unreadable("amount"))?)
        .bind(record.money.map(|money| money.currency.code()))
        .bind(to_json(record.tags.as_slice())?)
        .bind(record.captured_at.timestamp_millis())
        .bind(i64::from(matches!(record.due, Some(Moment::Day(_)))))
        .bind(millis(record.filed_under()))
        .bind(filed_until)
        .bind(to_json(record.keywords.as_slice())?)
        .bind(record.remind.as_ref().map(Alerts::to_string))
        .bind(record.snoozed_until.map(|until| rfc3339(until, UTC)))
        .bind(record.category.as_ref().map(Category::as_str))
        .bind((!record.people.is_empty()).then(|| to_json(&record.people)).transpose()?)
        .bind(record.refund_of.as_ref().map(RecordId::as_str))
        .bind((!record.exceptions.is_empty()).then(|| to_json(&record.exceptions)).transpose()?)
        .bind(record.list.as_ref().map(ListName::as_str))
        .bind(record.done_at.map(|at| at.timestamp_millis()))
        .bind(i64::from(record.is_standing))
        .fetch_optional(&mut *transaction)
        .await?;

    let Some((seq, body)) = stored else { return Ok(None) };
    terms::index(database, transaction, seq, record, &body).await?;
    Ok(Some(seq))
}

/// The recurring entries, budgets, rules and standing facts, newest first.
async fn setup(
    on: impl Into<driver::On<'_>>,
    notebook: &NotebookId,
) -> Result<Vec<Record>, StoreError> {
    let rows = driver::query(format!(
        // The `+ 0` keeps SQLite from walking every record in the order of writing.
        "SELECT * FROM (
             SELECT * FROM records WHERE notebook = $1 AND {} AND deleted = 0
             UNION ALL SELECT * FROM records WHERE notebook = $1 AND standing = 1 AND deleted = 0
         ) AS setup ORDER BY captured_at + 0 DESC, seq DESC",
        query::OF_SETUP
    ));
    rows.bind(notebook.as_str()).fetch_all(on).await?.iter().map(from_row).collect()
}

pub fn from_row(row: &Row) -> Result<Record, StoreError> {
    let moment = |column| row.optional(column, |text| Moment::parse(text, UTC));
    let tags =
        |column| Tags::parse(row.json::<Vec<String>>(column)?).map_err(|_| unreadable(column));
    let money = match row.optional("currency", Currency::parse)? {
        Some(currency) => Some(Money { minor_units: row.number("amount")?, currency }),
        None => None,
    };
    Ok(Record {
        id: row.parsed("id", RecordId::parse)?,
        kind: row.parsed("kind", RecordKind::parse)?,
        content: row.parsed("content", Content::parse)?,
        status: row.optional("status", Status::parse)?,
        due: moment("due")?,
        end: moment("due_end")?,
        repeat: row.optional("repeat_rule", Repeat::parse)?,
        exceptions: row
            .optional("exceptions", |json| serde_json::from_str(json))?
            .unwrap_or_default(),
        remind: row.optional("remind", Alerts::parse)?,
        list: row.optional("list", |name| ListName::parse(name).ok_or(()))?,
        snoozed_until: moment("snoozed_until")?.map(|until| until.start(UTC)),
        money,
        category: category(row)?,
        people: row.optional("people", |json| serde_json::from_str(json))?.unwrap_or_default(),
        refund_of: row.optional("refund_of", RecordId::parse)?,
        tags: tags("tags")?,
        keywords: tags("keywords")?,
        is_standing: row.flag("standing")?,
        captured_at: row.instant("captured_at")?,
        done_at: row.optional_instant("done_at")?,
    })
}

pub fn category(row: &Row) -> Result<Option<Category>, StoreError> {
    row.optional("category", |name| Category::parse(name).ok_or(()))
}

/// The `filed_at` of a whole day.
pub fn day_millis(day: NaiveDate) -> i64 {
    day.and_time(NaiveTime::MIN).and_utc().timestamp_millis()
}
