//! Entries that book themselves: rent, subscriptions, salary and instalments.

use chrono::{Datelike, Months, NaiveDate};
use rust_decimal::Decimal;

use crate::domain::{
    reading::{
        grammar::{Class, Form, Slot, Words},
        rules::{
            Intent,
            message::Message,
            money, ordinary, statements,
            sum::{Evidence, Sum},
            targets,
            timed::times_in,
        },
    },
    record::{
        RecordKind,
        operation::{Action, Draft, Name, Operation, Target, Terms},
    },
    time::{
        Moment, Repeat,
        phrase::{Leaning, Timing},
    },
};

const MAX_INSTALMENTS: usize = 360;

pub(super) fn read(message: &Message) -> Option<Intent> {
    (stop(message).or_else(|| instalments(message)))
        .or_else(|| repeating(message))
        .or_else(|| new_price(message))
}

fn stop(message: &Message) -> Option<Intent> {
    let found = message.words.read_as(Form::StopBooking)?;
    let timed = message.timed(Leaning::Future);
    let later = timed.day().filter(|day| *day > message.calendar.today());
    let action = later.map_or(Action::StopBooking, |day| Action::Rebook(day, None));
    let stop = Operation::Change(booked(&found.words(Slot::Name), message), action);
    Some(match ordinary(message).filter(|_| !found.is_sure) {
        // "Cancel the dentist" is a command of its own.
        Some(Intent { operation: Operation::Change(..), .. }) => return None,
        Some(otherwise) => otherwise.into_guess().after_trying(stop),
        None => Intent::guess(stop),
    })
}

/// 「房租下個月開始漲到18000」. With no such entry it means what it would otherwise.
fn new_price(message: &Message) -> Option<Intent> {
    let (timed, today) = (message.timed(Leaning::Future), message.calendar.today());
    let amount = timed.rest.amounts().pop().filter(|_| message.words.is(Form::NewPrice))?;
    let named = name(&timed.rest.head(amount.range.start))
        .filter(|it| it.has(Class::Category) || it.has(Class::Income) || it.key().is_ascii());
    let action = Action::Rebook(timed.day().unwrap_or(today), Some(amount.value));
    let is_no_event = |it: &Intent| it.drafts().iter().all(|draft| draft.kind != RecordKind::Event);
    let otherwise = ordinary(message)
        .filter(is_no_event)
        .unwrap_or_else(|| statements::note(message))
        .into_guess();
    // 「房東漲價了 下個月開始變16800」 names no entry, and 「牛肉麵漲到150」 is about none.
    let otherwise = match named.is_none() || timed.day().is_some() {
        true => otherwise.after_trying(Operation::Change(Target::That, action.clone())),
        false => otherwise,
    };
    Some(match named {
        Some(name) => otherwise.after_trying(Operation::Change(booked(&name, message), action)),
        None => otherwise,
    })
}

/// A date beside the name says when the change begins, and not which entry is meant.
fn booked(name: &Words, message: &Message) -> Target {
    match targets::read(name, message) {
        Target::Named(name) => Target::Named(Name { within: Vec::new(), ..name }),
        other => other,
    }
}

/// Without a word such as "automatically", only what falls due each month or year and is not to be
/// paid by hand.
pub(super) fn repeating(message: &Message) -> Option<Intent> {
    let (words, calendar) = (&message.words, message.calendar);
    let times = times_in(words, calendar.context(Leaning::Future));
    let timings = Vec::from_iter(times.iter().filter_map(|time| time.reading.as_ref().ok()));
    let rest = words.blanked(times.iter().flat_map(|time| time.places.clone()));
    let sum =
        Sum::find(&rest, calendar.locale.currency).filter(|_| timings.len() == times.len())?;
    let automatic = rest.entries(Class::Automatic).next_back();
    let series = timings
        .iter()
        .filter(|it| it.repeat.is_some())
        .max_by_key(|it| it.repeat.as_ref().map(|it| it.as_str().len()));
    let is_fixed = (rest.entries(Class::Automatic).chain(rest.entries(Class::Booking)))
        .any(|word| word.value() == "monthly");
    let mut timing = series
        .map(|it| (*it).clone())
        .or(is_fixed.then(|| monthly(calendar.today(), None)).flatten())?;

    // In "monthly direct debit on the 15th" the day stands apart from the repeat.
    let is_bare =
        series.is_none() || timing.repeat.as_ref().is_some_and(|it| !it.as_str().contains("BY"));
    for other in timings.iter().filter(|it| it.repeat.is_none() && it.names_day) {
        let day = other.start.day(calendar.locale.zone);
        timing = match (&timing.repeat, is_bare) {
            (Some(repeat), true) if repeat.part("FREQ") == Some("MONTHLY") => monthly(day, None)?,
            (Some(repeat), false) => Timing {
                start: repeat.next(
                    timing.start,
                    other.start.start(calendar.locale.zone),
                    calendar.locale.zone,
                )?,
                ..timing
            },
            _ => Timing { start: other.start, ..timing },
        };
    }
    let is_bill = matches!(timing.repeat.as_ref()?.part("FREQ"), Some("MONTHLY" | "YEARLY"))
        && !timing.has_clock();
    let is_by_hand = rest.is(Form::Unpaid) || rest.is(Form::Intention) || rest.has(Class::NotSpent);
    let is_evident = series.is_some() && sum.evidence > Evidence::Shape && is_bill && !is_by_hand;
    if !(automatic.is_some() || is_evident)
        || rest.is(Form::Transfer)
        || rest.has(Class::Doubting)
        || !sum.name.amounts().is_empty()
    {
        return None;
    }
    let kind = if money::is_income(&rest) && !rest.has(Class::Bill) {
        RecordKind::Income
    } else {
        RecordKind::Expense
    };
    let terms = Terms { working: sum.working.clone(), ..Terms::default() };
    let draft = Draft::new(kind, name(&rest.blanked(sum.places))?.typed());
    Some(Intent::add(
        false,
        Draft { when: Some(Ok(timing)), money: Some(sum.money), terms, ..draft },
    ))
}

