//! Erases the words of deleted records, from every table that holds them. The row stays, empty,
//! so that Notion's copy is still put in the trash and an import does not bring it back.

use chrono::{DateTime, Utc};

use super::erasure;
use crate::{
    adapters::sql::connection::{Columns, Database, Transaction, driver, to_json},
    domain::{
        chat::{event::Body, turn::TurnRecord, turn_state::TurnState},
        notebook::NotebookId,
        record::RecordId,
    },
    ports::StoreError,
};

/// A record's `erase_at` is a time or one of these. An earlier release gave none to what it deleted.
const AT_ONCE: i64 = 0;
const UNDATED: i64 = 1;
/// Repeats the condition of the index `records_to_erase`, and leaves out [`UNDATED`].
const DUE: &str = "erase_at IS NOT NULL AND deleted <> 0 AND erase_at <= $1 AND erase_at <> 1";

/// Erases what the turn has asked for. The turn must be stored first, since it holds the words too.
pub async fn follow_turn(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    turn: &TurnRecord,
) -> Result<(), StoreError> {
    let ids = turn.state.iter().flat_map(|state| &state.erased);
    erase_now(transaction, notebook, &Vec::from_iter(ids.map(RecordId::as_str))).await
}

/// Leaves out the records that still stand.
pub async fn erase_now(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    ids: &[&str],
) -> Result<(), StoreError> {
    for id in ids {
        let mark = driver::query(format!(
            "UPDATE records SET erase_at = {AT_ONCE} WHERE notebook = $1 AND id = $2 AND deleted <> 0"
        ));
        transaction.execute(mark.bind(notebook.as_str()).bind(*id)).await?;
    }
    while has_due(&mut *transaction, DateTime::UNIX_EPOCH).await? {
        erase_some(transaction, DateTime::UNIX_EPOCH).await?;
    }
    Ok(())
}

impl Database {
    /// Says whether it erased any. Those that an earlier release deleted are kept until `later`.
    pub(super) async fn expire_deleted_records(
        &self,
        now: DateTime<Utc>,
        later: DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        let undated = format!("erase_at IS NOT NULL AND deleted <> 0 AND erase_at = {UNDATED}");
        let any = driver::query(format!("SELECT 1 FROM records WHERE {undated} LIMIT 1"));
        if any.fetch_optional(&self.readers).await?.is_some() {
            let date = driver::query(format!("UPDATE records SET erase_at = $1 WHERE {undated}"));
            self.writer.execute(date.bind(later.timestamp_millis())).await?;
        }
        let mut has_erased = false;
        while has_due(&self.readers, now).await? {
            let mut transaction = self.begin().await?;
            erase_some(&mut transaction, now).await?;
            transaction.commit().await?;
            has_erased = true;
        }
        Ok(has_erased)
    }
}

async fn has_due(on: impl Into<driver::On<'_>>, now: DateTime<Utc>) -> Result<bool, StoreError> {
    let any = driver::query(format!("SELECT 1 FROM records WHERE {DUE} LIMIT 1"));
    Ok(any.bind(now.timestamp_millis()).fetch_optional(on).await?.is_some())
}

/// A few hundred at a time, so that no webhook waits.
async fn erase_some(transaction: &mut Transaction, now: DateTime<Utc>) -> Result<(), StoreError> {
    let due = format!(
        "(SELECT seq, notebook, id, content, erase_at FROM records WHERE {DUE} ORDER BY erase_at, seq LIMIT 200) AS due"
    );
    let of_owner = format!("record_id IN (SELECT id FROM {due} WHERE notebook = 'owner')");
    let is_sqlite = matches!(transaction, Transaction::Sqlite(_));
    let field = move |column: &str, path: &str| {
        if is_sqlite {
            format!("{column} ->> '$.{path}'")
        } else {
            format!("{column}::json #>> '{{{}}}'", path.replace('.', ","))
        }
    };
    let journaled_id = field("record", "id");
    let [conflicted_id, parked_id] =
        ["conflict.record", "parked.record"].map(|it| field("news", it));
    // A turn may also quote a record in passing, as a clash or a balance. That is looked for only
    // when the owner has asked, and not for words so short that they are everywhere.
    let turns = format!(
        r#"SELECT event_id FROM turns JOIN {due} ON due.notebook = turns.notebook
           WHERE text_since IS NOT NULL AND (turns.records || listed LIKE '%"' || id || '"%'
               OR (erase_at = {AT_ONCE} AND length(content) > 3
                   AND replace(said || reply, content, '') <> said || reply))"#
    );
    let no_words = to_json(&Body::text(""))?;
    let statements = [
        format!(
            "UPDATE inbox SET body = '{no_words}', has_text = 0 WHERE state <> 'open' AND event_id IN ({turns})"
        ),
        // A held reminder that is left is also about other records, and so must still go.
        format!(
            "DELETE FROM outbox WHERE purpose = 0 AND standing > 0 AND send_key IS NULL AND event_id IN ({turns})"
        ),
    ];
    execute_all(transaction, statements, now).await?;
    blank_turns(transaction, &turns, now).await?;
    let statements = [
        format!(
            "DELETE FROM notion_news WHERE COALESCE({conflicted_id}, {parked_id}) IN (SELECT id FROM {due})"
        ),
        format!(
            "DELETE FROM journal WHERE (notebook, {journaled_id}) IN (SELECT notebook, id FROM {due})"
        ),
        format!(
            "DELETE FROM originals WHERE seq IN (SELECT original FROM attachments
                     WHERE (notebook, record_id) IN (SELECT notebook, id FROM {due}))
               AND NOT EXISTS (SELECT 1 FROM attachments JOIN records AS other
                     ON other.notebook = attachments.notebook AND other.id = record_id
                 WHERE original = originals.seq AND other.deleted = 0)"
        ),
        format!("UPDATE notion_rows SET base = NULL, attempt = NULL WHERE {of_owner}"),
        format!("UPDATE notion_former_rows SET base = NULL WHERE {of_owner}"),
        format!(
            "UPDATE records SET erase_at = NULL, deleted = 1, content = '…', body = '', tags = '[]',
                 keywords = '[]', people = NULL, list = NULL, category = NULL, standing = 0,
                 amount = CASE WHEN amount IS NOT NULL THEN 1 END
             WHERE seq IN (SELECT seq FROM {due})"
        ),
    ];
    execute_all(transaction, statements, now).await?;
    erasure::owe_scrub_of_index(transaction).await
}

/// Each statement takes `now` as `$1`.
async fn execute_all<const N: usize>(
    transaction: &mut Transaction,
    statements: [String; N],
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    for statement in statements {
        transaction.execute(driver::query(statement).bind(now.timestamp_millis())).await?;
    }
    Ok(())
}

/// `event_ids` is a query, which takes `now` as `$1`.
async fn blank_turns(
    transaction: &mut Transaction,
    event_ids: &str,
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    let turns = driver::query(format!("SELECT * FROM turns WHERE event_id IN ({event_ids})"));
    for turn in turns.bind(now.timestamp_millis()).fetch_all(&mut *transaction).await? {
        let state = turn.json::<Option<TurnState>>("state")?.unwrap_or_default().without_words();
        let reply = if state.erased.is_empty() { String::new() } else { turn.text("reply")? };
        let blank = driver::query(
            "UPDATE turns SET said = '', for_page = NULL, reply = $2, state = $3 WHERE event_id = $1",
        );
        let blank = blank.bind(turn.text("event_id")?).bind(reply).bind(to_json(&state)?);
        transaction.execute(blank).await?;
    }
    Ok(())
}
