//! A bill that several people share, or that somebody else has paid.

use std::ops::Range;

use rust_decimal::Decimal;

use super::Told;
use crate::domain::{
    ledger::people::{Person, Split},
    reading::{
        grammar::{Class, Form, Slot, Words},
        rules::{Intent, message::Message, ordinary, statements},
    },
    record::{
        RecordKind,
        operation::{Action, Draft, Operation, Target, Terms},
    },
    time::phrase::Leaning,
};

const MAX_HEADS: usize = 100;

pub(super) fn read(told: &Told) -> Option<Intent> {
    // 「1200/4」 has been divided already.
    let sum =
        told.sum.as_ref().filter(|sum| sum.working.as_ref().is_none_or(|it| !it.contains('÷')))?;
    let paid_by = told.words.read_as(Form::PaidBy).filter(|_| !told.words.is(Form::Received));
    let payer = paid_by.as_ref().and_then(|found| found.get(Slot::Person)?.as_person());
    let mut places = Vec::from_iter(paid_by.iter().filter_map(|found| found.range(Slot::Person)));
    let words = told.words.blanked(places.clone());

    let split = match words.read_as(Form::Split) {
        Some(_) => Some(equal_parts(&words, payer.as_ref(), &mut places)?),
        // What somebody paid on the user's behalf is owed to them.
        None if paid_by.as_ref()?.value == "for_user" => {
            Some(Split { headcount: Some(1), ..Split::default() })
        }
        None => None,
    };
    let name = name(&told.words.blanked(places))
        .filter(|name| split.is_some() || name.has(Class::Category));
    let draft =
        told.draft(RecordKind::Expense, Terms { payer, split: split.clone(), ..Terms::default() });
    let content = name.map(|name| name.typed()).or(split.map(|_| draft.content.clone()))?;
    Some(Intent::add(false, Draft { content, money: Some(sum.money), ..draft }))
}

/// 「剛剛那筆跟阿凱平分」, of an expense that has been filed whole.
pub(super) fn afterwards(message: &Message) -> Option<Intent> {
    let is_bare = message.words.amounts().is_empty()
        && message.timed(Leaning::Future).days_ahead() <= Some(0);
    let split = equal_parts(&message.words, None, &mut Vec::new()).filter(|_| is_bare)?;
    let share = Operation::Change(Target::That, Action::Share(split));
    let otherwise = ordinary(message).unwrap_or_else(|| statements::note(message));
    Some(otherwise.into_guess().after_trying(share))
}

/// Adds to `places` the words that say who shares.
fn equal_parts(
    words: &Words,
    payer: Option<&Person>,
    places: &mut Vec<Range<usize>>,
) -> Option<Split> {
    let sharing = words.read_as(Form::Split)?;
    let said = headcount(words);
    let words = words.blanked(said.iter().map(|(_, place)| place.clone()));
    let with = words.read_as(Form::SplitWith);
    let mut others =
        with.as_ref().and_then(|it| it.get(Slot::People)?.as_people()).unwrap_or_default();
    others.extend(payer.filter(|payer| !others.contains(payer)).cloned());
    places.extend(with.and_then(|found| found.range(Slot::People)));
    places.extend(said.clone().map(|(_, place)| place));
    let headcount = said.map(|(count, _)| count).or((sharing.value == "halves").then_some(2));
    // More names than heads, or neither, and the division is not known.
    let is_known = headcount.map_or(!others.is_empty(), |heads| heads > others.len());
    (is_known || sharing.value == "everybody").then_some(Split {
        others,
        headcount,
        parts: Vec::new(),
    })
}

/// A whole bill and then what each one's part is: 「我先付185 雅婷55 宗翰70」.
pub(super) fn unequal(message: &Message) -> Option<Intent> {
    let timed = message.timed(Leaning::Past);
    let (words, amounts) = (&timed.rest, timed.rest.amounts());
    let (whole, rest) = amounts.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let (mut split, mut own, mut from) = (Split::default(), None, whole.range.end);
    let mut is_owed = false;
    for amount in rest {
        let label = words.slice(from..amount.range.start);
        let found = label.read_as(Form::Share)?;
        let people =
            found.get(Slot::People).and_then(|names| names.as_people()).unwrap_or_default();
        own = own.or(people.is_empty().then_some(amount.value));
        // Of several names, the amount may be what they owe together.
        let is_each = found.value == "each"
            || words.starting(Class::Each, words.skip_soft(amount.range.end)).is_some();
        if (people.len() > 1) != is_each {
            return None;
        }
        split.parts.extend(people.iter().map(|_| amount.value));
        split.others.extend(people);
        (from, is_owed) = (amount.range.end, is_owed || found.is_sure && !found.value.is_empty());
    }
    let left = split.parts.iter().try_fold(whole.value, |left, part| left.checked_sub(*part))?;
    let adds_up = own.map_or(is_owed && left >= Decimal::ZERO, |own| own == left);
    let draft = Draft {
        when: timed.when.clone().filter(|_| timed.days_ahead() <= Some(0) && timed.day().is_some()),
        money: whole.money(message.calendar.locale.currency),
        ..Draft::new(
            RecordKind::Expense,
            name(&words.blanked(amounts.iter().map(|it| it.range.clone())))?.typed(),
        )
    };
    (adds_up && !split.others.is_empty()).then(|| {
        Intent::add(
            false,
            Draft { terms: Terms { split: Some(split), ..Terms::default() }, ..draft },
        )
    })
}

/// 「四個人」, "4 ways". The largest counts, since 「一人一半」 holds another.
fn headcount(words: &Words) -> Option<(usize, Range<usize>)> {
    let counts = words.numbers().into_iter().filter_map(|number| {
        let heads = words.starting(Class::Heads, words.skip_soft(number.range.end))?;
        Some((usize::try_from(number.value).ok()?, number.range.start..heads.range.end))
    });
    counts.filter(|(count, _)| (2..=MAX_HEADS).contains(count)).max_by_key(|(count, _)| *count)
}

/// The piece that names a thing, or else the first.
fn name(words: &Words) -> Option<Words> {
    let pieces = words.apart_from(&[Class::Sharing]).into_iter().flat_map(|piece| piece.clauses());
    let pieces = pieces.map(|piece| piece.trim(&[Class::MoneyTie, Class::AndPerson]).untied());
    pieces.filter(|piece| piece.weight() > 1).min_by_key(|piece| !piece.has(Class::Category))
}
