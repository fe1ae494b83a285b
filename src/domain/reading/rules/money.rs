//! Money that has been spent or received, and money that is still to be paid.

use std::ops::Range;

use chrono::TimeDelta;

use super::{
    Intent,
    message::{Message, is_accounted_for},
    plans, statements,
    sum::{Evidence, Sum},
    targets,
    timed::Timed,
};
use crate::domain::{
    chat::wording::{Calendar, say},
    reading::grammar::{Amount, Class, Entry, Form, Slot, Words},
    record::{
        RecordKind,
        operation::{Action, Doubt, Draft, Operation, Payment, Terms},
    },
    time::{
        Moment,
        phrase::{Leaning, Timing},
    },
};

/// Lunch may be written down a little before its hour.
const EARLY: TimeDelta = TimeDelta::minutes(30);
const OVERDUE_DAYS: i64 = 60;

pub fn read(message: &Message) -> Option<Intent> {
    let (behind, ahead) = (message.timed(Leaning::Past), message.timed(Leaning::Future));
    let (words, home) = (&behind.rest, message.calendar.locale.currency);
    let Some(sum) = Sum::find(words, home) else {
        // A second sum may be a tip, a price or the first in another currency.
        let has_several = words.amounts().iter().filter(|it| it.is_marked()).count() > 1;
        return has_several.then(|| statements::note(message));
    };
    if sum.evidence == Evidence::Against {
        return None;
    }
    let is_received = words.read_as(Form::Received).is_some_and(|found| found.is_sure);
    let is_quoted =
        words.ending(Class::Asked, words.head(sum.amount.range.start).trimmed().len()).is_some();
    let is_hired = words.read_as(Form::Paid).is_some_and(|found| found.value == "hired");
    if (tells(words, Class::NotSpent, &sum) && !is_received && !is_hired)
        || is_quoted
        || (words.has(Class::Doubting) && !words.is(Form::Paid))
        || is_unworked(words, &sum)
    {
        return (ahead.days_ahead().is_none_or(|days| days <= 0))
            .then(|| statements::note(message));
    }
    if !is_received && is_still_to_pay(&behind, &ahead, message.calendar) {
        return bill(message, &behind, ahead);
    }
    let is_story =
        words.is(Form::Chat) && sum.evidence < Evidence::Currency && !words.is(Form::Paid);
    if is_story
        || (sum.evidence == Evidence::Shape
            && (behind.has_clock() && behind.said.has_digits() || words.is(Form::Errand)))
    {
        return None;
    }
    let name = if sum.name.is_blank() { words.cut(sum.places.clone()) } else { sum.name.clone() };
    if name.trimmed().keys().is_empty() {
        return None;
    }
    let kind = match is_received || is_income(words) {
        true => RecordKind::Income,
        false => RecordKind::Expense,
    };
    let doubt = (sum.evidence == Evidence::Shape).then_some(Doubt::Spending);
    let draft = Draft { doubt, ..entry(kind, &name, &sum, &behind) };
    let is_sure = sum.is_all_known() && is_plain(&sum, &behind) && kind == RecordKind::Expense;
    let intent = Intent::add(is_sure, draft);
    Some(match payment(message).filter(|_| kind == RecordKind::Expense) {
        Some(pay) => {
            let deed = words.cut(sum.places);
            intent.into_guess().after_trying(Operation::Change(targets::of_deed(&deed), pay))
        }
        None => intent,
    })
}

/// After a label such as 「記帳」, which settles that the number is money and stands in for a name.
pub fn labelled(message: &Message, kind: RecordKind, label: &Words) -> Option<Intent> {
    let (timed, home) = (message.timed(Leaning::Past), message.calendar.locale.currency);
    let sum = Sum::find(&timed.rest, home)
        .or_else(|| Sum::of(&timed.rest, timed.rest.name_as_amount()?, home));
    let Some(sum) = sum.filter(|sum| !is_unworked(&timed.rest, sum)) else {
        return (!timed.rest.amounts().is_empty()).then(|| statements::note(message));
    };
    let name = if sum.name.is_blank() { label } else { &sum.name };
    let is_sure = is_plain(&sum, &timed) && is_accounted_for(name);
    Some(Intent::add(is_sure, entry(kind, name, &sum, &timed)))
}

