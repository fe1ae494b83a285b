//! A message as a driver hands it to the use case.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::{
    domain::{
        chat::{event::Body, media::Batch},
        notebook::NotebookId,
        record::journal::Origin,
    },
    ports::channel::ChannelPort,
};

pub struct IncomingMessage {
    pub notebook: NotebookId,
    pub origin: Origin,
    /// By our own clock.
    pub received_at: DateTime<Utc>,
    pub body: Body,
    /// In a group, what the sender is called.
    pub speaker: Option<String>,
    pub files: Batch,
    /// The channel to download `files` from.
    pub channel: Option<Arc<dyn ChannelPort>>,
    /// Ends the model's work early. The message is still answered.
    pub cancel: CancellationToken,
    /// Notified when a model is about to be asked, and so the answer will take a while.
    pub slow: Arc<Notify>,
}

impl IncomingMessage {
    pub fn new(
        notebook: NotebookId,
        origin: Origin,
        received_at: DateTime<Utc>,
        body: Body,
    ) -> Self {
        Self {
            notebook,
            origin,
            received_at,
            body,
            speaker: None,
            files: Batch::default(),
            channel: None,
            cancel: CancellationToken::new(),
            slow: Arc::default(),
        }
    }

    /// What the sender typed. Any photo of a set may be the one with the caption.
    pub fn words(&self) -> &str {
        let captions = self.files.media.iter().map(|media| media.caption.as_str());
        let mut all = [self.body.words()].into_iter().chain(captions);
        all.find(|words| !words.is_empty()).unwrap_or_default()
    }
}
