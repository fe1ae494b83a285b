//! Turns in the database.

use std::time::Duration;

use async_trait::async_trait;

use crate::{
    adapters::sql::connection::{
        Columns, Database, Transaction,
        driver::{self, Row},
        to_json,
    },
    domain::{
        chat::{
            event::EventId,
            turn::{Tokens, TurnRecord, Usage},
        },
        notebook::NotebookId,
        text::without_nul,
        time::Period,
    },
    ports::{StoreError, history::HistoryPort},
};

const QUARTER_HOUR_MILLIS: i64 = 15 * 60 * 1_000;

#[async_trait]
impl HistoryPort for Database {
    async fn append(&self, notebook: &NotebookId, turn: &TurnRecord) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        insert(&mut transaction, notebook, turn).await?;
        super::deleted_records::follow_turn(&mut transaction, notebook, turn).await?;
        transaction.commit().await?;
        self.scrub_unsent().await
    }

    async fn tokens_spent(&self, period: Period) -> Result<u64, StoreError> {
        driver::query("SELECT CAST(COALESCE(SUM(tokens), 0) AS BIGINT) AS spent FROM token_use WHERE since >= $1 AND since < $2")
            .bind(period.from.timestamp_millis())
            .bind(period.until.timestamp_millis())
            .fetch_one(&self.readers)
            .await?
            .number("spent")
    }

    async fn of_event(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Option<TurnRecord>, StoreError> {
        let turn = driver::query("SELECT * FROM turns WHERE event_id = $1 AND notebook = $2");
        let turn = turn.bind(event.as_str()).bind(notebook.as_str());
        turn.fetch_optional(&self.readers).await?.as_ref().map(from_row).transpose()
    }

    async fn recent(
        &self,
        notebook: &NotebookId,
        limit: u32,
    ) -> Result<Vec<TurnRecord>, StoreError> {
        let rows =
            driver::query("SELECT * FROM turns WHERE notebook = $1
               AND event_id NOT IN (SELECT event_id FROM outbox WHERE purpose <> 0 AND send_key IS NULL)
             ORDER BY seq DESC LIMIT $2")
                .bind(notebook.as_str())
                .bind(i64::from(limit))
                .fetch_all(&self.readers)
                .await?;
        rows.iter().rev().map(from_row).collect()
    }
}

pub async fn insert(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    turn: &TurnRecord,
) -> Result<(), StoreError> {
    // Providers report the token counts, and an absurd one must neither fail the turn nor a sum.
    let capped = |count: u128| i64::from(u32::try_from(count).unwrap_or(u32::MAX));
    let Usage { rounds, retries, tokens } = turn.usage;
    driver::query(
        "INSERT INTO turns (notebook, event_id, said_at, said, reply, language, exit_reason, rounds,
                            retries, input_tokens, cached_tokens, output_tokens, duration_ms, tools,
                            records, listed, answered_at, text_since, author, state)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)",
    )
    .bind(notebook.as_str())
    .bind(turn.event_id.as_str())
    .bind(turn.at.timestamp_millis())
    .bind(without_nul(&turn.text))
    .bind(without_nul(&turn.reply))
    .bind(turn.language.tag())
    .bind(turn.exit.as_str())
    .bind(i64::from(rounds))
    .bind(i64::from(retries))
    .bind(capped(tokens.input.into()))
    .bind(capped(tokens.cached.into()))
    .bind(capped(tokens.output.into()))
    .bind(capped(turn.duration.as_millis()))
    .bind(to_json(&turn.tools)?)
    .bind(to_json(&turn.records)?).bind(to_json(&turn.listed)?).bind(turn.answered_at.timestamp_millis())
    .bind(chrono::Utc::now().timestamp_millis())
    .bind(turn.author.as_deref().unwrap_or_default())
    .bind(to_json(&turn.state)?)
    .execute(&mut *transaction).await?;

    let spent = capped([tokens.input, tokens.cached, tokens.output].map(u128::from).iter().sum());
    if spent > 0 {
        let at = turn.at.timestamp_millis();
        driver::query(
            "INSERT INTO token_use (since, tokens) VALUES ($1, $2)
             ON CONFLICT (since) DO UPDATE SET tokens = token_use.tokens + excluded.tokens",
        )
        .bind(at - at.rem_euclid(QUARTER_HOUR_MILLIS))
        .bind(spent)
        .execute(&mut *transaction)
        .await?;
    }
    Ok(())
}

pub fn from_row(row: &Row) -> Result<TurnRecord, StoreError> {
    let tokens = Tokens {
        input: row.number("input_tokens")?,
        cached: row.number("cached_tokens")?,
        output: row.number("output_tokens")?,
    };
    Ok(TurnRecord {
        event_id: EventId::new(row.text("event_id")?),
        at: row.instant("said_at")?,
        author: Some(row.text("author")?).filter(|author| !author.is_empty()),
        text: row.text("said")?,
        reply: row.text("reply")?,
        language: row.parsed("language", str::parse)?,
        exit: row.parsed("exit_reason", str::parse)?,
        usage: Usage { rounds: row.number("rounds")?, retries: row.number("retries")?, tokens },
        duration: Duration::from_millis(row.number("duration_ms")?),
        tools: row.json("tools")?,
        records: row.json("records")?,
        listed: row.json("listed")?,
        state: row.json("state")?,
        answered_at: row.instant("answered_at")?,
    })
}