/// The first instalment takes the odd units.
fn instalments(message: &Message) -> Option<Intent> {
    let timed = message.timed(Leaning::Future);
    let found = timed.rest.read_as(Form::Instalments)?;
    let count =
        found.get(Slot::Count)?.as_count().filter(|it| (2..=MAX_INSTALMENTS).contains(it))?;
    // The 分 of 「30000 分12期」 is no minute.
    let place = found.range(Slot::Count)?;
    let start =
        timed.rest.ending(Class::Booking, place.start).map_or(place.start, |it| it.range.start);
    let rest = timed.rest.blanked(Some(start..place.end));
    let sum = Sum::find(&rest, message.calendar.locale.currency)
        .filter(|it| it.name.amounts().iter().all(|other| other.value < Decimal::ONE_HUNDRED))?;
    let mut parts = sum.money.divide(&vec![Decimal::ONE; count]);
    let is_each = found.value == "each";
    if is_each {
        parts.fill(sum.money);
    }
    let (first, later) = parts.first().copied().zip(parts.last().copied())?;
    let day = timed
        .day()
        .filter(|day| (*day - message.calendar.today()).num_days() < 62)
        .unwrap_or(message.calendar.today());
    let whole = sum.money.display(message.calendar.locale.currency);
    let terms =
        Terms { working: (!is_each).then(|| format!("{whole} ÷ {count}")), ..Terms::default() };
    let draft = Draft::new(RecordKind::Expense, name(&rest.blanked(sum.places))?.typed());
    let from = |day, count| {
        Some(Draft {
            when: Some(Ok(monthly(day, Some(count))?)),
            money: Some(later),
            terms: terms.clone(),
            ..draft.clone()
        })
    };
    Some(Intent::guess(Operation::Add(if first == later {
        vec![from(day, count)?]
    } else {
        let when = Some(Ok(Timing::new(Moment::Day(day), None)));
        vec![
            Draft { when, money: Some(first), ..draft.clone() },
            from(day.checked_add_months(Months::new(1))?, count - 1)?,
        ]
    })))
}

/// From this day on. A late day falls on the last day of a shorter month.
fn monthly(first: NaiveDate, count: Option<usize>) -> Option<Timing> {
    let days = Vec::from_iter((first.day().min(28)..=first.day()).map(|day| day.to_string()));
    let late = if days.len() > 1 { ";BYSETPOS=-1" } else { "" };
    let count = count.map(|count| format!(";COUNT={count}")).unwrap_or_default();
    let repeat = Repeat::parse(&format!("FREQ=MONTHLY;BYMONTHDAY={}{late}{count}", days.join(",")));
    Some(Timing { repeat: Some(repeat.ok()?), ..Timing::new(Moment::Day(first), None) })
}

/// The piece that names a thing, or else the first.
fn name(words: &Words) -> Option<Words> {
    let pieces = words
        .apart_from(&[Class::Automatic, Class::Booking])
        .into_iter()
        .flat_map(|it| it.clauses());
    let pieces = pieces.map(|piece| piece.trim(&[Class::MoneyTie, Class::Courtesy]).untied());
    pieces
        .filter(|piece| !piece.is_blank())
        .min_by_key(|it| !it.has(Class::Category) && !it.has(Class::Income))
}
