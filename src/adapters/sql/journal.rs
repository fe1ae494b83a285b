//! Rows of `journal`.

use chrono::DateTime;
use chrono_tz::UTC;
use sqlx::any::AnyRow;

use super::{
    columns::{Columns, to_json, unreadable},
    database::Transaction,
};
use crate::{
    domain::{
        event::EventId,
        journal::{Change, JournalEntry, Progress},
        money::Currency,
        notebook::NotebookId,
        record_json::{Defaults, RecordJson},
    },
    ports::StoreError,
};

/// A stored record names all of these itself.
const UNUSED_DEFAULTS: Defaults =
    Defaults { zone: UTC, currency: Currency::USD, now: DateTime::UNIX_EPOCH };

pub async fn append(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    event: &EventId,
    change: &Change,
    progress: Progress,
) -> Result<(), StoreError> {
    let action = match change {
        Change::Created(_) => "created",
        Change::KeptAsNote(_) => "kept_as_note",
    };
    sqlx::query("INSERT INTO journal (notebook, event_id, action, record, completes) VALUES ($1, $2, $3, $4, $5)")
        .bind(notebook.as_str())
        .bind(event.as_str())
        .bind(action)
        .bind(to_json(&RecordJson::new(change.record(), UTC))?)
        .bind(i64::from(progress == Progress::Complete))
        .execute(&mut **transaction)
        .await?;
    Ok(())
}

pub fn from_row(row: &AnyRow) -> Result<JournalEntry, StoreError> {
    let record = row.json::<RecordJson>("record")?.to_record(UNUSED_DEFAULTS);
    let record = record.map_err(|_| unreadable("record"))?;
    let change = match row.text("action")?.as_str() {
        "created" => Change::Created(record),
        "kept_as_note" => Change::KeptAsNote(record),
        _ => return Err(unreadable("action")),
    };
    let progress = if row.flag("completes")? { Progress::Complete } else { Progress::MoreToCome };
    Ok(JournalEntry { change, progress })
}
