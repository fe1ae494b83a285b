//! The worker that takes events from the inbox to the use case: in order within a chat, and
//! chats in parallel.

mod photo_sets;

use std::{convert::Infallible, panic::AssertUnwindSafe, sync::Arc, time::Duration};

use chrono::TimeDelta;
use futures_util::FutureExt;
use tokio::{sync::Notify, task::JoinSet, time::sleep};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tracing::{Instrument, instrument};

use super::notion_notices::NotionNotices;
use crate::{
    application::{
        message::IncomingMessage,
        process_incoming_message::{Answer, ProcessIncomingMessageUseCase},
        wakers::Wakers,
    },
    domain::{
        chat::{event::ChannelName, group::Member, outgoing::Outgoing},
        notebook::NotebookId,
        record::journal::{Claim, Origin},
    },
    ports::{
        StoreError,
        channel::{ChannelPort, Channels},
        clock::{ClockPort, sleep_until},
        inbox::{InboxPort, Job, Next},
        wake::MirrorPort,
    },
};

const PARALLEL_TURNS: usize = 16;
const MAX_ATTEMPTS: u32 = 3;
const PAUSE_AFTER_FAILURE: TimeDelta = TimeDelta::seconds(1);
/// How long a turn may go on after shutdown begins. Hosts allow five seconds or more in all.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

pub struct InboxWorker {
    pub inbox: Arc<dyn InboxPort>,
    pub use_case: Arc<ProcessIncomingMessageUseCase>,
    pub channels: Channels,
    pub clock: Arc<dyn ClockPort>,
    /// Both are `None` without Notion.
    pub mirror: Option<Arc<dyn MirrorPort>>,
    pub notion_notices: Option<Arc<NotionNotices>>,
    pub lease: TimeDelta,
    pub wakers: Arc<Wakers>,
}

impl InboxWorker {
    /// Returns once `shutdown` is cancelled and every turn in hand is finished or released.
    pub async fn run(self: Arc<Self>, shutdown: CancellationToken) {
        let mut turns = JoinSet::new();
        while !shutdown.is_cancelled() {
            let now = self.clock.now();
            let next = if turns.len() < PARALLEL_TURNS {
                self.wakers.pulses.inbox.pass(self.inbox.claim_next(now, now + self.lease)).await
            } else {
                Ok(Next::Empty)
            };
            let look_again_at = match next {
                Ok(Next::Claimed(job)) => {
                    turns.spawn(self.clone().work(*job, shutdown.clone()));
                    continue;
                }
                Ok(Next::NotBefore(at)) => Some(at),
                Ok(Next::Empty) => None,
                Err(error) => {
                    tracing::error!(%error, "cannot take an event from the inbox");
                    Some(now + PAUSE_AFTER_FAILURE)
                }
            };
            self.wakers.idle_exit.notify_one();
            tokio::select! {
                () = shutdown.cancelled() => {}
                () = self.wakers.inbox.notified() => {}
                () = sleep_until(&*self.clock, look_again_at) => {}
                Some(_) = turns.join_next() => {}
            }
        }
        while turns.join_next().await.is_some() {}
    }

    #[instrument(name = "event", skip_all, fields(event_id = %job.event.id, attempt = job.attempt))]
    async fn work(self: Arc<Self>, job: Job, shutdown: CancellationToken) {
        let retry = || self.inbox.postpone(&job, self.clock.now() + PAUSE_AFTER_FAILURE);
        let out_of_time = shutdown.cancelled().then(|()| sleep(SHUTDOWN_GRACE));
        let lease = AbortOnDropHandle::new(tokio::spawn(
            self.clone().keep_lease(job.claim.clone()).in_current_span(),
        ));
        // The other branches are dropped before a handler runs, and with them any open transaction.
        let given_back = tokio::select! {
            answered = AssertUnwindSafe(self.answer(&job)).catch_unwind() => match answered {
                Ok(Ok(())) => Ok(()),
                Ok(Err(error @ (StoreError::ClaimLost | StoreError::Unreachable(_)))) => {
                    tracing::warn!(%error, "the event was interrupted");
                    self.release_when_possible(&job, &shutdown).await
                }
                Ok(Err(error)) => {
                    tracing::error!(%error, "the event failed");
                    retry().await
                }
                Err(_panic) => retry().await,
            },
            () = out_of_time => self.inbox.release(&job).await,
        };
        drop(lease);
        if let Err(error) = given_back {
            tracing::warn!(%error, "left the event to whoever claims it next");
        }
    }

