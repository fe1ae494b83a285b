//! Rows of `reminders`, which follow the records, and of `reminders_sent`.

use crate::domain::chat::group::Mention;
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use chrono_tz::{Tz, UTC};

use crate::{
    adapters::sql::{
        chat::{history, page},
        connection::{
            Columns, Database, Transaction,
            driver::{self, Row},
            ensure_matched,
        },
        queues::{inbox, outbox},
        records,
    },
    domain::{
        chat::event::EventId,
        notebook::NotebookId,
        record::{Record, RecordId, journal::Change},
        series::reminder::{Alarm, may_remind, reminds_alike},
        time::Moment,
    },
    ports::{
        StoreError,
        inbox::Admitted,
        reminders::{Advance, ReminderPort, Unprompted, Watch},
    },
};

/// What the morning brief has in place of a record's id.
const BRIEF: &str = "";

#[async_trait]
impl ReminderPort for Database {
    async fn earliest(&self) -> Result<Option<(NotebookId, DateTime<Utc>)>, StoreError> {
        let row = driver::query("SELECT notebook, next_at FROM reminders ORDER BY next_at LIMIT 1");
        let row = row.fetch_optional(&self.readers).await?;
        row.map(|row| Ok((NotebookId::new(row.text("notebook")?), row.instant("next_at")?)))
            .transpose()
    }

    async fn watches(
        &self,
        notebook: &NotebookId,
        until: DateTime<Utc>,
        limit: u32,
    ) -> Result<Vec<Watch>, StoreError> {
        // The `||` keeps SQLite on the index by time.
        let rows = driver::query(
            "SELECT records.*, record_id, revision, armed_at, through FROM reminders
             LEFT JOIN records ON records.notebook = reminders.notebook AND id = record_id
             WHERE reminders.notebook || '' = $1 AND next_at <= $2 ORDER BY next_at LIMIT $3",
        );
        let rows =
            rows.bind(notebook.as_str()).bind(until.timestamp_millis()).bind(i64::from(limit));
        rows.fetch_all(&self.readers).await?.iter().map(watch_from_row).collect()
    }

    async fn was_sent(
        &self,
        notebook: &NotebookId,
        watch: &Watch,
        alarm: &Alarm,
    ) -> Result<bool, StoreError> {
        let row = driver::query(
            "SELECT slot FROM reminders_sent WHERE notebook = $1 AND record_id = $2 AND slot = $3",
        );
        let row = row.bind(notebook.as_str()).bind(key(watch)).bind(&alarm.slot);
        Ok(row.fetch_optional(&self.readers).await?.is_some())
    }

