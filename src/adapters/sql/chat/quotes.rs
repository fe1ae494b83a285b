//! Which event each message of a channel belongs to.

use async_trait::async_trait;

use crate::{
    adapters::sql::connection::{Database, Transaction, driver},
    domain::{chat::event::EventId, notebook::NotebookId},
    ports::{StoreError, channel::SentIds, inbox::Admitted, quotes::QuotePort},
};

#[async_trait]
impl QuotePort for Database {
    async fn events_of(
        &self,
        notebook: &NotebookId,
        message_id: &str,
    ) -> Result<Vec<EventId>, StoreError> {
        if !is_storable(message_id) {
            return Ok(Vec::new());
        }
        let events = driver::scalar::<String>(
            "SELECT event_id FROM message_events LEFT JOIN inbox USING (event_id)
             WHERE message_events.notebook = $1 AND message_id = $2
             ORDER BY COALESCE(occurred_at, 0), seq, event_id",
        );
        let events = events.bind(notebook.as_str()).bind(message_id);
        Ok(events.fetch_all(&self.readers).await?.into_iter().map(EventId::new).collect())
    }

    async fn is_ours(&self, notebook: &NotebookId, message_id: &str) -> Result<bool, StoreError> {
        let row = driver::query(
            "SELECT event_id FROM message_events WHERE notebook = $1 AND message_id = $2 AND is_ours = 1",
        );
        let row = row.bind(notebook.as_str()).bind(message_id);
        Ok(is_storable(message_id) && row.fetch_optional(&self.readers).await?.is_some())
    }
}

pub async fn note_received(
    transaction: &mut Transaction,
    Admitted { event, notebook }: &Admitted,
) -> Result<(), StoreError> {
    if let Some(message_id) = event.body.message_id()
        && is_storable(message_id)
    {
        driver::query(
            "INSERT INTO message_events (notebook, message_id, event_id) VALUES ($1, $2, $3)
             ON CONFLICT DO NOTHING",
        )
        .bind(notebook.as_str())
        .bind(message_id)
        .bind(event.id.as_str())
        .execute(&mut *transaction)
        .await?;
    }
    Ok(())
}

/// Must run while the send's bubbles are still in the outbox.
pub async fn note_sent(
    transaction: &mut Transaction,
    send_key: &str,
    ids: &SentIds,
) -> Result<(), StoreError> {
    for (slot, message_id) in (0_i64..).zip(ids) {
        let Some(message_id) = message_id.as_deref().filter(|id| is_storable(id)) else {
            continue;
        };
        driver::query(
            "INSERT INTO message_events (notebook, message_id, event_id, is_ours)
             SELECT DISTINCT notebook, $3, event_id, 1 FROM outbox JOIN turns USING (event_id)
             WHERE send_key = $1 AND send_slot = $2
             ON CONFLICT DO NOTHING",
        )
        .bind(send_key)
        .bind(slot)
        .bind(message_id)
        .execute(&mut *transaction)
        .await?;
    }
    Ok(())
}

/// PostgreSQL refuses a NUL or a very long key, and an odd id must not cost its message.
pub fn is_storable(message_id: &str) -> bool {
    message_id.len() <= 256 && !message_id.contains('\0')
}
