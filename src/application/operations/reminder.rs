//! Done and snooze, in answer to a reminder.

use chrono::{DateTime, Days, NaiveDate, TimeDelta, Timelike, Utc};

use super::{
    executor::Executor,
    outcome::{Outcome, Question, Refusal},
    targets::which,
};
use crate::{
    domain::{
        chat::command::ReminderAction,
        record::{
            Record, Status,
            edit::Edit,
            journal::Progress,
            operation::{Action, ReminderReply, Via},
        },
        series::{
            self,
            alteration::{Alteration, Occasion},
            reminder::MORNING,
        },
        time::{Moment, local_instant},
    },
    ports::StoreError,
};

impl Executor {
    pub(super) async fn answer_reminder(
        &mut self,
        reply: ReminderReply,
    ) -> Result<Outcome, StoreError> {
        let ids = match reply.position {
            Some(position) => position.checked_sub(1).and_then(|at| reply.subjects.get(at..=at)),
            None => Some(reply.subjects.as_slice()),
        };
        let mut records = self.records(ids.unwrap_or_default()).await?;
        if records.iter().any(is_open) {
            records.retain(is_open);
        }
        records.retain(|record| reply.action != ReminderAction::Skip || record.repeat.is_some());
        if let Some(instead) = self.obstacle(&reply, &records) {
            return Ok(instead);
        }
        let mut edits = Vec::new();
        for record in records {
            let occurrence =
                self.reminders.occurrence(&self.notebook, &reply.reminder, &record.id).await?;
            let edit = match self.snooze_until(&reply, occurrence) {
                _ if reply.action == ReminderAction::Skip => self.skipping(&record, occurrence),
                None => Edit { status: Some(Status::Done), occurrence, ..Edit::default() },
                Some(_) if !is_open(&record) => Edit::default(),
                snooze => Edit { snooze, ..Edit::default() },
            };
            edits.push((record, edit));
        }
        self.edit(edits, Progress::Complete).await
    }

    /// Changes nothing if that occurrence has been skipped or finished since.
    fn skipping(&self, record: &Record, occurrence: Option<Moment>) -> Edit {
        let zone = self.calendar.locale.zone;
        let is_open =
            |start: &Moment| series::starts(record, start.start(zone), zone).next() == Some(*start);
        let occasion = occurrence.filter(is_open).map(|start| Occasion::Near(start.start(zone)));
        Edit { alteration: occasion.map(|it| Alteration::Skip(vec![it])), ..Edit::default() }
    }

    /// The question or refusal that the reply meets, if any.
    fn obstacle(&self, reply: &ReminderReply, records: &[Record]) -> Option<Outcome> {
        let refuse = |refusal| Some(Outcome::Refused(refusal));
        match (reply.action, reply.time) {
            _ if records.is_empty() => match (reply.via, reply.position) {
                (Via::Button, _) => refuse(Refusal::StaleButton),
                (Via::Words, None) => refuse(Refusal::NoSubject),
                (Via::Words, Some(_)) => refuse(Refusal::NoSuchNumber),
            },
            (ReminderAction::Done, _) if records.len() > 1 => {
                Some(which(&Action::Finish, records.to_vec()))
            }
            (ReminderAction::At, None) => {
                Some(Outcome::Asked(Question::SnoozeTime(reply.position)))
            }
            (ReminderAction::At, Some(time)) if time <= self.calendar.now => {
                refuse(Refusal::TimeHasPassed(time))
            }
            _ => None,
        }
    }

    /// `None` for done.
    fn snooze_until(
        &self,
        reply: &ReminderReply,
        occurrence: Option<Moment>,
    ) -> Option<DateTime<Utc>> {
        match reply.action {
            ReminderAction::Done | ReminderAction::Skip => None,
            ReminderAction::InAnHour => {
                (self.calendar.now + TimeDelta::hours(1)).with_second(0)?.with_nanosecond(0)
            }
            ReminderAction::Tomorrow => Some(self.tomorrow(occurrence, reply.sent_at)),
            ReminderAction::At => reply.time,
        }
    }

    /// The same time of day on the day after the reminder, which after midnight is today.
    fn tomorrow(&self, occurrence: Option<Moment>, sent_at: DateTime<Utc>) -> DateTime<Utc> {
        let (zone, now) = (self.calendar.locale.zone, self.calendar.now);
        let time = match occurrence {
            Some(timed @ Moment::Instant(_)) => timed.wall(zone).time(),
            _ => MORNING,
        };
        let after = |day: NaiveDate| local_instant((day + Days::new(1)).and_time(time), zone);
        let is_small_hours = now.with_timezone(&zone).hour() < 4;
        Some(after(Moment::Instant(sent_at).day(zone)))
            .filter(|at| is_small_hours && *at > now)
            .unwrap_or(after(self.calendar.today()))
    }
}

fn is_open(record: &Record) -> bool {
    record.status != Some(Status::Done)
}