    async fn advance(
        &self,
        notebook: &NotebookId,
        zone: Tz,
        advances: &[Advance],
        messages: &[Unprompted],
        prompts: &[Admitted],
    ) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        for advance in advances {
            move_on(&mut transaction, notebook, zone, advance).await?;
        }
        for prompt in prompts {
            inbox::insert(&mut transaction, prompt, Utc::now()).await?;
        }
        for Unprompted { turn, purpose, chat, bubbles } in messages {
            history::insert(&mut transaction, notebook, turn).await?;
            page::keep(&mut transaction, turn, bubbles).await?;
            if let Some(chat) = chat {
                outbox::queue(&mut transaction, chat, &turn.event_id, bubbles, *purpose, turn.at)
                    .await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    async fn members(&self, group: &NotebookId) -> Result<Vec<Mention>, StoreError> {
        let members =
            driver::query("SELECT id, name FROM members WHERE notebook = $1 ORDER BY name");
        let rows = members.bind(group.as_str()).fetch_all(&self.readers).await?;
        rows.iter()
            .map(|row| Ok(Mention { id: row.text("id")?, name: row.text("name")? }))
            .collect()
    }

    async fn notebooks(&self) -> Result<Vec<NotebookId>, StoreError> {
        let ids = driver::scalar::<String>("SELECT DISTINCT notebook FROM reminders");
        Ok(ids.fetch_all(&self.readers).await?.into_iter().map(NotebookId::new).collect())
    }

    async fn rezone(&self, notebook: &NotebookId, zone: Tz) -> Result<(), StoreError> {
        let stale = driver::query(
            "UPDATE reminders SET next_at = 0, revision = revision + 1
             WHERE notebook = $1 AND zone <> $2 AND next_at <> 0",
        );
        stale.bind(notebook.as_str()).bind(zone.name()).execute(&self.writer).await?;
        Ok(())
    }

    async fn occurrence(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        record: &RecordId,
    ) -> Result<Option<Moment>, StoreError> {
        let row = driver::query(
            "SELECT occurrence FROM reminders_sent WHERE event_id = $1 AND notebook = $2 AND record_id = $3",
        );
        let row = row.bind(event.as_str()).bind(notebook.as_str()).bind(record.as_str());
        let Some(row) = row.fetch_optional(&self.readers).await? else { return Ok(None) };
        row.optional("occurrence", |text| Moment::parse(text, UTC))
    }
}

/// Keeps the watches in step with a change that is made at `now`.
pub async fn follow(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    change: &Change,
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    let Some((before, after)) = change.preferences() else {
        let (before, after) = change.records();
        return follow_record(transaction, notebook, before, after, now).await;
    };
    if before.zone != after.zone {
        let all = driver::query(
            "UPDATE reminders SET next_at = 0, revision = revision + 1 WHERE notebook = $1",
        );
        all.bind(notebook.as_str()).execute(&mut *transaction).await?;
    }
    if before.brief != after.brief {
        arm(transaction, notebook, BRIEF, now).await?;
    }
    Ok(())
}

/// `None` is a record that does not exist.
pub async fn follow_record(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    before: Option<&Record>,
    after: Option<&Record>,
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    if let Some(before) =
        before.filter(|before| after.is_none_or(|after| !reminds_alike(before, after)))
    {
        withdraw(transaction, notebook, before.id.as_str()).await?;
    }
    let (statement, record) = match (before, after) {
        // The times are unchanged. The new revision rejects a reminder that is being made from the
        // old words.
        (Some(before), Some(after)) if reminds_alike(before, after) => (
            "UPDATE reminders SET revision = revision + 1 WHERE notebook = $1 AND record_id = $2",
            after,
        ),
        (_, Some(after)) if may_remind(after, now) => {
            return arm(transaction, notebook, after.id.as_str(), now).await;
        }
        (Some(before), _) => {
            ("DELETE FROM reminders WHERE notebook = $1 AND record_id = $2", before)
        }
        (None, _) => return Ok(()),
    };
    driver::query(statement)
        .bind(notebook.as_str())
        .bind(record.id.as_str())
        .execute(&mut *transaction)
        .await?;
    Ok(())
}

/// Outdates the record's earlier reminders, and takes those that are still held out of the outbox
/// unless they are also about another record.
async fn withdraw(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    key: &str,
) -> Result<(), StoreError> {
    let events = driver::scalar::<String>(
        "UPDATE reminders_sent SET outdated = 1 WHERE notebook = $1 AND record_id = $2 AND outdated = 0
         RETURNING event_id",
    );
    for event in events.bind(notebook.as_str()).bind(key).fetch_all(&mut *transaction).await? {
        let held = driver::query(
            "DELETE FROM outbox WHERE event_id = $1 AND send_key IS NULL
               AND NOT EXISTS (SELECT 1 FROM reminders_sent WHERE event_id = $1 AND outdated = 0)",
        );
        held.bind(event).execute(&mut *transaction).await?;
    }
    Ok(())
}

async fn arm(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    key: &str,
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    // A random revision cannot be that of an earlier watch of the same record, deleted since.
    driver::query(
        "INSERT INTO reminders (notebook, record_id, armed_at, through, revision) VALUES ($1, $2, $3, $3, $4)
         ON CONFLICT (notebook, record_id) DO UPDATE SET armed_at = $3, through = $3, revision = $4, next_at = 0",
    )
    .bind(notebook.as_str())
    .bind(key)
    .bind(now.timestamp_millis())
    .bind(i64::from(rand::random::<u32>()))
    .execute(&mut *transaction)
    .await?;
    Ok(())
}

async fn move_on(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    zone: Tz,
    Advance { watch, next_at, sent }: &Advance,
) -> Result<(), StoreError> {
    let on_watch =
        |statement: &'static str| driver::query(statement).bind(notebook.as_str()).bind(key(watch));
    let step = match next_at {
        Some(next_at) => on_watch(
            "UPDATE reminders SET revision = revision + 1, through = $4, next_at = $5, zone = $6
             WHERE notebook = $1 AND record_id = $2 AND revision = $3",
        )
        .bind(watch.revision)
        .bind(watch.through.timestamp_millis())
        // At least 1, since 0 stands for "not yet computed".
        .bind(next_at.timestamp_millis().max(1))
        .bind(zone.name()),
        None => on_watch(
            "DELETE FROM reminders WHERE notebook = $1 AND record_id = $2 AND revision = $3",
        )
        .bind(watch.revision),
    };
    ensure_matched(step.execute(&mut *transaction).await?)?;
    if let Some((alarm, event)) = sent {
        withdraw(transaction, notebook, key(watch)).await?;
        on_watch(
            "INSERT INTO reminders_sent (notebook, record_id, slot, occurrence, event_id)
             VALUES ($1, $2, $3, $4, $5)",
        )
        .bind(&alarm.slot)
        .bind(alarm.occurrence.map(|occurrence| occurrence.to_iso(UTC)))
        .bind(event.as_str())
        .execute(&mut *transaction)
        .await?;
    }
    Ok(())
}

fn key(watch: &Watch) -> &str {
    watch.record.as_ref().map_or(BRIEF, |record| record.id.as_str())
}

fn watch_from_row(row: &Row) -> Result<Watch, StoreError> {
    Ok(Watch {
        record: (row.text("record_id")? != BRIEF).then(|| records::from_row(row)).transpose()?,
        revision: row.number("revision")?,
        armed_at: row.instant("armed_at")?,
        through: row.instant("through")?,
    })
}
