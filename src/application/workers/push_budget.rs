//! Keeps track of each channel's push quota, and warns the owner as it runs out.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use chrono::{DateTime, TimeDelta, Utc};
use strum::VariantArray;

use crate::{
    application::{access::Gatekeeper, operations::Notebooks, wakers::Wakers},
    domain::{
        chat::{
            delivery::{Level, Meter, Purpose, Quota, month_of},
            event::{ChannelName, Chat},
            outgoing::Outgoing,
            wording::{Calendar, say},
        },
        notebook::NotebookId,
    },
    ports::{StoreError, clock::ClockPort, notices::NoticePort, outbox::OutboxPort},
};

/// How old a reading may be when it decides on a push, and when it is only watched.
const AGE_TO_DECIDE: TimeDelta = TimeDelta::minutes(1);
const AGE_TO_WATCH: TimeDelta = TimeDelta::minutes(15);
/// How long a late answer or a brief waits for a reading.
const PATIENCE: TimeDelta = TimeDelta::seconds(2);

pub struct PushBudget {
    pub outbox: Arc<dyn OutboxPort>,
    pub notices: Arc<dyn NoticePort>,
    pub gatekeeper: Arc<Gatekeeper>,
    pub notebooks: Notebooks,
    pub clock: Arc<dyn ClockPort>,
    pub wakers: Arc<Wakers>,
    pub meters: Mutex<HashMap<ChannelName, Meter>>,
}

pub enum Verdict {
    Push,
    Hold,
    /// The quota is being read. The outbox sender is woken if that ends sooner.
    AskAgainAt(DateTime<Utc>),
}

impl PushBudget {
    /// Whether a push that serves these purposes is worth its cost. It is if the quota is unknown.
    pub fn judge(
        self: &Arc<Self>,
        channel: ChannelName,
        purposes: &[Purpose],
        cost: u64,
    ) -> Verdict {
        if purposes.contains(&Purpose::Reminder) {
            return Verdict::Push;
        }
        self.refresh(channel, AGE_TO_DECIDE);
        let now = self.clock.now();
        let allows = |quota: Quota| purposes.iter().any(|purpose| quota.allows(*purpose, cost));
        self.with_meter(channel, |meter| match meter.reading_since() {
            Some(since) if now < since + PATIENCE => Verdict::AskAgainAt(since + PATIENCE),
            _ if meter.quota(now).is_none_or(allows) => Verdict::Push,
            _ => Verdict::Hold,
        })
    }

    /// Reads the quota now and then, so that a warning comes before a push depends on it.
    pub fn watch(self: &Arc<Self>, channel: ChannelName) {
        self.refresh(channel, AGE_TO_WATCH);
    }

    pub async fn note_pushed(&self, channel: ChannelName, cost: u64) {
        let quota = self.with_meter(channel, |meter| {
            meter.count(cost);
            meter.quota(self.clock.now())
        });
        self.review(channel, quota).await;
    }

    /// The channel may refuse a push while its own count still shows some left.
    pub async fn note_refused(&self, channel: ChannelName) {
        self.review(channel, Some(Quota::Limited { limit: 0, used: 0 })).await;
    }

    /// The language and zone in which a chat is told about pushes.
    pub async fn calendar(&self, chat: &Chat) -> Result<Calendar, StoreError> {
        let is_owners = self.gatekeeper.is_owner(chat).await?;
        let notebook = if is_owners { NotebookId::owner() } else { NotebookId::of_group(chat) };
        self.notebooks.calendar(&notebook, self.clock.now()).await
    }

    /// Reads in a task of its own, since no reminder may wait for it.
    fn refresh(self: &Arc<Self>, name: ChannelName, max_age: TimeDelta) {
        let Some(channel) = self.gatekeeper.channels.get(&name).cloned() else { return };
        if !self.with_meter(name, |meter| meter.begin_reading(max_age, self.clock.now())) {
            return;
        }
        let budget = self.clone();
        tokio::spawn(async move {
            let quota = channel.quota().await;
            let quota = quota
                .inspect_err(|error| tracing::warn!(%error, "cannot read the push quota"))
                .ok();
            // The warning is queued first, so that it goes with the push that is waiting.
            budget.review(name, quota).await;
            budget.with_meter(name, |meter| meter.finish_reading(quota));
            budget.wakers.outbox.notify_one();
        });
    }

    async fn review(&self, channel: ChannelName, quota: Option<Quota>) {
        if let Some((level, left)) = quota.and_then(|quota| quota.level().zip(quota.left()))
            && let Err(error) = self.warn(channel, level, left).await
        {
            tracing::warn!(%error, "cannot warn the owner about the push quota");
        }
    }

    async fn warn(&self, channel: ChannelName, level: Level, left: u64) -> Result<(), StoreError> {
        let Some(owner) = self.gatekeeper.owner(channel).await? else { return Ok(()) };
        let Calendar { locale, now } = self.calendar(&owner).await?;
        // The milder levels are marked too, or an approximate count could bring them up later.
        let mut is_news = false;
        for reached in Level::VARIANTS.iter().filter(|reached| **reached <= level) {
            let subject = format!("quota:{}:{}", <&str>::from(channel), warning_key(*reached));
            is_news = self.notices.is_news(&subject, &month_of(now)).await?;
        }
        if is_news {
            tracing::warn!(?level, left, "the push quota is running out");
            let warning = Outgoing::text(say!(locale.language, warning_key(level), left = left));
            self.outbox.warn(&owner, &warning, now).await?;
        }
        Ok(())
    }

    fn with_meter<T>(&self, channel: ChannelName, act: impl FnOnce(&mut Meter) -> T) -> T {
        act(self.meters.lock().unwrap_or_else(PoisonError::into_inner).entry(channel).or_default())
    }
}

fn warning_key(level: Level) -> &'static str {
    match level {
        Level::Low => "push.low",
        Level::Reserve => "push.reserve",
        Level::Spent => "push.spent",
    }
}
