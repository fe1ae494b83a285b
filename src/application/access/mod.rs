//! Decides who gets in. A stranger's words go no further than this module.

mod groups;
mod strangers;

use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};

use tokio::runtime::Handle;
use tokio_util::task::TaskTracker;

use self::strangers::Strangers;
use super::wakers::Wakers;
use crate::{
    domain::{
        chat::{
            event::{Body, ChannelName, Chat, InboundEvent},
            outgoing::Outgoing,
            pairing::PairingCode,
            wording::say,
        },
        notebook::NotebookId,
        text::language::Language,
    },
    ports::{
        StoreError,
        access::{AccessPort, Allowance},
        channel::Channels,
        clock::ClockPort,
        inbox::{Admitted, InboxPort},
        intake::IntakePort,
        quotes::QuotePort,
    },
};

pub const CODE_LIFE: TimeDelta = TimeDelta::hours(1);
const REPLIES: Allowance = Allowance { purpose: "reply", times: 1, period: TimeDelta::days(1) };
/// In order of preference.
const REMINDED_ON: [ChannelName; 2] = [ChannelName::Line, ChannelName::Telegram];

#[derive(Clone)]
pub struct Gatekeeper {
    pub access: Arc<dyn AccessPort>,
    pub inbox: Arc<dyn InboxPort>,
    pub quotes: Arc<dyn QuotePort>,
    pub channels: Channels,
    pub clock: Arc<dyn ClockPort>,
    /// On a channel whose owner is named in the settings, nobody else gets in, code or no code.
    /// The owner may have several accounts there, and the first is the one that is reminded.
    pub named_owners: Vec<Chat>,
    pub stranger_language: Language,
    pub wakers: Arc<Wakers>,
    pub side_tasks: TaskTracker,
    /// Runs `side_tasks`, whichever thread takes the event in.
    pub runtime: Handle,
    pub strangers: Arc<Strangers>,
}

#[async_trait]
impl IntakePort for Gatekeeper {
    async fn accept(&self, events: Vec<InboundEvent>) -> Result<(), StoreError> {
        let now = self.clock.now();
        let mut admitted = Vec::new();
        for event in events {
            if event.member.is_some() {
                let addressed = self.admit_from_group(event, &admitted, now).await?;
                admitted.extend(addressed);
            } else if self.is_owner(&event.chat).await? {
                admitted.push(Admitted { event, notebook: NotebookId::owner() });
            } else if self.try_pairing(&event, now).await? {
                tracing::info!(event_id = %event.id, "the owner has paired");
                self.wakers.inbox.notify_one();
            } else {
                self.turn_away(event, now);
            }
        }
        if !admitted.is_empty() {
            self.inbox.add(&admitted, now).await?;
            self.wakers.inbox.notify_one();
        }
        Ok(())
    }
}

impl Gatekeeper {
    pub async fn owner(&self, channel: ChannelName) -> Result<Option<Chat>, StoreError> {
        match self.named_owner(channel) {
            Some(named) => Ok(Some(named.clone())),
            None => self.access.paired_owner(channel).await,
        }
    }

    /// Where a notebook is written to unprompted, if anywhere.
    pub async fn chat_of(&self, notebook: &NotebookId) -> Result<Option<Chat>, StoreError> {
        match notebook.group() {
            Some(group) => Ok(self.access.is_enabled(&group).await?.then_some(group)),
            None if *notebook == NotebookId::owner() => self.first_owner(REMINDED_ON.iter()).await,
            None => Ok(None),
        }
    }

    /// Where the owner's reminders go when `chat` cannot take them. It is always further down the
    /// order, so they cannot go round in a circle.
    pub async fn stand_in(&self, chat: &Chat) -> Result<Option<Chat>, StoreError> {
        if !self.is_owner(chat).await? {
            return Ok(None);
        }
        let place = REMINDED_ON.iter().position(|channel| *channel == chat.channel);
        self.first_owner(REMINDED_ON.iter().skip(place.map_or(usize::MAX, |place| place + 1))).await
    }

    async fn first_owner(
        &self,
        channels: impl Iterator<Item = &ChannelName>,
    ) -> Result<Option<Chat>, StoreError> {
        for channel in channels {
            if self.channels.contains_key(channel)
                && let Some(owner) = self.owner(*channel).await?
            {
                return Ok(Some(owner));
            }
        }
        Ok(None)
    }

    pub async fn is_owner(&self, chat: &Chat) -> Result<bool, StoreError> {
        Ok(self.named_owners.contains(chat)
            || self.owner(chat.channel).await?.as_ref() == Some(chat))
    }

    fn named_owner(&self, channel: ChannelName) -> Option<&Chat> {
        self.named_owners.iter().find(|owner| owner.channel == channel)
    }

    async fn try_pairing(
        &self,
        event: &InboundEvent,
        now: DateTime<Utc>,
    ) -> Result<bool, StoreError> {
        let may_pair = self.named_owner(event.chat.channel).is_none();
        let Some(code) = PairingCode::parse(event.body.words()).filter(|_| may_pair) else {
            return Ok(false);
        };
        let event = InboundEvent { body: Body::Paired, ..event.clone() };
        let greeting = Admitted { event, notebook: NotebookId::owner() };
        self.strangers.guess(&*self.access, &code, &greeting, now).await
    }

    /// Nothing is owed to a stranger, so the line is tried once, after the 200, and never pushed.
    fn turn_away(&self, event: InboundEvent, now: DateTime<Utc>) {
        let (Some(token), Some(channel)) =
            (event.reply_token, self.channels.get(&event.chat.channel).cloned())
        else {
            return;
        };
        if !self.strangers.replies.take(now) {
            return;
        }
        let (access, line) =
            (self.access.clone(), Outgoing::text(say!(self.stranger_language, "access.stranger")));
        let answering = async move {
            if matches!(access.spend(&event.chat, REPLIES, now).await, Ok(true)) {
                let is_sent = channel.reply(&token, &[line]).await.is_ok();
                tracing::info!(event_id = %event.id, is_sent, "turned a stranger away");
            }
        };
        self.side_tasks.spawn_on(answering, &self.runtime);
    }
}

pub async fn issue_code(
    access: &dyn AccessPort,
    now: DateTime<Utc>,
) -> Result<PairingCode, StoreError> {
    let code = PairingCode::random();
    access.add_code(&code, now + CODE_LIFE).await?;
    Ok(code)
}
