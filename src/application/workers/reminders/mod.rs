//! The worker that puts what has come due into the outbox.

mod recheck;

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use tokio_util::sync::CancellationToken;

use super::notion_notices::NotionNotices;
use crate::{
    application::{
        access::Gatekeeper, process_incoming_message::ProcessIncomingMessageUseCase,
        reminders::message, turn::Turn, wakers::Wakers,
    },
    domain::{
        delivery::{BRIEF_LIFE, Purpose},
        event::{Body, Chat, EventId, InboundEvent},
        notebook::NotebookId,
        outgoing::Outgoing,
        record::Record,
        reminder::{Alarm, Brief, Schedule},
        turn::{ExitReason, TurnRecord},
    },
    ports::{
        StoreError,
        clock::{ClockPort, sleep_until},
        inbox::Admitted,
        news::Which,
        reminders::{Advance, ReminderPort, Unprompted, Watch},
        wake::MirrorPort,
    },
};

const PAUSE_AFTER_FAILURE: TimeDelta = TimeDelta::seconds(1);
/// How many watches one transaction moves on.
const BATCH: u32 = 1_000;

pub struct Scheduler {
    pub reminders: Arc<dyn ReminderPort>,
    pub use_case: Arc<ProcessIncomingMessageUseCase>,
    pub gatekeeper: Arc<Gatekeeper>,
    pub clock: Arc<dyn ClockPort>,
    pub wakers: Arc<Wakers>,
    /// Both are `None` without Notion.
    pub mirror: Option<Arc<dyn MirrorPort>>,
    pub notion_notices: Option<Arc<NotionNotices>>,
    pub started_at: DateTime<Utc>,
}

impl Scheduler {
    /// May be dropped at any point: each step is one transaction.
    pub async fn run(self: Arc<Self>, shutdown: CancellationToken) {
        let (mut knows_zones, mut rechecked_for) = (false, None);
        while !shutdown.is_cancelled() {
            let pass = async {
                if !knows_zones {
                    self.follow_settings().await?;
                    knows_zones = true;
                }
                self.recheck_ahead(self.queue_due().await?, &mut rechecked_for).await
            };
            let next_at = pass.await.unwrap_or_else(|error| {
                tracing::error!(%error, "cannot look for reminders");
                Some(self.clock.now() + PAUSE_AFTER_FAILURE)
            });
            self.wakers.idle_exit.notify_one();
            tokio::select! {
                () = shutdown.cancelled() => {}
                () = self.wakers.reminders.notified() => {}
                () = sleep_until(&*self.clock, next_at) => {}
            }
        }
    }

    /// Queues all that is due, and returns when the next reminder is. Safe to call from several
    /// tasks and instances at once.
    pub async fn queue_due(&self) -> Result<Option<DateTime<Utc>>, StoreError> {
        self.queue_alerts().await?;
        let mut is_rechecked = false;
        loop {
            let now = self.clock.now();
            let (notebook, at) = match self.reminders.earliest().await? {
                Some((notebook, at)) if at <= now => (notebook, at),
                later => return Ok(later.map(|(_, at)| at)),
            };
            if at != DateTime::UNIX_EPOCH && !is_rechecked {
                self.recheck_due(&notebook).await?;
                is_rechecked = notebook == NotebookId::owner();
                if is_rechecked && self.mirror.is_some() {
                    continue;
                }
            }
            // Every time is worked out before any fires, so that those due together go together.
            let until = if at == DateTime::UNIX_EPOCH { at } else { now };
            match self.advance(&notebook, until, now).await {
                Ok(()) | Err(StoreError::ClaimLost) => {}
                Err(error) => return Err(error),
            }
        }
    }

    async fn queue_alerts(&self) -> Result<(), StoreError> {
        if let Some(notion_notices) = &self.notion_notices
            && notion_notices.has(Which::Urgent).await?
            && let Some(chat) = self.gatekeeper.chat_of(&NotebookId::owner()).await?
        {
            notion_notices.alert(&chat).await?;
            self.wakers.outbox.notify_one();
        }
        Ok(())
    }

    /// The zone in the settings may have changed since the last run.
    async fn follow_settings(&self) -> Result<(), StoreError> {
        for notebook in self.reminders.notebooks().await? {
            let turn = self.use_case.unprompted_turn(&notebook, self.clock.now()).await?;
            self.reminders.rezone(&notebook, turn.calendar.locale.zone).await?;
        }
        Ok(())
    }

