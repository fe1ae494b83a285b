//! Erases chat text that is old or has been unsent. Event ids stay, to turn redeliveries away.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::Value;

use super::deleted_records;
use crate::{
    adapters::sql::connection::{Database, Transaction, driver, to_json},
    domain::{chat::event::Body, notebook::NotebookId},
    ports::StoreError,
};

/// Of chat text, and of a deleted record.
pub const TEXT_LIFE: TimeDelta = TimeDelta::days(30);
const LOG_TRIES: u32 = 60;
const BETWEEN_LOG_TRIES: Duration = Duration::from_millis(50);

const ANY_EXPIRED: &str = "SELECT 1 WHERE EXISTS (SELECT 1 FROM turns WHERE text_since < $1)
    OR EXISTS (SELECT 1 FROM inbox WHERE has_text = 1 AND received_at < $1 AND state <> 'open')
    OR EXISTS (SELECT 1 FROM outbox WHERE queued_at BETWEEN 1 AND $1 AND send_key IS NULL)
    OR EXISTS (SELECT 1 FROM approvals WHERE asked_at < $1)";
/// A few rows at a time, so that no webhook waits.
const EXPIRE: [&str; 4] = [
    "DELETE FROM approvals WHERE asked_at < $1",
    "UPDATE turns SET said = '', reply = '', state = 'null', for_page = NULL, text_since = NULL
     WHERE seq IN (SELECT seq FROM turns WHERE text_since < $1 LIMIT 500)",
    r#"UPDATE inbox SET has_text = 0, state = 'done',
         member = NULL,
         body = CASE WHEN body LIKE '{"kind":"text"%' OR body LIKE '{"kind":"media"%' OR body LIKE '{"kind":"edited"%'
                       OR body LIKE '{"kind":"location"%' OR body LIKE '{"kind":"scheduled"%' THEN '{"kind":"text","text":""}' ELSE body END
     WHERE seq IN (SELECT seq FROM inbox WHERE has_text = 1 AND received_at < $1 AND state <> 'open' LIMIT 500)"#,
    "DELETE FROM outbox WHERE queued_at BETWEEN 1 AND $1 AND send_key IS NULL",
];

impl Database {
    pub async fn expire_text(&self, now: DateTime<Utc>) -> Result<(), StoreError> {
        let texts = (now - TEXT_LIFE).timestamp_millis();
        let mut has_erased = false;
        while driver::query(ANY_EXPIRED).bind(texts).fetch_optional(&self.readers).await?.is_some()
        {
            let mut transaction = self.begin().await?;
            for statement in EXPIRE {
                driver::query(statement).bind(texts).execute(&mut transaction).await?;
            }
            transaction.commit().await?;
            has_erased = true;
        }
        has_erased |= self.expire_deleted_records(now, now + TEXT_LIFE).await?;
        if has_erased && self.is_sqlite() {
            self.empty_log().await?;
        }
        self.scrub_unsent().await
    }

    /// SQLite's log keeps old pages, so unsent text is gone only once it has been emptied. A row's
    /// `scrubbed` is 0 until then, 2 meanwhile, and 1 afterwards.
    pub async fn scrub_unsent(&self) -> Result<(), StoreError> {
        let owed = driver::query("SELECT 1 FROM unsent WHERE scrubbed <> 1 LIMIT 1");
        if !self.is_sqlite() || owed.fetch_optional(&self.readers).await?.is_none() {
            return Ok(());
        }
        self.writer.execute("UPDATE unsent SET scrubbed = 2 WHERE scrubbed = 0").await?;
        let has_erased_record =
            driver::query("SELECT 1 FROM unsent WHERE scrubbed = 2 AND message_id = ''");
        if has_erased_record.fetch_optional(&self.readers).await?.is_some() {
            // The search index keeps a deleted row's terms until its pieces are merged.
            self.writer
                .execute("INSERT INTO record_terms (record_terms) VALUES ('optimize')")
                .await?;
        }
        let mark = driver::query("UPDATE unsent SET scrubbed = $1 WHERE scrubbed = 2");
        mark.bind(i64::from(self.empty_log().await?)).execute(&self.writer).await?;
        Ok(())
    }

