//! The worker that empties the outbox. The rules are in [`crate::domain::delivery`].

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, TimeDelta, Utc};
use futures_util::{FutureExt, StreamExt, stream::FuturesUnordered};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tracing::instrument;

use super::wakers::Wakers;
use crate::{
    domain::{
        delivery::{Outcome, Route, Sending, Settlement, Step, plan, settle},
        event::Chat,
    },
    ports::{
        StoreError,
        channel::{ChannelPort, Channels, SendError, SentIds},
        clock::{ClockPort, sleep_until},
        outbox::OutboxPort,
    },
};

const PAUSE_AFTER_FAILURE: TimeDelta = TimeDelta::seconds(1);

pub struct Courier {
    pub outbox: Arc<dyn OutboxPort>,
    pub channels: Channels,
    pub clock: Arc<dyn ClockPort>,
    /// Until another instance may repeat a send whose worker has died.
    pub lease: TimeDelta,
    pub wakers: Arc<Wakers>,
}

impl Courier {
    /// Once `shutdown` is cancelled, sends what can go at once and returns. It may also be
    /// dropped at any point: an attempt is committed before it is made.
    pub async fn run(self: Arc<Self>, shutdown: CancellationToken) {
        // Each chat with something to send has a task of its own, and the means to wake it.
        let mut rounds: HashMap<Chat, Arc<Notify>> = HashMap::new();
        let mut running = FuturesUnordered::new();
        loop {
            let is_last_look = shutdown.is_cancelled();
            let mut look_again_at = None;
            match self.outbox.waiting_chats().await {
                Ok(chats) => {
                    for chat in
                        chats.into_iter().filter(|chat| self.channels.contains_key(&chat.channel))
                    {
                        rounds.entry(chat.clone()).or_insert_with(|| {
                            let wake = Arc::new(Notify::new());
                            let round = self.clone().serve_chat(
                                chat.clone(),
                                wake.clone(),
                                shutdown.clone(),
                            );
                            running.push(tokio::spawn(round).map(|_| chat));
                            wake
                        });
                    }
                    // Another instance may have sent what a round is waiting to take over.
                    rounds.values().for_each(|wake| wake.notify_one());
                }
                Err(error) => {
                    tracing::error!(%error, "cannot read the outbox");
                    look_again_at = Some(self.clock.now() + PAUSE_AFTER_FAILURE);
                }
            }
            if is_last_look {
                running.count().await;
                return;
            }
            tokio::select! {
                () = shutdown.cancelled() => {}
                () = self.wakers.courier.notified() => {}
                () = sleep_until(&*self.clock, look_again_at) => {}
                Some(chat) = running.next() => drop(rounds.remove(&chat)),
            }
        }
    }

    async fn serve_chat(
        self: Arc<Self>,
        chat: Chat,
        wake: Arc<Notify>,
        shutdown: CancellationToken,
    ) {
        loop {
            let is_last_try = shutdown.is_cancelled();
            let again_at = match self.deliver(&chat).await {
                Ok(None) => return,
                Ok(Some(at)) => at,
                // Another instance was quicker.
                Err(StoreError::ClaimLost) => continue,
                Err(error) => {
                    tracing::warn!(%error, "delivery was interrupted");
                    self.clock.now() + PAUSE_AFTER_FAILURE
                }
            };
            tokio::select! {
                () = shutdown.cancelled() => if is_last_try { return },
                () = wake.notified() => {}
                () = sleep_until(&*self.clock, Some(again_at)) => {}
            }
        }
    }

    /// Sends all that can go now, and returns when to come back, if ever.
    async fn deliver(&self, chat: &Chat) -> Result<Option<DateTime<Utc>>, StoreError> {
        let Some(channel) = self.channels.get(&chat.channel) else {
            return Ok(None);
        };
        loop {
            let backlog = self.outbox.backlog(chat, self.clock.now()).await?;
            let now = self.clock.now();
            let send = match plan(&backlog, channel.limits(), now) {
                Step::Rest => return Ok(None),
                Step::WaitUntil(at) => return Ok(Some(at)),
                Step::Start(send, bubbles) => {
                    self.outbox.start(chat, &send, &bubbles, now + self.lease).await?;
                    let is_carried = |id| bubbles.iter().any(|carried| carried.bubble == id);
                    let carried = backlog.bubbles.iter().filter(|bubble| is_carried(bubble.id));
                    let event_ids: Vec<&str> =
                        carried.map(|bubble| bubble.event_id.as_str()).collect();
                    tracing::debug!(key = %send.key, ?event_ids, "sending");
                    send
                }
                Step::Retry(send) => {
                    self.outbox.retry(&send, now + self.lease).await?;
                    send
                }
            };
            self.attempt(&**channel, chat, &send).await?;
        }
    }

    #[instrument(name = "send", skip_all, fields(key = %send.key, is_push = send.route == Route::Push))]
    async fn attempt(
        &self,
        channel: &dyn ChannelPort,
        chat: &Chat,
        send: &Sending,
    ) -> Result<(), StoreError> {
        let result = match &send.route {
            Route::Reply(token) => channel.reply(token, &send.messages).await,
            Route::Push if send.is_key_forgotten(self.clock.now()) => {
                Err(SendError::Unknown("the push is too old to repeat safely".into()))
            }
            Route::Push => channel.push(chat, send.key, &send.messages).await,
        };
        let settlement = settle(send, outcome(&result), self.clock.now());
        match &result {
            Err(error) if settlement != Settlement::Delivered => {
                tracing::warn!(%error, ?settlement, "not delivered")
            }
            _ => tracing::info!(bubbles = send.messages.len(), "delivered"),
        }
        let given_up = self.outbox.settle(send, settlement, &result.unwrap_or_default()).await?;
        if given_up > 0 {
            tracing::error!(bubbles = given_up, "gave up on what the channel keeps rejecting");
        }
        Ok(())
    }
}

fn outcome(result: &Result<SentIds, SendError>) -> Outcome {
    match result {
        Ok(_) => Outcome::Accepted,
        Err(SendError::InvalidToken) => Outcome::InvalidToken,
        Err(SendError::QuotaSpent) => Outcome::QuotaSpent,
        Err(SendError::Unavailable { retry_after, .. }) => Outcome::Unavailable {
            retry_after: retry_after.and_then(|wait| TimeDelta::from_std(wait).ok()),
        },
        Err(SendError::Rejected(_)) => Outcome::Rejected,
        Err(SendError::Unknown(_)) => Outcome::Unknown,
    }
}
