//! The worker that puts what has come due into the outbox.

mod recheck;

use std::sync::Arc;

use chrono::{DateTime, Days, TimeDelta, Utc};
use chrono_tz::Tz;
use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::notion_notices::NotionNotices;
use crate::{
    application::{
        access::Gatekeeper,
        operations::{Executor, Notebooks, Outcome},
        present,
        wakers::Wakers,
    },
    domain::{
        chat::{
            delivery::{BRIEF_LIFE, Purpose},
            event::{Body, Chat, EventId, InboundEvent},
            group,
            outgoing::Outgoing,
            turn::{ExitReason, TurnRecord},
            wording::Calendar,
        },
        notebook::NotebookId,
        record::{
            Record, RecordId,
            journal::Progress,
            operation::{Operation, Query},
        },
        series::reminder::{Alarm, Brief, Schedule},
        time::Period,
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
    pub notebooks: Notebooks,
    /// Whether the owner's scheduled prompts are answered, rather than reminded of.
    pub runs_prompts: bool,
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
            let next_at = self.wakers.pulses.reminders.pass(pass).await.unwrap_or_else(|error| {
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
            let calendar = self.notebooks.calendar(&notebook, self.clock.now()).await?;
            self.reminders.rezone(&notebook, calendar.locale.zone).await?;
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
        let executor = self.notebooks.open(notebook, now).await?;
        let zone = executor.calendar().locale.zone;
        let runs_prompts = self.runs_prompts && *notebook == NotebookId::owner();
        let brief = executor.preferences().await?.brief.unwrap_or(Brief::Off);
        let (mut advances, mut owed, mut messages) = (Vec::new(), Vec::new(), Vec::new());
        let mut prompts = Vec::new();
        for mut watch in watches {
            let (candidates, next) = owed_and_next(&watch, brief, until, zone);
            watch.through = watch.through.max(until);
            let mut alarm = None;
            for candidate in candidates {
                if alarm.is_none() && !self.reminders.was_sent(notebook, &watch, &candidate).await?
                {
                    alarm = Some(candidate);
                }
            }
            let sent = match (alarm, &watch.record) {
                (Some(alarm), Some(record)) if runs_prompts && record.is_scheduled_prompt() => {
                    let prompt = self.prompt(notebook, record, &alarm).await?;
                    let sent = Some((alarm, prompt.event.id.clone()));
                    prompts.push(prompt);
                    sent
                }
                (Some(alarm), Some(record)) => {
                    owed.push((record.clone(), alarm.clone()));
                    Some((alarm, executor.origin().event_id.clone()))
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
            messages.push(self.reminder(&executor, &owed).await?);
        }
        self.reminders.advance(notebook, zone, &advances, &messages, &prompts).await?;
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
        notebook: &NotebookId,
        record: &Record,
        alarm: &Alarm,
    ) -> Result<Admitted, StoreError> {
        let event = InboundEvent {
            id: EventId::of_scheduled_prompt(),
            chat: self.gatekeeper.chat_of(notebook).await?.unwrap_or_else(Chat::page),
            member: None,
            occurred_at: alarm.at,
            reply_token: None,
            body: Body::Scheduled { text: record.content.as_str().to_owned() },
        };
        Ok(Admitted { event, notebook: notebook.clone() })
    }

    async fn reminder(
        &self,
        executor: &Executor,
        owed: &[(Record, Alarm)],
    ) -> Result<Unprompted, StoreError> {
        let mut bubbles =
            present::reminders::reminder(owed, &executor.origin().event_id, executor.calendar());
        if let Some(first) = bubbles.first_mut().filter(|_| executor.is_in_group()) {
            let known = self.reminders.members(executor.notebook()).await?;
            let people = owed.iter().flat_map(|(record, _)| group::to_remind(record, &known));
            first.mentions = people.unique_by(|it| &it.id).cloned().collect();
        }
        let shown = present::reminders::shown(owed).iter().map(|(record, _)| record.id.clone());
        let is_routine = owed.iter().all(|(record, _)| record.repeat.is_some());
        let purpose = if is_routine { Purpose::Routine } else { Purpose::Reminder };
        self.address(executor, purpose, bubbles, shown.collect()).await
    }

    /// Today and what is overdue, if there is anything.
    async fn brief(
        &self,
        notebook: &NotebookId,
        now: DateTime<Utc>,
    ) -> Result<Option<Unprompted>, StoreError> {
        let mut executor = self.notebooks.open(notebook, now).await?;
        let (calendar, today) = (executor.calendar(), executor.calendar().today());
        let today = Period::days(today, today + Days::new(1), calendar.locale.zone);
        let agenda = Operation::Query(Query::Agenda(today));
        match executor.execute(agenda, Progress::Complete).await? {
            Outcome::Listed(_, agenda) if !agenda.found.records.is_empty() => {
                let event = &executor.origin().event_id;
                let (mut brief, state) = present::reminders::brief(today, &agenda, event, calendar);
                for flaw in executor.calendar_flaws().await? {
                    brief.add_line(&present::imports::calendar_flaw(flaw, calendar));
                }
                let listed = agenda.found.records.into_iter().map(|record| record.id).collect();
                let mut message =
                    self.address(&executor, Purpose::Brief, vec![brief], listed).await?;
                message.turn.state = Some(state);
                Ok(Some(message))
            }
            _ => Ok(None),
        }
    }

    /// The message goes into the history as a turn, so that buttons, quotes and "2 done" follow it.
    async fn address(
        &self,
        executor: &Executor,
        purpose: Purpose,
        bubbles: Vec<Outgoing>,
        mut listed: Vec<RecordId>,
    ) -> Result<Unprompted, StoreError> {
        let Calendar { locale, now } = executor.calendar();
        let texts: Vec<&str> = bubbles.iter().map(|bubble| bubble.text.as_str()).collect();
        // A lone reminder has no numbers, so "2 done" still means the list before it.
        let is_lone = purpose.is_reminder() && listed.len() == 1;
        let records = if is_lone { std::mem::take(&mut listed) } else { Vec::new() };
        let turn = TurnRecord {
            event_id: executor.origin().event_id.clone(),
            at: now,
            author: None,
            text: String::new(),
            reply: texts.join("\n"),
            language: locale.language,
            exit: if purpose == Purpose::Brief { ExitReason::Brief } else { ExitReason::Reminder },
            usage: Default::default(),
            duration: Default::default(),
            tools: Vec::new(),
            records,
            listed,
            state: Some(Default::default()),
            answered_at: now,
        };
        let chat = self.gatekeeper.chat_of(executor.notebook()).await?;
        Ok(Unprompted { turn, purpose, chat, bubbles })
    }
}

fn owed_and_next(
    watch: &Watch,
    brief: Brief,
    until: DateTime<Utc>,
    zone: Tz,
) -> (Vec<Alarm>, Option<Alarm>) {
    let after = watch.through.max(until);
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