    /// Gives up if a reader stays in the way. Writers get their turn meanwhile.
    async fn empty_log(&self) -> Result<bool, StoreError> {
        for _ in 0..LOG_TRIES {
            let is_busy = driver::scalar::<i64>("PRAGMA wal_checkpoint(TRUNCATE)");
            if is_busy.fetch_one(&self.writer).await? == 0 {
                return Ok(true);
            }
            tokio::time::sleep(BETWEEN_LOG_TRIES).await;
        }
        Ok(false)
    }
}

/// Has [`Database::scrub_unsent`] merge the search index as well, through a row for no message.
pub(super) async fn owe_scrub_of_index(transaction: &mut Transaction) -> Result<(), StoreError> {
    let owe = "INSERT INTO unsent (notebook, message_id) VALUES ('', '')
               ON CONFLICT (notebook, message_id) DO UPDATE SET scrubbed = 0";
    transaction.execute(owe).await?;
    Ok(())
}

/// Erases a message that has been unsent. It runs both when an event is stored and when it is
/// finished, so a message and its unsend may come in any order. A message that is still waiting is
/// dropped; one that is being handled is erased when it finishes.
pub async fn follow_unsend(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    body: &Body,
) -> Result<(), StoreError> {
    let (statement, message_id) = match (body, body.message_id()) {
        (Body::Unsent { message_id }, _) => (
            "INSERT INTO unsent (notebook, message_id) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            message_id.as_str(),
        ),
        (_, Some(message_id)) if super::quotes::is_storable(message_id) => {
            ("UPDATE unsent SET scrubbed = 0 WHERE notebook = $1 AND message_id = $2", message_id)
        }
        _ => return Ok(()),
    };
    let query =
        |statement: &'static str| driver::query(statement).bind(notebook.as_str()).bind(message_id);
    if query(statement).execute(&mut *transaction).await?.rows_affected() == 0 {
        return Ok(());
    }
    let inbox = query(
        "UPDATE inbox SET body = $3, has_text = 0, state = 'done' WHERE (state <> 'open' OR attempts = 0)
           AND event_id IN (SELECT event_id FROM message_events WHERE notebook = $1 AND message_id = $2)",
    );
    inbox.bind(to_json(&Body::text(""))?).execute(&mut *transaction).await?;
    let turns = query(
        "UPDATE turns SET said = '', reply = '', state = 'null', for_page = NULL, text_since = NULL
         WHERE event_id IN (SELECT event_id FROM message_events WHERE notebook = $1 AND message_id = $2)",
    );
    turns.execute(&mut *transaction).await?;
    let held = query(
        "DELETE FROM outbox WHERE standing > 0 AND send_key IS NULL
           AND event_id IN (SELECT event_id FROM message_events WHERE notebook = $1 AND message_id = $2)",
    );
    held.execute(&mut *transaction).await?;
    let file = query("DELETE FROM originals WHERE notebook = $1 AND message_id = $2");
    file.execute(&mut *transaction).await?;
    let filed = driver::scalar::<String>(
        "SELECT record FROM journal WHERE action <> 'preferred'
           AND event_id IN (SELECT event_id FROM message_events WHERE notebook = $1 AND message_id = $2)",
    );
    let filed = filed.bind(notebook.as_str()).bind(message_id).fetch_all(&mut *transaction).await?;
    let records: Vec<Value> = filed.iter().filter_map(|it| serde_json::from_str(it).ok()).collect();
    let ids = Vec::from_iter(records.iter().filter_map(|record| record.get("id")?.as_str()));
    deleted_records::erase_now(transaction, notebook, &ids).await
}