    /// Waits out an outage, so that it costs the event none of its attempts.
    async fn release_when_possible(
        &self,
        job: &Job,
        shutdown: &CancellationToken,
    ) -> Result<(), StoreError> {
        loop {
            shutdown
                .run_until_cancelled(sleep(PAUSE_AFTER_FAILURE.to_std().unwrap_or_default()))
                .await;
            let release = self.inbox.release(job);
            tokio::select! {
                released = release => match released {
                    Err(StoreError::Unreachable(_)) if !shutdown.is_cancelled() => {}
                    released => return released,
                },
                () = shutdown.cancelled().then(|()| sleep(SHUTDOWN_GRACE)) => return Ok(()),
            }
        }
    }

    async fn answer(&self, job: &Job) -> Result<(), StoreError> {
        let channel = self.channels.get(&job.event.chat.channel);
        if channel.is_none() && job.event.chat.channel != ChannelName::Page {
            return Err(StoreError::Unavailable("the event's channel is not set up".into()));
        }
        self.mirror
            .iter()
            .filter(|_| job.notebook == NotebookId::owner())
            .for_each(|it| it.note_owner());
        let mut job = job.clone();
        if let (Some(channel), Some(Member { id: Some(id), name: name @ None, .. })) =
            (channel, &mut job.event.member)
        {
            *name = channel.member_name(&job.event.chat, id).await;
        }
        let (job, member) = (&job, &job.event.member);
        let origin = Origin {
            event_id: job.event.id.clone(),
            at: job.event.occurred_at,
            claim: Some(job.claim.clone()),
            author: member.as_ref().and_then(|member| member.id.clone()),
        };
        let message = IncomingMessage {
            speaker: member.as_ref().and_then(Member::shown_name),
            files: self.files_of(job).await?,
            channel: channel.cloned(),
            ..IncomingMessage::new(
                job.notebook.clone(),
                origin,
                job.received_at,
                job.event.body.clone(),
            )
        };
        let Answer { mut reply, turn } = if job.attempt > MAX_ATTEMPTS {
            tracing::error!("parking an event that keeps failing");
            self.use_case.give_up(&message).await
        } else {
            tokio::select! {
             biased;
             answer = self.use_case.process(&message) => answer?,
             never = show_typing(channel, job, &message.slow) => match never {},
            }
        };
        if let Err(error) = self.add_news(job, &mut reply).await {
            tracing::warn!(%error, "the news about Notion is left for a later reply");
        }
        if let Some(member) = member {
            reply.quotes.clone_from(&member.quote_handle);
            // A message from the Edit or camera button would not mention the bot, and be ignored.
            reply.buttons.retain(|button| !button.action.is_writing_aid());
        }
        let bubbles = match channel {
            Some(channel) => reply.into_bubbles(channel.limits()),
            None => vec![reply],
        };
        self.inbox.finish(job, &turn, &bubbles, self.clock.now()).await?;
        self.wakers.outbox.notify_one();
        self.wakers.reminders.notify_one();
        Ok(())
    }

    async fn add_news(&self, job: &Job, reply: &mut Outgoing) -> Result<(), StoreError> {
        match self.notion_notices.as_ref().filter(|_| job.notebook == NotebookId::owner()) {
            Some(notion_notices) if job.event.chat.channel == ChannelName::Page => {
                reply.add_line(&notion_notices.take().await?.unwrap_or_default());
                Ok(())
            }
            Some(notion_notices) => notion_notices.go_with_reply(&job.event.chat).await,
            None => Ok(()),
        }
    }

    /// Ends if the lane is taken over, which the turn learns from its next write.
    async fn keep_lease(self: Arc<Self>, claim: Claim) {
        loop {
            sleep((self.lease / 3).to_std().unwrap_or_default()).await;
            match self.inbox.renew(&claim, self.clock.now() + self.lease).await {
                Ok(()) => {}
                Err(StoreError::ClaimLost) => return,
                Err(error) => tracing::warn!(%error, "cannot renew the lease"),
            }
        }
    }
}

/// A sign that went out after an instant answer would linger, so it waits until a model is asked.
/// The answer never waits for it.
async fn show_typing(
    channel: Option<&Arc<dyn ChannelPort>>,
    job: &Job,
    slow: &Notify,
) -> Infallible {
    let Some(channel) = channel else { return std::future::pending().await };
    slow.notified().await;
    loop {
        let (typist, chat) = (channel.clone(), job.event.chat.clone());
        tokio::spawn(async move {
            if let Err(error) = typist.show_typing(&chat).await {
                tracing::debug!(%error, "cannot show the typing sign");
            }
        });
        sleep(channel.typing_lasts()).await;
    }
}
