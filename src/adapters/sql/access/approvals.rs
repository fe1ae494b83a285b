//! Rows of `approvals` and `acted`.

use async_trait::async_trait;

use crate::{
    adapters::sql::{
        connection::{Columns, Database, driver, to_json},
        queues::inbox,
    },
    domain::{chat::event::EventId, notebook::NotebookId, record::journal::Origin},
    ports::{
        StoreError,
        approvals::{ApprovalPort, Request},
    },
};

#[async_trait]
impl ApprovalPort for Database {
    async fn hold(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        request: &Request,
    ) -> Result<(), StoreError> {
        driver::query(
            "INSERT INTO approvals (event_id, notebook, actions, asked_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (event_id) DO UPDATE SET actions = $3, asked_at = $4",
        )
        .bind(event.as_str())
        .bind(notebook.as_str())
        .bind(to_json(&request.actions)?)
        .bind(request.asked_at.timestamp_millis())
        .execute(&self.writer)
        .await?;
        Ok(())
    }

    async fn take(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Option<Request>, StoreError> {
        let mut transaction = self.begin().await?;
        let take = driver::query(
            "DELETE FROM approvals WHERE event_id = $1 AND notebook = $2 RETURNING *",
        );
        let row = take
            .bind(event.as_str())
            .bind(notebook.as_str())
            .fetch_optional(&mut transaction)
            .await?;
        transaction.commit().await?;
        row.map(|row| {
            Ok(Request { actions: row.json("actions")?, asked_at: row.instant("asked_at")? })
        })
        .transpose()
    }

    async fn begin_acting(&self, origin: &Origin) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        if let Some(claim) = &origin.claim {
            inbox::hold_claim(&mut transaction, claim).await?;
        }
        let mark = driver::query("INSERT INTO acted (event_id) VALUES ($1) ON CONFLICT DO NOTHING");
        mark.bind(origin.event_id.as_str()).execute(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    async fn has_acted(&self, event: &EventId) -> Result<bool, StoreError> {
        let mark =
            driver::query("SELECT event_id FROM acted WHERE event_id = $1").bind(event.as_str());
        Ok(mark.fetch_optional(&self.readers).await?.is_some())
    }
}
