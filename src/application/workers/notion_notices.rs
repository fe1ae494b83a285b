//! Sends Notion's notices to the owner, once. They are not stored in the chat history, so "that
//! one" and "2 done" go on meaning what they did.

use std::sync::Arc;

use crate::{
    application::operations::Notebooks,
    domain::{
        chat::{
            delivery::Purpose,
            event::Chat,
            news::{News, digest},
            outgoing::Outgoing,
        },
        notebook::NotebookId,
    },
    ports::{
        StoreError,
        clock::ClockPort,
        news::{NewsPort, Post, Which},
    },
};

pub struct NotionNotices {
    pub news: Arc<dyn NewsPort>,
    pub notebooks: Notebooks,
    pub clock: Arc<dyn ClockPort>,
}

impl NotionNotices {
    pub async fn has(&self, which: Which) -> Result<bool, StoreError> {
        Ok(!self.news.untold(which).await?.is_empty())
    }

    /// Queues what is urgent, to be pushed if the quota has room.
    pub async fn alert(&self, chat: &Chat) -> Result<(), StoreError> {
        self.hand_over(Which::Urgent, Some((chat, Purpose::Alert))).await.map(drop)
    }

    /// Queues everything, to go with the reply that is about to be queued.
    pub async fn go_with_reply(&self, chat: &Chat) -> Result<(), StoreError> {
        self.hand_over(Which::All, Some((chat, Purpose::News))).await.map(drop)
    }

    /// For a caller that shows the text itself.
    pub async fn take(&self) -> Result<Option<String>, StoreError> {
        self.hand_over(Which::All, None).await
    }

    async fn hand_over(
        &self,
        which: Which,
        address: Option<(&Chat, Purpose)>,
    ) -> Result<Option<String>, StoreError> {
        let (numbers, news): (Vec<i64>, Vec<News>) =
            self.news.untold(which).await?.into_iter().unzip();
        if news.is_empty() {
            return Ok(None);
        }
        let at = self.clock.now();
        let calendar = self.notebooks.calendar(&NotebookId::owner(), at).await?;
        let text = digest(&news, calendar.locale.language);
        let post = address.map(|(chat, purpose)| Post {
            chat,
            message: Outgoing::text(&text),
            purpose,
            at,
        });
        match self.news.strike_off(&numbers, post).await {
            Err(StoreError::ClaimLost) => Ok(None),
            outcome => outcome.map(|()| Some(text)),
        }
    }
}