/// The action for a task, if the message says that something was paid or bought.
pub fn payment(message: &Message) -> Option<Action> {
    let (timed, home) = (message.timed(Leaning::Past), message.calendar.locale.currency);
    let sum = Sum::find(&timed.rest, home).filter(|sum| sum.evidence > Evidence::Against);
    let name =
        sum.as_ref().map_or_else(|| timed.rest.trim(&[Class::MoneyTie]), |it| it.name.clone());
    let is_paid = timed.rest.is(Form::Paid) || (sum.is_some() && timed.rest.is(Form::Past));
    (is_paid && !timed.rest.is(Form::Unfinished)).then(|| {
        Action::Pay(Payment {
            name: if targets::is_nameless(&name) { String::new() } else { name.typed() },
            is_transfer: timed.rest.is(Form::Transfer),
            amount: sum.map(|it| (it.money.major().to_string(), it.money.currency)),
            day: timed.day().filter(|_| timed.timing().is_some_and(|it| it.names_day)),
        })
    })
}

/// The task for an amount that is still to be paid, if `title` holds one.
pub fn to_pay(title: &Words, timed: &Timed, calendar: Calendar) -> Option<Draft> {
    let sum =
        Sum::find(title, calendar.locale.currency).filter(|it| it.evidence > Evidence::Shape)?;
    let rest = title.cut(sum.places.clone());
    let is_payment = title.is(Form::Unpaid) || title.has(Class::Bill);
    let name = sum.name.trim(&[Class::Owing, Class::MoneyTie]).untied();
    if !is_payment || name.is_blank() || is_unworked(title, &sum) {
        return None;
    }
    let has_verb = rest.untied().read_as(Form::Errand).is_some_and(|_| rest.is(Form::Unpaid));
    let language = title.language();
    let mut draft =
        plans::draft(RecordKind::Task, &if has_verb { rest.untied() } else { name }, timed);
    if !has_verb {
        draft.content = say!(language, "title.pay", name = draft.content);
    }
    Some(Draft { money: Some(sum.money), ..draft })
}

fn bill(message: &Message, behind: &Timed, mut ahead: Timed) -> Option<Intent> {
    // A date that has just passed makes the bill late, not next year's.
    let is_late = behind.days_ahead().is_some_and(|days| (-OVERDUE_DAYS..0).contains(&days))
        && ahead.days_ahead().is_some_and(|days| !(0..300).contains(&days));
    if is_late {
        (ahead.when, ahead.rest) = (None, message.words.clone());
    }
    let mut draft = to_pay(&ahead.rest, &ahead, message.calendar)?;
    draft.doubt = draft.doubt.or(is_late.then_some(Doubt::Time));
    let intent = Intent::add(false, draft);
    // 「電費2340還沒繳」 may only say how a stored task stands.
    let standing = ahead.rest.read_as(Form::NotYet).filter(|_| ahead.when.is_none());
    let name = standing.map(|found| found.words(Slot::Before).join(&found.words(Slot::After)));
    Some(match name.map(|name| targets::read(&name, message)) {
        Some(target) => intent.after_trying(Operation::Change(target, Action::Leave)),
        None => intent,
    })
}

fn is_still_to_pay(behind: &Timed, ahead: &Timed, calendar: Calendar) -> bool {
    let words = &behind.rest;
    if words.is(Form::Unpaid) || words.is(Form::Intention) || behind.repeats() {
        return !words.is(Form::Paid) || behind.repeats();
    }
    let Some((back, forward)) = behind.days_ahead().zip(ahead.days_ahead()) else { return false };
    let is_later_today = ahead.timing().is_some_and(|it| {
        let is_later = matches!(it.start, Moment::Instant(at) if at > calendar.now + EARLY);
        is_later && forward == 0 && (ahead.said.has_digits() || ahead.said.has(Class::DateMark))
    });
    let is_weekday = forward - back == 7;
    let is_appointment = ahead.has_clock() && words.has(Class::Event);
    match () {
        () if words.is(Form::Paid) || words.is(Form::Past) => {
            back > 0 || (forward > 0 && forward * 6 < -back)
        }
        () if back > 0 || is_later_today || ahead.is_deadline() => true,
        // "Shoes on Saturday $45" were bought, where "rent Saturday 900" may be due.
        () if is_weekday && !words.has(Class::Bill) && !is_appointment => {
            ahead.rest.amounts().is_empty()
        }
        () => forward > 0 && forward < -back && ahead.timing().is_some_and(|it| it.names_day),
    }
}

