//! A correction in free words: 「欸等等那趟是昨天搭的啦」, "wait I misread it, it's an hour earlier".
//! It counts only just after a record, and only where no other rule made anything of the message.

use rust_decimal::Decimal;

use super::{message::Message, timed::times_in};
use crate::domain::{
    reading::grammar::{Class, Form, Slot, Words},
    record::operation::{Action, Recount},
    time::phrase::Leaning,
};

/// How many letters may stand between "not" and the value that it denies.
const DENIAL_REACH: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct Afterthought {
    /// What it may ask for, the likeliest first.
    pub actions: Vec<Action>,
    /// The thing that it names, which need not be the last record's: 「鍋貼那個其實91」.
    pub thing: Option<String>,
}

pub fn read(message: &Message) -> Afterthought {
    let words = &message.whole;
    if message.asks() || message.words.read_as(Form::Fact).is_some_and(|fact| fact.is_sure) {
        return Afterthought::default();
    }
    let actions = match recount(words)
        .map(Action::Recount)
        .or_else(|| shift(words))
        .or_else(|| renaming(words))
    {
        Some(action) => vec![action],
        None if words.is(Form::Afterthought) => values(words, message),
        None => Vec::new(),
    };
    let first = words.entries(Class::Category).next().filter(|_| words.is(Form::Misrecorded));
    let thing = first.and_then(|first| words.starting(Class::Category, first.range.start));
    Afterthought { actions, thing: thing.map(|thing| words.slice(thing.range.clone()).typed()) }
}

/// The form's value is `plus`, `minus`, `percent` or a factor.
fn recount(words: &Words) -> Option<Recount> {
    let found = words.read_as(Form::Recount)?;
    let amount = || Some(found.get(Slot::Value)?.as_amount()?.value);
    Some(match found.value {
        "plus" => Recount::Plus(amount()?),
        "minus" => Recount::Plus(-amount()?),
        "percent" => {
            let percent: Decimal = found.get(Slot::Number)?.key().parse().ok()?;
            Recount::Times(Decimal::ONE.checked_add(percent / Decimal::ONE_HUNDRED)?)
        }
        factor => Recount::Times(factor.parse().ok()?),
    })
}

/// The form's value is a sign, and a length unless the words give one.
fn shift(words: &Words) -> Option<Action> {
    let found = words.read_as(Form::Slip)?;
    Some(Action::Move(format!("{}{}", found.value, found.words(Slot::Length).key())))
}

/// 「打錯了 是晚餐」. Only the name of a thing or an event is taken for a new title.
fn renaming(words: &Words) -> Option<Action> {
    let name = words.read_as(Form::Misnamed)?.words(Slot::Text);
    name.is_only(&[Class::Category, Class::Event]).then(|| Action::Rename(name.typed()))
}

/// The amounts and then the times that the words do not deny.
fn values(words: &Words, message: &Message) -> Vec<Action> {
    let is_denied = |start: usize, end: usize| {
        let mut denials = words.entries(Class::DeniesNext).map(|denial| denial.range.end);
        let reaches = |denial: usize| {
            let between = words.slice(denial..start);
            (denial..=denial + DENIAL_REACH).contains(&start) && !between.has_digits()
        };
        denials.any(reaches) || words.starting(Class::DeniesLast, words.skip_soft(end)).is_some()
    };
    let times = times_in(words, message.calendar.context(Leaning::Future));
    let is_in_time = |at: usize| times.iter().any(|time| time.span().contains(&at));
    let moves = (times.iter().filter(|time| !is_denied(time.span().start, time.span().end)))
        .map(|time| Action::Move(time.words(words).typed()));
    let amounts = words.amounts().into_iter().filter(|amount| {
        !is_in_time(amount.range.start) && !is_denied(amount.range.start, amount.range.end)
    });
    let mut amounts = Vec::from_iter(amounts);
    // Of two that both stand, one is a price, a share or the change, and nothing says which.
    if amounts.len() > 1 {
        amounts.clear();
    }
    let home = message.calendar.locale.currency;
    let amounts =
        amounts.iter().map(|it| Action::SetAmount(it.value.to_string(), it.currency(home)));
    amounts.chain(moves).collect()
}
