//! Lending, borrowing and paying back.

use super::Told;
use crate::domain::{
    ledger::people::Person,
    reading::{
        grammar::{Class, Form, Slot, Words},
        rules::{Intent, ordinary, statements},
    },
    record::{
        RecordKind,
        operation::{Draft, Operation, Portion, Terms},
    },
    text::language::Language,
};

/// The form's value says which way the money went, and whether it went back.
pub(super) fn read(told: &Told) -> Option<Intent> {
    let found = told.words.read_as(Form::Loan)?;
    let (comes_in, is_return) = match found.value {
        "lent" => (false, false),
        "borrowed" => (true, false),
        "repaid_to_user" => (true, true),
        _ => (false, true),
    };
    let left = told.money().filter(|_| is_return && told.speaks_of_remainder());
    let portion = left.map_or(told.portion(), Portion::AllBut);
    // With no name it is about the loan that was spoken of last.
    let person = found.get(Slot::Person).and_then(|name| name.as_person());
    let is_named = person.is_some();
    let terms = Terms { person, returns: is_return.then_some(portion), ..Terms::default() };
    let money = told.money().filter(|_| left.is_none());
    let money = money.map(|money| if comes_in { money.negated() } else { money });
    let draft = Draft { money, ..told.draft(RecordKind::Loan, terms) };
    if money.is_some() && is_named {
        return Some(Intent::add(told.is_all(&found), draft));
    }
    // With no amount it may have been an umbrella that came back.
    let is_of_money = found.is_all_read()
        || told.words.has(Class::InFull)
        || portion != Portion::All
        || money.is_some();
    let is_of_other_sum = told.sum.is_none() && told.words.has_digits();
    if !is_return || !is_of_money || is_of_other_sum {
        return None;
    }
    let otherwise = ordinary(told.message).filter(|_| told.sum.is_none());
    let otherwise = otherwise.unwrap_or_else(|| statements::note(told.message));
    Some(otherwise.into_guess().after_trying(Operation::Add(vec![draft])))
}

/// Whatever the case, and with or without さん.
pub fn is_same_person(one: &Person, other: &Person) -> bool {
    let bare = |person: &Person| {
        let name = Words::new(person.as_str(), Language::Japanese, None);
        name.head(name.ending(Class::Honorific, name.len()).map_or(name.len(), |it| it.range.start))
            .key()
    };
    bare(one) == bare(other)
}
