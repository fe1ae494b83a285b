//! The worker that keeps a wake-up call booked, and says when the server may exit.
//! The rules are in [`crate::domain::sleep`].

mod tick;

use std::{
    future::pending,
    sync::{Arc, OnceLock},
    time::Duration,
};

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use tokio::{sync::Mutex, time::timeout};
use tokio_util::task::TaskTracker;

use super::{outbox_sender::OutboxSender, reminders::Scheduler};
use crate::{
    application::wakers::Wakers,
    domain::sleep::{Activity, Heartbeat, Situation, StayUp},
    ports::{
        BoxError, StoreError,
        clock::{ClockPort, sleep_until},
        wake::{MirrorPort, WakeLogPort, WakeUpPort},
    },
};

const PAUSE_AFTER_FAILURE: TimeDelta = TimeDelta::seconds(2);
/// Longer than a serverless database stays awake after a query.
const LONGEST_BACKOFF: TimeDelta = TimeDelta::minutes(15);
/// Cloud Run allows ten seconds for the whole shutdown.
const PARTING_LIMIT: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy)]
pub struct SleepSettings {
    /// `None` is never.
    pub idle_exit: Option<TimeDelta>,
    /// How often something is said to send a tick.
    pub heartbeat: Option<TimeDelta>,
    pub has_notion_webhook: bool,
}

pub struct IdleExit {
    pub settings: SleepSettings,
    pub log: Arc<dyn WakeLogPort>,
    pub wake_ups: Option<Arc<dyn WakeUpPort>>,
    pub mirror: Option<Arc<dyn MirrorPort>>,
    pub scheduler: Arc<Scheduler>,
    pub outbox_sender: Arc<OutboxSender>,
    pub clock: Arc<dyn ClockPort>,
    pub wakers: Arc<Wakers>,
    pub started_at: DateTime<Utc>,
    pub ticks: Ticks,
    pub memo: Mutex<Memo>,
}

#[derive(Default)]
pub struct Ticks {
    pub(super) in_hand: TaskTracker,
    pub(super) first_at: OnceLock<DateTime<Utc>>,
}

/// What one look leaves for the next.
#[derive(Default)]
pub struct Memo {
    had_work: bool,
    next_reminder: Option<DateTime<Utc>>,
    logged: Option<StayUp>,
    backoff: TimeDelta,
    book_again_at: Option<DateTime<Utc>>,
}

enum Verdict {
    Sleep,
    Stay { look_again_at: Option<DateTime<Utc>>, has_work: bool },
}

impl IdleExit {
    /// Returns when the server may exit, which can be never. It looks only when a worker has done
    /// something or a known time has come, so that an idle database can sleep too.
    pub async fn until_sleepy(&self) {
        if self.settings.idle_exit.is_none() && self.wake_ups.is_none() {
            return pending().await;
        }
        while let Verdict::Stay { look_again_at, has_work } = self.look().await {
            let mirrored = async {
                match self.mirror.as_ref().filter(|_| has_work) {
                    Some(mirror) => mirror.caught_up().await,
                    None => pending().await,
                }
            };
            tokio::select! {
                () = self.wakers.idle_exit.notified() => {}
                () = sleep_until(&*self.clock, look_again_at) => {}
                () = mirrored => {}
            }
        }
    }

    pub async fn may_sleep(&self) -> bool {
        matches!(self.look().await, Verdict::Sleep)
    }

    /// For after the workers have stopped: books a call for whatever they have left.
    pub async fn book_parting_call(&self) {
        let Some(wake_ups) = &self.wake_ups else { return };
        let booking = async {
            if let Some(at) = self.observe().await?.0.parting_call() {
                self.book(&**wake_ups, at).await?;
            }
            Ok::<_, BoxError>(())
        };
        if let Err(error) =
            timeout(PARTING_LIMIT, booking).await.unwrap_or_else(|late| Err(late.into()))
        {
            tracing::error!(%error, "stopping without a wake-up call, so a reminder may be late");
        }
    }

    async fn look(&self) -> Verdict {
        self.try_look().await.unwrap_or_else(|error| {
            tracing::error!(%error, "cannot tell whether it is safe to sleep");
            let look_again_at = Some(self.clock.now() + PAUSE_AFTER_FAILURE);
            Verdict::Stay { look_again_at, has_work: false }
        })
    }