    /// Moves a batch of the notebook's watches on to `until`.
    async fn advance(
        &self,
        notebook: &NotebookId,
        until: DateTime<Utc>,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        // The watches are read first, so that a change of zone after this makes them stale.
        let watches = self.reminders.watches(notebook, until, BATCH).await?;
        let turn = self.use_case.unprompted_turn(notebook, now).await?;
        let brief = turn.memory.preferences(notebook).await?.brief.unwrap_or(Brief::Off);
        let (mut advances, mut owed, mut messages) = (Vec::new(), Vec::new(), Vec::new());
        let mut prompts = Vec::new();
        for mut watch in watches {
            let (candidates, next) = owed_and_next(&watch, brief, until, &turn);
            watch.through = watch.through.max(until);
            let mut alarm = None;
            for candidate in candidates {
                if alarm.is_none() && !self.reminders.was_sent(notebook, &watch, &candidate).await?
                {
                    alarm = Some(candidate);
                }
            }
            let sent = match (alarm, &watch.record) {
                (Some(alarm), Some(record)) if self.use_case.extras.runs(&turn, record) => {
                    let prompt = self.prompt(&turn, record, &alarm).await?;
                    let sent = Some((alarm, prompt.event.id.clone()));
                    prompts.push(prompt);
                    sent
                }
                (Some(alarm), Some(record)) => {
                    owed.push((record.clone(), alarm.clone()));
                    Some((alarm, turn.origin.event_id.clone()))
                }
                (Some(alarm), None) if now - alarm.at < BRIEF_LIFE => {
                    messages.extend(self.brief(notebook, now).await?);
                    messages.last().map(|brief| (alarm, brief.turn.event_id.clone()))
                }
                _ => None,
            };
            advances.push(Advance { watch, next_at: next.map(|next| next.at), sent });
        }
        if !owed.is_empty() {
            owed.sort_by_key(|(record, alarm)| (alarm.at, record.captured_at));
            let bubbles = message::reminder(&turn, &owed);
            messages.push(self.address(&turn, Purpose::Reminder, bubbles).await?);
        }
        self.reminders
            .advance(notebook, turn.calendar.locale.zone, &advances, &messages, &prompts)
            .await?;
        if !prompts.is_empty() {
            self.wakers.inbox.notify_one();
        }
        if !messages.is_empty() {
            tracing::info!(reminders = owed.len(), messages = messages.len(), "reminders queued");
            self.wakers.outbox.notify_one();
        }
        Ok(())
    }

    /// It goes through the inbox like a message, and so is answered once, also after a crash.
    async fn prompt(
        &self,
        turn: &Turn,
        record: &Record,
        alarm: &Alarm,
    ) -> Result<Admitted, StoreError> {
        let event = InboundEvent {
            id: EventId::of_scheduled_prompt(),
            chat: self.gatekeeper.chat_of(&turn.notebook).await?.unwrap_or_else(Chat::page),
            member: None,
            occurred_at: alarm.at,
            reply_token: None,
            body: Body::Scheduled { text: record.content.as_str().to_owned() },
        };
        Ok(Admitted { event, notebook: turn.notebook.clone() })
    }

    async fn brief(
        &self,
        notebook: &NotebookId,
        now: DateTime<Utc>,
    ) -> Result<Option<Unprompted>, StoreError> {
        let turn = self.use_case.unprompted_turn(notebook, now).await?;
        let Some(brief) = message::brief(&turn).await? else { return Ok(None) };
        self.address(&turn, Purpose::Brief, vec![brief]).await.map(Some)
    }

    async fn address(
        &self,
        turn: &Turn,
        purpose: Purpose,
        bubbles: Vec<Outgoing>,
    ) -> Result<Unprompted, StoreError> {
        let texts: Vec<&str> = bubbles.iter().map(|bubble| bubble.text.as_str()).collect();
        let mut listed = turn.log().listed.clone();
        // A lone reminder has no numbers, so "2 done" still means the list before it.
        let is_lone = purpose == Purpose::Reminder && listed.len() == 1;
        let records = if is_lone { std::mem::take(&mut listed) } else { Vec::new() };
        let record = TurnRecord {
            event_id: turn.origin.event_id.clone(),
            at: turn.calendar.now,
            author: None,
            text: String::new(),
            reply: texts.join("\n"),
            language: turn.calendar.locale.language,
            exit: if purpose == Purpose::Brief { ExitReason::Brief } else { ExitReason::Reminder },
            usage: Default::default(),
            duration: Default::default(),
            tools: Vec::new(),
            records,
            listed,
            answered_at: turn.calendar.now,
        };
        let chat = self.gatekeeper.chat_of(&turn.notebook).await?;
        Ok(Unprompted { turn: record, purpose, chat, bubbles })
    }
}

fn owed_and_next(
    watch: &Watch,
    brief: Brief,
    until: DateTime<Utc>,
    turn: &Turn,
) -> (Vec<Alarm>, Option<Alarm>) {
    let (zone, after) = (turn.calendar.locale.zone, watch.through.max(until));
    match &watch.record {
        Some(record) => {
            let schedule = Schedule { record, armed_at: watch.armed_at, zone };
            (schedule.within(watch.through, until), schedule.first_after(after))
        }
        None => {
            let so_far = brief.alarms(watch.through, zone).take_while(|alarm| alarm.at <= until);
            let next = brief.alarms(after, zone).find(|alarm| alarm.at > after);
            (so_far.last().filter(|alarm| alarm.at > watch.through).into_iter().collect(), next)
        }
    }
}
