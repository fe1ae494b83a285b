//! What a calendar is made from, and how the server asks for one.

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use futures_util::stream::BoxStream;

use super::{StoreError, memory::Cursor};
use crate::domain::{
    formats::{feed::FeedToken, ics::Entry},
    notebook::NotebookId,
};

#[async_trait]
pub trait CalendarPort: Send + Sync {
    async fn feed_token(&self, notebook: &NotebookId) -> Result<Option<FeedToken>, StoreError>;

    /// Returns the notebook's token, which is `fresh` only if it had none.
    async fn start_feed(
        &self,
        notebook: &NotebookId,
        fresh: &FeedToken,
    ) -> Result<FeedToken, StoreError>;

    /// False if there was no feed.
    async fn end_feed(&self, notebook: &NotebookId) -> Result<bool, StoreError>;

    async fn outline(&self, notebook: &NotebookId) -> Result<Outline, StoreError>;

    /// The next few dated tasks and events, and where to go on. An empty page is the end.
    async fn entries(
        &self,
        notebook: &NotebookId,
        after: Cursor,
    ) -> Result<(Vec<Entry>, Cursor), StoreError>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outline {
    /// Grows whenever a record is added, changed or deleted.
    pub changes: u64,
    /// The earliest start of a repeating record.
    pub first_series: Option<DateTime<Utc>>,
}

/// Implemented by the application and called by the server.
#[async_trait]
pub trait FeedPort: Send + Sync {
    /// `None` unless the token is the one in force.
    async fn open(&self, token: &FeedToken) -> Result<Option<Document>, StoreError>;
}

pub struct Document {
    /// The same for as long as the events are.
    pub edition: String,
    /// Records are read only as this is polled.
    pub pieces: BoxStream<'static, Result<String, StoreError>>,
}