    async fn try_look(&self) -> Result<Verdict, StoreError> {
        let mut memo = self.memo.lock().await;
        let (mut situation, activity) = self.observe().await?;
        // Another process may have left work that the workers here have not heard of.
        if situation.has_work && !memo.had_work {
            self.wake_workers();
        } else if situation.next_reminder != memo.next_reminder {
            self.wakers.reminders.notify_one();
        }
        (memo.had_work, memo.next_reminder) = (situation.has_work, situation.next_reminder);
        let book_again_at = self.keep_call_booked(&mut situation, &mut memo).await;

        let idle_from = self.settings.idle_exit.map(|quiet| activity.idle_from(quiet));
        if idle_from.is_some_and(|from| from <= situation.now) && self.ticks.in_hand.is_empty() {
            let Some(reason) = situation.reason_to_stay_up() else { return Ok(Verdict::Sleep) };
            if memo.logged.replace(reason) != Some(reason) {
                tracing::info!("idle, but staying up: {reason}");
            }
        }
        let times = [idle_from, situation.next_call, book_again_at].into_iter().flatten();
        let look_again_at = times.filter(|at| *at > situation.now).min();
        Ok(Verdict::Stay { look_again_at, has_work: situation.has_work })
    }

    /// Reads in the order in which work flows, so that none slips between two reads.
    async fn observe(&self) -> Result<(Situation, Activity), StoreError> {
        let address = self.wake_ups.as_ref().map_or("", |wake_ups| wake_ups.address());
        let log = self.log.read(address, self.clock.now()).await?;
        let mut has_work = log.has_open_events;
        if let Some(mirror) = &self.mirror {
            has_work = has_work || mirror.is_behind().await?;
        }
        let next_reminder = self.scheduler.queue_due().await?;
        has_work = has_work || self.has_sends().await?;
        let heartbeat = self.settings.heartbeat.zip(log.last_heartbeat);
        let situation = Situation {
            now: self.clock.now(),
            has_work,
            next_reminder,
            has_notion: self.mirror.is_some() && !self.settings.has_notion_webhook,
            heartbeat: heartbeat.map(|(period, seen_at)| Heartbeat { period, seen_at }),
            next_call: log.next_call,
        };
        let activity = Activity {
            started_at: self.started_at,
            last_message: log.last_message,
            first_tick: self.ticks.first_at.get().copied(),
        };
        Ok((situation, activity))
    }

    /// Returns when to try again, if a call is still lacking.
    async fn keep_call_booked(
        &self,
        situation: &mut Situation,
        memo: &mut Memo,
    ) -> Option<DateTime<Utc>> {
        let (wake_ups, at) = self.wake_ups.as_ref().zip(situation.call_to_book())?;
        if memo.book_again_at.is_some_and(|again| situation.now < again) {
            return memo.book_again_at;
        }
        match self.book(&**wake_ups, at).await {
            Ok(at) => {
                (memo.backoff, memo.book_again_at) = (TimeDelta::zero(), None);
                situation.next_call = Some(at);
            }
            Err(error) => {
                tracing::warn!(%error, "cannot book a wake-up call");
                memo.backoff = (memo.backoff * 2).clamp(PAUSE_AFTER_FAILURE, LONGEST_BACKOFF);
                memo.book_again_at = Some(self.clock.now() + memo.backoff);
            }
        }
        memo.book_again_at
    }

    async fn book(
        &self,
        wake_ups: &dyn WakeUpPort,
        at: DateTime<Utc>,
    ) -> Result<DateTime<Utc>, BoxError> {
        let at = at.trunc_subsecs(0);
        wake_ups.book(at).await?;
        self.log.note_booking(wake_ups.address(), at, self.clock.now()).await?;
        tracing::info!(%at, "booked a wake-up call");
        Ok(at)
    }

    /// What is held for the next reply does not count, nor does a channel that is not set up.
    pub(super) async fn has_sends(&self) -> Result<bool, StoreError> {
        let chats = self.outbox_sender.outbox.waiting_chats().await?;
        Ok(chats.iter().any(|chat| self.outbox_sender.channels.contains_key(&chat.channel)))
    }

    pub(super) fn wake_workers(&self) {
        for worker in [&self.wakers.inbox, &self.wakers.reminders, &self.wakers.outbox] {
            worker.notify_one();
        }
        if let Some(mirror) = &self.mirror {
            mirror.wake();
        }
    }
}