/// 収入印紙 is bought, and wages may be paid out.
pub fn is_income(words: &Words) -> bool {
    let is_named = words.entries(Class::Income).any(|word| !words.is_inside_name(word.range.end));
    (is_named && !words.is(Form::Paid) || words.is(Form::Received)) && !words.has(Class::PaidOut)
}

/// Only a day dates an entry: 「早上咖啡 60」 is today's, whatever the hour.
pub fn entry(kind: RecordKind, name: &Words, sum: &Sum, timed: &Timed) -> Draft {
    let is_one_day = |it: &Timing| it.names_day && !matches!(it.end, Some(Moment::Day(_)));
    let when = timed.when.clone().filter(|when| when.as_ref().map_or(true, is_one_day));
    let terms = Terms { working: sum.working.clone(), ..Terms::default() };
    Draft { when, money: Some(sum.money), terms, ..Draft::new(kind, name.typed()) }
}

/// One amount, and no date but one that can be read one way only.
fn is_plain(sum: &Sum, timed: &Timed) -> bool {
    timed.is_clear
        && timed.days_ahead().is_none_or(|days| (-2..=0).contains(&days))
        && !timed.has_clock()
        && sum.name.amounts().is_empty()
        && sum.evidence > Evidence::Against
        && !timed.rest.has(Class::Complication)
}

/// Whether a word of the class speaks of the amount. It may be part of a name ("banana split"), or
/// a noun that only describes the thing that was bought: the 返品 of 「返品の送料 750円」.
fn tells(words: &Words, class: Class, sum: &Sum) -> bool {
    let things = || {
        [Class::Category, Class::Purchase, Class::Income]
            .into_iter()
            .flat_map(|it| words.entries(it))
    };
    words.entries(class).any(|word| {
        let Range { start, end } = word.range;
        let holds_it =
            |it: &Entry| it.range.start <= start && end <= it.range.end && it.range != word.range;
        let is_described =
            |it: &Entry| end <= it.range.start && it.range.end <= sum.amount.range.start;
        !things().any(|it| holds_it(it) || (word.value() == "noun" && is_described(it)))
    })
}

/// Whether there is arithmetic that the sum has not done.
fn is_unworked(words: &Words, sum: &Sum) -> bool {
    (sum.name.has(Class::Reckoning) && tells(words, Class::Reckoning, sum))
        || (sum.working.is_none() && is_operand(words, &sum.amount))
}

/// Neither number in 「晚餐 1200元 / 400」 is what was paid.
fn is_operand(words: &Words, amount: &Amount) -> bool {
    let is_number = |side: &Words, at: Option<usize>| {
        at.and_then(|at| side.keys().get(at)).is_some_and(char::is_ascii_digit)
    };
    let (before, after) = (words.head(amount.range.start), words.tail(amount.range.end));
    let spaces =
        |keys: &mut dyn Iterator<Item = &char>| keys.take_while(|key| **key == ' ').count();
    let left =
        before.ending(Class::Operator, before.len() - spaces(&mut before.keys().iter().rev()));
    let right = after.starting(Class::Operator, spaces(&mut after.keys().iter()));
    // The X of "Ryzen 7600X $7990" ends a name.
    let is_suffix = |it: &&Entry| {
        it.range.end < before.len() && is_number(&before, it.range.start.checked_sub(1))
    };
    left.filter(|operator| !is_suffix(operator)).is_some_and(|operator| {
        before
            .head(operator.range.start)
            .trimmed()
            .amounts()
            .last()
            .is_some_and(|it| it.range.end + 1 >= operator.range.start)
    }) || right.is_some_and(|operator| {
        let start = after.skip_soft(operator.range.end);
        is_number(&after, Some(start)) && after.starting(Class::Category, start).is_none()
    })
}
