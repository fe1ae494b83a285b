//! Birthdays and anniversaries, which come round every year without being told to.

use super::{Intent, message::Message};
use crate::domain::{
    reading::grammar::{Class, Form, Slot},
    record::{RecordKind, operation::Draft},
    time::{
        Moment, Repeat,
        phrase::{Leaning, Timing},
    },
};

pub fn read(message: &Message) -> Option<Intent> {
    if !message.words.has(Class::Anniversary) || message.asks() {
        return None;
    }
    let (timed, calendar) = (message.timed(Leaning::Future), message.calendar);
    let after = timed.rest.read_as(Form::Anniversary)?.range(Slot::After);
    let title = timed.rest.head(after.map_or(timed.rest.len(), |after| after.start)).untied();
    let timing =
        timed.timing().filter(|it| it.end.is_none() && it.repeat.is_none() && timed.is_clear)?;
    let Moment::Day(day) = timing.start else { return None };
    if title.is(Form::Errand)
        || !title.amounts().is_empty()
        || super::changes::read(message).is_some_and(|it| it.drafts().is_empty())
    {
        return None;
    }
    // A year of birth only says when it began.
    let (repeat, zone) = (Repeat::yearly(day, timing.lunar), calendar.locale.zone);
    let start = repeat.next(timing.start, Moment::Day(calendar.today()).start(zone), zone)?;
    let when =
        Some(Ok(Timing { start, repeat: Some(repeat), alternative: None, ..timing.clone() }));
    Some(Intent::add(false, Draft { when, ..Draft::new(RecordKind::Event, title.typed()) }))
}
