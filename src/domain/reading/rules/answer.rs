//! What a message would mean as the answer to a reminder.

use chrono::{DateTime, Days, TimeDelta, Timelike, Utc};

use super::{
    LeadClause, length,
    message::{trim_end, trim_start, without_courtesies},
    vocabulary::{manner::TIE_LAST, reminding::*},
    words::Words,
};
use crate::domain::{
    chat::{command::ReminderAction, wording::Calendar},
    series::reminder::{Lead, MORNING},
    time::{
        Moment, local_instant,
        phrase::{self, Leaning},
    },
};

const MAX_CHARACTERS: usize = 60;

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
    pub fn parse(text: &str, calendar: Calendar) -> Option<Self> {
        if text.chars().nth(MAX_CHARACTERS).is_some() || LeadClause::find(text).is_some() {
            return None;
        }
        let (words, is_question) = without_courtesies(&Words::new(text));
        let numbered = || {
            let (position, rest) = split_position(&words)?;
            let answer = Self::read(&rest, calendar)?;
            Some(Self { position: Some(position), is_bare: false, ..answer })
        };
        numbered().or_else(|| Self::read(&words, calendar)).filter(|_| !is_question)
    }

    fn new(action: ReminderAction, time: Option<DateTime<Utc>>) -> Self {
        Self { action, time, position: None, is_bare: false }
    }

    fn read(words: &Words, calendar: Calendar) -> Option<Self> {
        if words.is(&FINISHED) || trim_start(words, &[&ALREADY]).is(&FINISHED) {
            return Some(Self::new(ReminderAction::Done, None));
        }
        if words.is(&PICK_TIME) {
            return Some(Self::new(ReminderAction::At, None));
        }
        let closed = trim_end(words, &[&SNOOZE_LAST, &TIE_LAST]);
        // 「後天」, 「あとで」 and 「再来週」 only look as if they opened with a word for snoozing.
        let is_whole = closed.is(&LATER) || Self::at(&closed, true, calendar).is_some();
        let opened = trim_start(&closed, &[&SNOOZE_FIRST]);
        let time = if is_whole && length::read(opened.key()).is_none() { closed } else { opened };
        let is_bare = time.key() == trim_end(words, &[&TIE_LAST]).key();
        let is_later = words.without(&[&SNOOZE_LAST]).is(&LATER) || time.is(&LATER);
        if is_later || (time.is_blank() && words.has(&SNOOZE)) {
            return Some(Self::new(ReminderAction::InAnHour, None));
        }
        let answer = match time.is(&TOMORROW) {
            true => Self::new(ReminderAction::Tomorrow, None),
            false => Self::new(ReminderAction::At, Some(Self::at(&time, is_bare, calendar)?)),
        };
        Some(Self { is_bare, ..answer })
    }

    fn at(time: &Words, is_bare: bool, calendar: Calendar) -> Option<DateTime<Utc>> {
        let (zone, now) = (calendar.locale.zone, calendar.now.with_second(0)?.with_nanosecond(0)?);
        let length = time.key().strip_prefix("in ").unwrap_or(time.key());
        match length::read(length.strip_suffix(" later").unwrap_or(length)) {
            Some(Lead::Minutes(minutes)) => return Some(now + TimeDelta::minutes(minutes.into())),
            // 「3日」 alone is a date.
            Some(Lead::Days(days, _)) if !is_bare => {
                let wall = Moment::Instant(now).wall(zone) + Days::new(days.into());
                return Some(local_instant(wall, zone));
            }
            _ if time.key().chars().all(|c| c.is_ascii_digit()) => return None,
            _ => {}
        }
        let reading = phrase::read(time.typed(), calendar.context(Leaning::Future)).ok()?;
        match reading.start {
            _ if reading.repeat.is_some() || (is_bare && reading.end.is_some()) => None,
            Moment::Instant(at) => Some(at),
            // "Today" is how people ask for a list.
            Moment::Day(day) => {
                (day > calendar.today()).then(|| local_instant(day.and_time(MORNING), zone))
            }
        }
    }
}

/// 「2 明天」 and "done 2", but not 「2 小時後」.
fn split_position(words: &Words) -> Option<(usize, Words)> {
    if let Some(position) = words.after(&FINISHED).and_then(|rest| rest.key().parse().ok()) {
        return Some((position, words.head(words.find(&FINISHED)?.end)));
    }
    let (number, after) = words.key().split_at(words.key().find(|c: char| !c.is_ascii_digit())?);
    let is_set_off =
        after.starts_with(|c: char| c == ' ' || !c.is_ascii()) || after.starts_with(". ");
    let rest = Words::new(words.tail(number.len()).typed().trim_start_matches('.')).trimmed();
    let is_time = rest.starts(&UNIT) && !rest.is(&PICK_TIME);
    Some((number.parse().ok()?, rest)).filter(|_| is_set_off && !is_time)
}
