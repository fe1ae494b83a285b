//! The files that records were made from.

use async_trait::async_trait;

use super::StoreError;
use crate::domain::{
    chat::{event::EventId, media::File},
    notebook::NotebookId,
    record::RecordId,
};

/// Both calls can be repeated, as they are when an event is taken up again.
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

    /// Gives the turn's files to its records: one each, in order, if they are as many, and
    /// otherwise all to every record.
    async fn attach(
        &self,
        notebook: &NotebookId,
        event: &EventId,
        records: &[RecordId],
    ) -> Result<(), StoreError>;
}
