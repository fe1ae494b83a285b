//! When the server may exit, and which wake-up call it needs. It exits only if nothing is
//! pending, or something is certain to start it again in time.

pub mod outlook;
#[cfg(test)]
mod tests;

use chrono::{DateTime, TimeDelta, Utc};

/// A call comes this long before a reminder, which covers a cold start and one retry.
const CALL_LEAD: TimeDelta = TimeDelta::seconds(60);
/// A call any sooner could meet the process that booked it on its way out.
const SHORTEST_SLEEP: TimeDelta = TimeDelta::seconds(10);
/// QStash's free plan books seven days ahead. The call at the horizon books the next one.
const HORIZON: TimeDelta = TimeDelta::days(6);
const NOTION_VISITS: TimeDelta = TimeDelta::hours(1);
/// For a heartbeat that comes late.
const HEARTBEAT_SLACK: TimeDelta = TimeDelta::minutes(5);
/// How long a process that was started for a tick waits for anything else.
const AFTER_TICK: TimeDelta = TimeDelta::seconds(2);

#[derive(Debug, Clone, Default)]
pub struct Situation {
    pub now: DateTime<Utc>,
    pub has_work: bool,
    pub next_reminder: Option<DateTime<Utc>>,
    /// Notion is connected, and has no webhook by which an edit there would start the server.
    pub has_notion: bool,
    /// `None` unless one is set up and has been seen.
    pub heartbeat: Option<Heartbeat>,
    /// The earliest confirmed call that has not come yet.
    pub next_call: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Heartbeat {
    pub period: TimeDelta,
    pub seen_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum StayUp {
    #[strum(to_string = "a message, a send or a Notion row is pending")]
    Work,
    #[strum(to_string = "a reminder is near")]
    ReminderIsNear,
    #[strum(to_string = "a reminder waits, and nothing is certain to wake the server for it")]
    NoWakerForReminder,
    #[strum(to_string = "Notion is connected, and nothing is certain to wake the server for it")]
    NoWakerForNotion,
}

impl Situation {
    /// `None` if it is safe to exit.
    pub fn reason_to_stay_up(&self) -> Option<StayUp> {
        // A call that is about to come could meet the closing port.
        let is_called = self.is_called_by(self.latest_call())
            && !self.is_called_by(Some(self.now + SHORTEST_SLEEP));
        // Two periods, so that one beat may be missed.
        let beats =
            self.heartbeat.filter(|beat| (self.now - beat.seen_at).abs() <= beat.period * 2);
        let beats_before =
            |due| beats.is_some_and(|beat| self.now + beat.period * 2 + HEARTBEAT_SLACK < due);
        if self.has_work {
            Some(StayUp::Work)
        } else if self.is_reminder_near() {
            Some(StayUp::ReminderIsNear)
        } else if self.next_reminder.is_some_and(|due| !is_called && !beats_before(due)) {
            Some(StayUp::NoWakerForReminder)
        } else if self.has_notion && !is_called && beats.is_none() {
            Some(StayUp::NoWakerForNotion)
        } else {
            None
        }
    }

    /// The call that a running server lacks. It sees to a near reminder itself.
    pub fn call_to_book(&self) -> Option<DateTime<Utc>> {
        self.latest_call().filter(|at| !self.is_reminder_near() && !self.is_called_by(Some(*at)))
    }

    /// The call that a server lacks which must stop now, whatever is pending.
    pub fn parting_call(&self) -> Option<DateTime<Utc>> {
        if self.has_work || self.is_reminder_near() {
            Some(self.now + SHORTEST_SLEEP).filter(|soon| !self.is_called_by(Some(*soon)))
        } else {
            self.call_to_book()
        }
    }

    fn is_reminder_near(&self) -> bool {
        self.next_reminder.is_some_and(|due| due - self.now <= CALL_LEAD + SHORTEST_SLEEP)
    }

    fn latest_call(&self) -> Option<DateTime<Utc>> {
        let reminder = self.next_reminder.map(|due| (due - CALL_LEAD).min(self.now + HORIZON));
        reminder.into_iter().chain(self.has_notion.then(|| self.now + NOTION_VISITS)).min()
    }

    /// An earlier call does as well, since the server that it starts books the next.
    fn is_called_by(&self, latest: Option<DateTime<Utc>>) -> bool {
        self.next_call.zip(latest).is_some_and(|(call, latest)| self.now < call && call <= latest)
    }
}

/// What counts against being idle. Health checks, strangers and stray requests are not in it.
#[derive(Debug, Clone, Copy)]
pub struct Activity {
    pub started_at: DateTime<Utc>,
    pub last_message: Option<DateTime<Utc>>,
    pub first_tick: Option<DateTime<Utc>>,
}

impl Activity {
    pub fn idle_from(&self, quiet: TimeDelta) -> DateTime<Utc> {
        match (self.last_message.filter(|at| *at >= self.started_at), self.first_tick) {
            (Some(message), _) => message + quiet,
            (None, Some(tick)) => (tick + AFTER_TICK).min(self.started_at + quiet),
            (None, None) => self.started_at + quiet,
        }
    }
}
