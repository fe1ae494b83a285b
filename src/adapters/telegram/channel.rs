//! Speaks through Telegram, where a reply and a push are the same free call, and neither has a key
//! that would make it safe to repeat.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Telegram, message, update};
use crate::{
    domain::chat::{
        delivery::Quota,
        event::{Chat, ReplyToken},
        outgoing::{Outgoing, SendLimits},
    },
    ports::{
        BoxError,
        channel::{ChannelPort, DownloadError, SendError, SentIds},
    },
};

impl Telegram {
    async fn send(
        &self,
        chat: &str,
        topic: Option<i64>,
        messages: &[Outgoing],
    ) -> Result<SentIds, SendError> {
        let mut ids = SentIds::new();
        for message in messages {
            let body = message::body(number(chat), topic, message);
            ids.push(update::message_id(self.bot_id(), &self.call("sendMessage", body).await?));
        }
        Ok(ids)
    }
}

fn number(chat: &str) -> Value {
    chat.parse::<i64>().map_or_else(|_| chat.into(), Value::from)
}

#[async_trait]
impl ChannelPort for Telegram {
    /// One message a send, since a send must be all or nothing.
    fn limits(&self) -> SendLimits {
        SendLimits { text_units: message::TEXT_UNITS, bubbles: 1 }
    }

    async fn reply(&self, token: &ReplyToken, messages: &[Outgoing]) -> Result<SentIds, SendError> {
        let (chat, topic) = update::place_of(token);
        self.send(chat, topic, messages).await
    }

    async fn push(
        &self,
        chat: &Chat,
        _: Uuid,
        messages: &[Outgoing],
    ) -> Result<SentIds, SendError> {
        self.send(&chat.id, None, messages).await
    }

    fn knows_repeats(&self) -> bool {
        false
    }

    async fn push_cost(&self, _: &Chat) -> u64 {
        0
    }

    async fn quota(&self) -> Result<Quota, BoxError> {
        Ok(Quota::Unlimited)
    }

    async fn show_typing(&self, chat: &Chat) -> Result<(), SendError> {
        let action = json!({"chat_id": number(&chat.id), "action": "typing"});
        self.call("sendChatAction", action).await.map(drop)
    }

    fn typing_lasts(&self) -> Duration {
        Duration::from_secs(4)
    }

    async fn download(&self, handle: &str) -> Result<Vec<u8>, DownloadError> {
        self.file(handle).await
    }
}
