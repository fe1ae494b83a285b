//! The conversation as the page shows it.

use std::collections::HashSet;

use async_trait::async_trait;

use super::history;
use crate::{
    adapters::sql::connection::{
        Columns, Database, Transaction,
        driver::{self, Row},
        to_json,
    },
    domain::{
        chat::{
            event::{Body, Chat, EventId},
            outgoing::Outgoing,
            turn::TurnRecord,
        },
        notebook::NotebookId,
    },
    ports::{StoreError, page::PageStorePort},
};

#[async_trait]
impl PageStorePort for Database {
    async fn waiting(&self) -> Result<Vec<(EventId, Body)>, StoreError> {
        let open = driver::query(
            "SELECT event_id, body FROM inbox WHERE chat = $1 AND state = 'open' ORDER BY occurred_at, seq",
        );
        let rows = open.bind(Chat::page().key()).fetch_all(&self.readers).await?;
        rows.iter()
            .map(|row| Ok((EventId::new(row.text("event_id")?), row.json("body")?)))
            .collect()
    }

    async fn shown(&self, limit: u32) -> Result<Vec<(TurnRecord, Outgoing)>, StoreError> {
        let last =
            driver::query("SELECT * FROM turns WHERE notebook = $1 ORDER BY seq DESC LIMIT $2");
        let last = last.bind(NotebookId::owner().as_str().to_owned()).bind(i64::from(limit));
        let mut rows = last.fetch_all(&self.readers).await?;
        // A parked message that was tried again has two turns, of which the later counts.
        let mut seen = HashSet::new();
        rows.retain(|row| seen.insert(row.text("event_id").ok()));
        rows.iter().rev().map(shown_from_row).collect()
    }
}

/// For a turn that has just been inserted. Text that the turn already holds is not kept twice.
pub async fn keep(
    transaction: &mut Transaction,
    turn: &TurnRecord,
    bubbles: &[Outgoing],
) -> Result<(), StoreError> {
    let mut whole = Outgoing::default();
    bubbles.iter().for_each(|bubble| whole.append(bubble.clone()));
    if whole.text == turn.reply {
        whole.text.clear();
    }
    let keep = driver::query("UPDATE turns SET for_page = $2 WHERE event_id = $1");
    keep.bind(turn.event_id.as_str()).bind(to_json(&whole)?).execute(&mut *transaction).await?;
    Ok(())
}

fn shown_from_row(row: &Row) -> Result<(TurnRecord, Outgoing), StoreError> {
    let turn = history::from_row(row)?;
    let kept = row.optional("for_page", |text| serde_json::from_str::<Outgoing>(text))?;
    let mut reply = kept.unwrap_or_default();
    if reply.text.is_empty() {
        reply.text.clone_from(&turn.reply);
    }
    Ok((turn, reply))
}
