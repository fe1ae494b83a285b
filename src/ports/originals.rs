//! The files that records were made from.

use async_trait::async_trait;

use super::StoreError;
use crate::domain::{
    chat::{event::EventId, media::File},
    notebook::NotebookId,
    record::RecordId,
};

/// Every call can be repeated, as they are when an event is taken up again.
#[async_trait]
pub trait OriginalsPort: Send + Sync {
    /// Keeps a message's file for the turn of `event`. False if the disk has no room to spare.
    async fn keep(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        message_id: &str,
        file: &File,
    ) -> Result<bool, StoreError>;

    /// The first file that was kept for the turn of `event`.
    async fn of_event(
        &self,
        notebook: &NotebookId,
        event: &EventId,
    ) -> Result<Option<File>, StoreError>;

    /// Gives the turn's files to its records: one each, in order, if they are as many, and
    /// otherwise all to every record.
    async fn attach(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        records: &[RecordId],
    ) -> Result<(), StoreError>;
}
