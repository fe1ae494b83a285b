//! Money that came back from a shop, and money that only changed places.

use super::Told;
use crate::domain::{
    reading::{
        grammar::{Class, Form},
        rules::{Intent, money, ordinary, targets},
    },
    record::{
        RecordKind,
        operation::{Operation, Portion, Terms},
    },
};

/// With no amount, a longer message may be about a refund that never came.
const MAX_BARE_WEIGHT: usize = 18;

pub(super) fn refund(told: &Told) -> Option<Intent> {
    let found = told.words.read_as(Form::Refund)?;
    let portion = told.portion();
    let draft =
        told.draft(RecordKind::Expense, Terms { returns: Some(portion), ..Terms::default() });
    if draft.money.is_some() {
        return Some(Intent::add(false, draft));
    }
    let is_part = told.words.has(Class::Partial) || !told.words.numbers().is_empty();
    let is_whole = (!is_part || portion == Portion::Half) && told.words.weight() <= MAX_BARE_WEIGHT;
    let otherwise = ordinary(told.message).filter(|_| found.is_sure && is_whole)?;
    Some(otherwise.into_guess().after_trying(Operation::Add(vec![draft])))
}

/// Paying off a card also closes the task for it.
pub(super) fn transfer(told: &Told) -> Option<Intent> {
    let found = told.words.read_as(Form::Transfer).filter(|_| told.sum.is_some())?;
    let is_unpaid = told.words.is(Form::Unpaid) && !told.words.is(Form::Paid);
    if is_unpaid && (!found.is_all_read() || told.day.is_some()) {
        return None;
    }
    let draft = told.draft(RecordKind::Transfer, Terms::default());
    Some(match money::payment(told.message).filter(|_| found.value == "card") {
        Some(pay) => Intent::add(false, draft)
            .after_trying(Operation::Change(targets::of_deed(&told.words), pay)),
        None => Intent::add(told.is_all(&found) && found.value != "card", draft),
    })
}
