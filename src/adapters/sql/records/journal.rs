//! Rows of `journal`.

use chrono::DateTime;
use chrono_tz::UTC;

use super::preferences::Choices;
use crate::{
    adapters::sql::connection::{
        Columns, Transaction,
        driver::{self, Row},
        to_json, unreadable,
    },
    domain::{
        chat::event::EventId,
        formats::record_json::{Defaults, RecordJson},
        ledger::money::Currency,
        notebook::NotebookId,
        record::{
            Record,
            journal::{Change, JournalEntry, Origin, Progress},
        },
    },
    ports::StoreError,
};

/// Placeholders for reading a stored record, which always has its own zone offset, currency and
/// capture time.
pub const UNUSED_DEFAULTS: Defaults =
    Defaults { zone: UTC, currency: Currency::USD, now: DateTime::UNIX_EPOCH };

pub async fn append(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    origin: &Origin,
    change: &Change,
    progress: Progress,
) -> Result<(), StoreError> {
    let (action, record, replaced) = columns(change)?;
    driver::query(
        "INSERT INTO journal (notebook, event_id, action, record, replaced, reverts, completes, author)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
    )
    .bind(notebook.as_str())
    .bind(origin.event_id.as_str())
    .bind(action)
    .bind(record)
    .bind(replaced)
    .bind(i64::from(matches!(change, Change::Undone(_))))
    .bind(i64::from(progress == Progress::Complete))
    .bind(origin.author.as_deref().unwrap_or_default())
    .execute(&mut *transaction)
    .await?;
    Ok(())
}

/// Marks as undone, and returns newest first, the author's changes in `event`, or else in the
/// latest event that has any left. An undo is not itself undone, which is what lets it go several deep.
pub async fn take_back(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    author: Option<&str>,
    event: Option<&EventId>,
) -> Result<Vec<Change>, StoreError> {
    let rows = driver::query(
        "UPDATE journal SET undone = 1
         WHERE notebook = $1 AND reverts = 0 AND undone = 0 AND author = $3 AND event_id = COALESCE($2, (
             SELECT event_id FROM journal WHERE notebook = $1 AND reverts = 0 AND undone = 0 AND author = $3
             ORDER BY seq DESC LIMIT 1))
         RETURNING *",
    );
    let rows = rows
        .bind(notebook.as_str())
        .bind(event.map(EventId::as_str))
        .bind(author.unwrap_or_default());
    let mut rows = rows.fetch_all(&mut *transaction).await?;
    rows.sort_by_key(|row| row.number::<i64>("seq").unwrap_or_default());
    rows.iter().rev().map(|row| Ok(from_row(row)?.change)).collect()
}

pub fn from_row(row: &Row) -> Result<JournalEntry, StoreError> {
    let record = |column| {
        row.json::<RecordJson>(column)?.to_record(UNUSED_DEFAULTS).map_err(|_| unreadable(column))
    };
    let choices = |column| row.json::<Choices>(column)?.parse();
    let mut change = match row.text("action")?.as_str() {
        "created" => Change::Created(record("record")?),
        "kept_as_note" => Change::KeptAsNote(record("record")?),
        "updated" => {
            Change::Updated { before: record("replaced")?.into(), after: record("record")? }
        }
        "recurred" => {
            Change::Recurred { before: record("replaced")?.into(), after: record("record")? }
        }
        "deleted" => Change::Deleted(record("record")?),
        "erased" => Change::Erased(record("record")?),
        "preferred" => {
            Change::Preferred { before: choices("replaced")?, after: choices("record")? }
        }
        _ => return Err(unreadable("action")),
    };
    if row.flag("reverts")? {
        change = Change::Undone(change.into());
    }
    let progress = if row.flag("completes")? { Progress::Complete } else { Progress::MoreToCome };
    Ok(JournalEntry { change, progress })
}

fn columns(change: &Change) -> Result<(&'static str, String, Option<String>), StoreError> {
    let json = |record: &Record| to_json(&RecordJson::new(record, UTC));
    Ok(match change {
        Change::Created(record) => ("created", json(record)?, None),
        Change::KeptAsNote(record) => ("kept_as_note", json(record)?, None),
        Change::Updated { before, after } => ("updated", json(after)?, Some(json(before)?)),
        Change::Recurred { before, after } => ("recurred", json(after)?, Some(json(before)?)),
        Change::Deleted(record) => ("deleted", json(record)?, None),
        Change::Erased(record) => ("erased", json(record)?, None),
        Change::Preferred { before, after } => {
            ("preferred", to_json(&Choices::new(*after))?, Some(to_json(&Choices::new(*before))?))
        }
        Change::Undone(change) => columns(change)?,
    })
}
