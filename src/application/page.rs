//! The page's chat. Its messages go through the inbox like any other, so they are answered in
//! order, once, and after a crash. The page reads the answers from the history.

use std::sync::Arc;

use async_trait::async_trait;

use super::{operations::Notebooks, wakers::Wakers};
use crate::{
    domain::{
        chat::{
            event::{Body, Chat, EventId, InboundEvent},
            media::{File, Format, Media, SentAs},
        },
        notebook::NotebookId,
    },
    ports::{
        StoreError,
        clock::ClockPort,
        inbox::{Admitted, InboxPort},
        page::{Conversation, PageChatPort, PageStorePort},
    },
};

const TURNS_SHOWN: u32 = 50;

pub struct PageChat {
    pub inbox: Arc<dyn InboxPort>,
    pub store: Arc<dyn PageStorePort>,
    pub notebooks: Notebooks,
    pub clock: Arc<dyn ClockPort>,
    pub wakers: Arc<Wakers>,
}

#[async_trait]
impl PageChatPort for PageChat {
    async fn send(&self, id: EventId, body: Body) -> Result<(), StoreError> {
        let now = self.clock.now();
        let event = InboundEvent {
            id,
            chat: Chat::page(),
            member: None,
            occurred_at: now,
            reply_token: None,
            body,
        };
        self.inbox.add(&[Admitted { event, notebook: NotebookId::owner() }], now).await?;
        self.wakers.inbox.notify_one();
        Ok(())
    }

    async fn send_file(
        &self,
        id: EventId,
        name: String,
        bytes: Vec<u8>,
    ) -> Result<bool, StoreError> {
        let media = Media {
            message_id: id.to_string(),
            sent_as: SentAs::File,
            handle: None,
            name: Some(name),
            size: None,
            caption: String::new(),
            set: None,
        };
        let file = File { format: Format::of(&media, &bytes), bytes: bytes.into() };
        let is_kept =
            self.notebooks.originals.keep(&NotebookId::owner(), &id, id.as_str(), &file).await?;
        if is_kept {
            self.send(id, Body::Media(media)).await?;
        }
        Ok(is_kept)
    }

    /// Reads in the order in which work flows, so that none slips between two reads.
    async fn conversation(&self) -> Result<Conversation, StoreError> {
        let notebooks = &self.notebooks;
        let mut waiting = self.store.waiting().await?;
        let next_reminder = notebooks.reminders.earliest().await?.map(|(_, at)| at);
        let turns = self.store.shown(TURNS_SHOWN).await?;
        waiting.retain(|(id, _)| turns.iter().all(|(turn, _)| turn.event_id != *id));
        let chosen = notebooks.memory.preferences(&NotebookId::owner()).await?;
        let zone = notebooks.defaults.resolve(chosen, "", None).zone;
        Ok(Conversation { turns, waiting, next_reminder, now: self.clock.now(), zone })
    }
}
