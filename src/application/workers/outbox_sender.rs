//! The worker that empties the outbox. The rules are in [`crate::domain::chat::delivery`].

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, TimeDelta, Utc};
use futures_util::{FutureExt, StreamExt, stream::FuturesUnordered};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tracing::instrument;

use super::push_budget::{PushBudget, Verdict};
use crate::{
    application::wakers::Wakers,
    domain::chat::{
        delivery::{
            Backlog, Bubble, BubbleId, Outcome, Purpose, Route, Sending, Settlement, Standing,
            Step, explain_delays, mention_the_rest, plan, settle,
        },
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
const PATIENCE_WITH_STORE: TimeDelta = TimeDelta::seconds(30);

pub struct OutboxSender {
    pub outbox: Arc<dyn OutboxPort>,
    pub channels: Channels,
    pub budget: Arc<PushBudget>,
    pub clock: Arc<dyn ClockPort>,
    /// Until another instance may repeat a send whose worker has died.
    pub lease: TimeDelta,
    pub wakers: Arc<Wakers>,
}

impl OutboxSender {
    /// Once `shutdown` is cancelled, sends what can go at once and returns. It may also be
    /// dropped at any point: an attempt is committed before it is made.
    pub async fn run(self: Arc<Self>, shutdown: CancellationToken) {
        // Each chat with something to send has a task of its own, and the means to wake it.
        let mut rounds: HashMap<Chat, Arc<Notify>> = HashMap::new();
        let mut running = FuturesUnordered::new();
        loop {
            let is_last_look = shutdown.is_cancelled();
            let mut look_again_at = None;
            match self.wakers.pulses.outbox.pass(self.outbox.waiting_chats()).await {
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
            self.wakers.idle_exit.notify_one();
            tokio::select! {
                () = shutdown.cancelled() => {}
                () = self.wakers.outbox.notified() => {}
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
            let mut backlog = self.live_backlog(chat).await?;
            let limits = channel.limits();
            let mut calendar = None;
            if backlog.bubbles.iter().any(|bubble| bubble.is_late(self.clock.now())) {
                let calendar = calendar.insert(self.budget.calendar(chat).await?);
                explain_delays(&mut backlog.bubbles, *calendar, limits);
            }
            let now = self.clock.now();
            let send = match plan(&backlog, limits, now) {
                Step::Rest => return Ok(None),
                Step::WaitUntil(at) => return Ok(Some(at)),
                Step::Start(mut send, bubbles) => {
                    let is_carried = |id| bubbles.iter().any(|carried| carried.bubble == id);
                    let carried = backlog.bubbles.iter().filter(|bubble| is_carried(bubble.id));
                    if send.route == Route::Push {
                        let is_owners = self.budget.gatekeeper.is_owner(chat).await?;
                        let purposes: Vec<_> =
                            carried.clone().filter_map(|bubble| claim(bubble, is_owners)).collect();
                        let cost = channel.push_cost(chat).await;
                        match self.budget.judge(chat.channel, &purposes, cost) {
                            Verdict::Push => {}
                            Verdict::AskAgainAt(at) => return Ok(Some(at)),
                            Verdict::Hold => {
                                tracing::info!("held, to keep the push quota for reminders");
                                self.outbox.hold(&ids(carried)).await?;
                                continue;
                            }
                        }
                    }
                    if let Some(calendar) = calendar {
                        mention_the_rest(&mut send, &bubbles, &backlog.bubbles, calendar, limits);
                    }
                    self.outbox.start(chat, &send, &bubbles, now + self.lease).await?;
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
            self.attempt(&**channel, chat, &send, backlog.is_blocked).await?;
        }
    }

    /// The backlog without what has gone stale. A blocked chat's bubbles are held and left out.
    /// Held reminders go to the owner's other channel, if there is one.
    async fn live_backlog(&self, chat: &Chat) -> Result<Backlog, StoreError> {
        let now = self.clock.now();
        let mut backlog = self.outbox.backlog(chat, now).await?;
        let stale: Vec<_> = backlog.bubbles.extract_if(.., |bubble| bubble.is_stale(now)).collect();
        self.outbox.discard(&ids(stale.iter())).await?;
        let is_stuck = |bubble: &Bubble| {
            bubble.purpose.is_reminder()
                && (backlog.is_blocked || bubble.standing == Standing::Held)
        };
        let stand_in = match backlog.bubbles.iter().any(is_stuck) {
            true => self.budget.gatekeeper.stand_in(chat).await?,
            false => None,
        };
        if backlog.is_blocked {
            let bubbles = std::mem::take(&mut backlog.bubbles);
            let ready = bubbles.iter().filter(|bubble| bubble.standing == Standing::Ready);
            self.outbox.hold(&ids(ready)).await?;
        }
        if let Some(stand_in) = stand_in {
            self.outbox.forward_reminders(chat, &stand_in).await?;
            backlog.bubbles.retain(|bubble| {
                !(bubble.purpose.is_reminder() && bubble.standing == Standing::Held)
            });
            self.wakers.outbox.notify_one();
        }
        Ok(backlog)
    }

    #[instrument(name = "send", skip_all, fields(key = %send.key, is_push = send.route == Route::Push))]
    async fn attempt(
        &self,
        channel: &dyn ChannelPort,
        chat: &Chat,
        send: &Sending,
        is_blocked: bool,
    ) -> Result<(), StoreError> {
        let result = match &send.route {
            _ if is_blocked => Err(SendError::Blocked),
            Route::Reply(token) => channel.reply(token, &send.messages).await,
            Route::Push if send.is_key_forgotten(self.clock.now()) => {
                Err(SendError::Unknown("the push is too old to repeat safely".into()))
            }
            Route::Push => channel.push(chat, send.key, &send.messages).await,
        };
        let settlement = match outcome(&result) {
            // Each further try could be another copy in the chat.
            Outcome::Unknown if send.is_uncertain && !channel.knows_repeats() => {
                Settlement::Returned(Standing::Doubtful)
            }
            outcome => settle(send, outcome, self.clock.now()),
        };
        match &result {
            Err(error) if settlement != Settlement::Delivered => {
                tracing::warn!(%error, ?settlement, "not delivered")
            }
            _ => tracing::info!(bubbles = send.messages.len(), "delivered"),
        }
        match (&send.route, &result) {
            (Route::Push, Ok(_)) => {
                self.budget.note_pushed(chat.channel, channel.push_cost(chat).await).await
            }
            (_, Err(SendError::QuotaSpent)) => self.budget.note_refused(chat.channel).await,
            _ => {}
        }
        if result.is_ok() {
            self.budget.watch(chat.channel);
        }
        let given_up = self.record(send, settlement, &result.unwrap_or_default()).await?;
        if given_up > 0 {
            tracing::error!(bubbles = given_up, "gave up on what the channel keeps rejecting");
        }
        Ok(())
    }

    /// Waits out a short outage of the store, since a send that is not recorded is repeated.
    async fn record(
        &self,
        send: &Sending,
        settlement: Settlement,
        ids: &SentIds,
    ) -> Result<u64, StoreError> {
        let give_up_at = self.clock.now() + PATIENCE_WITH_STORE;
        loop {
            match self.outbox.settle(send, settlement, ids).await {
                Err(StoreError::Unreachable(_)) if self.clock.now() < give_up_at => {
                    sleep_until(&*self.clock, Some(self.clock.now() + PAUSE_AFTER_FAILURE)).await;
                }
                outcome => return outcome,
            }
        }
    }
}

/// The claim that a bubble gives its push on the quota. Of those that ride along, only a reminder
/// has one. A group's reminders must leave the reserve for the owner's.
fn claim(bubble: &Bubble, is_owners: bool) -> Option<Purpose> {
    match bubble.purpose {
        reminder if reminder.is_reminder() => {
            Some(if is_owners { reminder } else { Purpose::Answer })
        }
        other => (bubble.standing == Standing::Ready).then_some(other),
    }
}

fn ids<'a>(bubbles: impl Iterator<Item = &'a Bubble>) -> Vec<BubbleId> {
    bubbles.map(|bubble| bubble.id).collect()
}

fn outcome(result: &Result<SentIds, SendError>) -> Outcome {
    match result {
        Ok(_) => Outcome::Accepted,
        Err(SendError::InvalidToken) => Outcome::InvalidToken,
        Err(SendError::QuotaSpent) => Outcome::QuotaSpent,
        Err(SendError::Blocked) => Outcome::Blocked,
        Err(SendError::Unavailable { retry_after, .. }) => Outcome::Unavailable {
            retry_after: retry_after.and_then(|wait| TimeDelta::from_std(wait).ok()),
        },
        Err(SendError::Rejected(_)) => Outcome::Rejected,
        Err(SendError::Unknown(_)) => Outcome::Unknown,
    }
}
