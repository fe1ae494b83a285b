//! A correction in free words: 「欸等等那趟是昨天搭的啦」, "wait I misread it, it's an hour earlier".
//! It counts only just after a record, and only where no other rule made anything of the message.

use super::{message::Message, timed::times_in};
use crate::domain::{
    reading::grammar::{Class, Form, Slot, Words},
    record::operation::{Action, Recount},
    time::phrase::Leaning,
};

/// What it may ask for, the likeliest first.
pub fn read(message: &Message) -> Vec<Action> {
    let words = &message.whole;
    if message.asks() || message.words.read_as(Form::Fact).is_some_and(|fact| fact.is_sure) {
        return Vec::new();
    }
    match step(words) {
        Some(action) => vec![action],
        None if words.is(Form::Afterthought) => values(words, message),
        None => Vec::new(),
    }
}

/// A change that is reckoned from what the record has.
fn step(words: &Words) -> Option<Action> {
    if let Some(found) = words.read_as(Form::Recount) {
        return Some(Action::Recount(match found.value {
            "tenfold" => Recount::Tenfold,
            "tenth" => Recount::Tenth,
            _ => Recount::Plus(found.get(Slot::Value)?.as_amount()?.value.to_string()),
        }));
    }
    let found = words.read_as(Form::Afterthought)?;
    let sign = if found.value == "earlier" { '-' } else { '+' };
    Some(Action::Move(format!("{sign}{}", found.get(Slot::Length)?.key())))
}

/// The amounts and then the times that the words do not deny. The last word counts most.
fn values(words: &Words, message: &Message) -> Vec<Action> {
    let is_denied = |start: usize, end: usize| {
        let before = words.head(start).trimmed();
        before.ending(Class::DeniesNext, before.len()).is_some()
            || words.starting(Class::DeniesLast, words.skip_soft(end)).is_some()
    };
    let times = times_in(words, message.calendar.context(Leaning::Future));
    let is_in_time = |at: usize| times.iter().any(|time| time.span().contains(&at));
    let moves = (times.iter().filter(|time| !is_denied(time.span().start, time.span().end)))
        .map(|time| Action::Move(time.words(words).typed()));
    let amounts = words.amounts().into_iter().filter(|amount| {
        !is_in_time(amount.range.start) && !is_denied(amount.range.start, amount.range.end)
    });
    let home = message.calendar.locale.currency;
    let amounts = amounts.map(|it| Action::SetAmount(it.value.to_string(), it.currency(home)));
    moves.chain(amounts).rev().collect()
}
