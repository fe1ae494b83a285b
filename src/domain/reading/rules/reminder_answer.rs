//! What a message would mean as the answer to a reminder.

use chrono::{DateTime, Days, TimeDelta, Timelike, Utc};

use super::{LeadClause, message::Message};
use crate::domain::{
    chat::{command::ReminderAction, wording::Calendar},
    reading::grammar::{Form, Match, Slot, Words},
    series::reminder::{Lead, MORNING},
    time::{
        Moment, local_instant,
        phrase::{self, Leaning},
    },
};

const MAX_LETTERS: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReminderAnswer {
    pub action: ReminderAction,
    /// For [`ReminderAction::At`], unless the user has only asked to pick one.
    pub time: Option<DateTime<Utc>>,
    pub position: Option<usize>,
    /// It is a time and nothing else, which may as well ask for a list.
    pub is_bare: bool,
}

impl ReminderAnswer {
    /// The form's value is the action, and a guess is a bare time.
    pub fn read(whole: &Words, calendar: Calendar) -> Option<Self> {
        if whole.len() > MAX_LETTERS || LeadClause::find(whole, calendar).is_some() {
            return None;
        }
        let message = Message::new(whole, calendar);
        let found = message.words.read_as(Form::ReminderAnswer)?;
        let position = found.get(Slot::Number).map(|it| it.key().parse()).transpose().ok()?;
        let has_time = found.range(Slot::When).or(found.range(Slot::Length)).is_some();
        let time = if has_time { Some(time(&found, calendar)?) } else { None };
        let is_bare = !found.is_sure && position.is_none();
        let answer = Self { action: found.value.parse().ok()?, time, position, is_bare };
        (!message.is_marked_question).then_some(answer)
    }
}

fn time(found: &Match, calendar: Calendar) -> Option<DateTime<Utc>> {
    let (zone, now) = (calendar.locale.zone, calendar.now.with_second(0)?.with_nanosecond(0)?);
    let words = found.get(Slot::Length).or_else(|| found.get(Slot::When))?;
    match words.as_length() {
        Some(Lead::Minutes(minutes)) => return Some(now + TimeDelta::minutes(minutes.into())),
        // 「3日」 alone is a date.
        Some(Lead::Days(days, _)) if found.is_sure => {
            let wall = Moment::Instant(now).wall(zone) + Days::new(days.into());
            return Some(local_instant(wall, zone));
        }
        _ if words.as_amount().is_some() => return None,
        _ => {}
    }
    let context = Calendar { now, ..calendar }.context(Leaning::Future);
    let timing = phrase::read(&words.typed(), context).ok()?;
    match timing.start {
        _ if timing.repeat.is_some() || (!found.is_sure && timing.end.is_some()) => None,
        Moment::Instant(at) => Some(at),
        // "Today" is how people ask for a list.
        Moment::Day(day) => {
            (day > calendar.today()).then(|| local_instant(day.and_time(MORNING), zone))
        }
    }
}
