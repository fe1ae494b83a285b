//! Correcting a category, stating a rule, and adding a category of one's own.

use crate::domain::{
    ledger::category::Category,
    reading::{
        categories::described,
        category_named,
        grammar::{Class, Form, Slot},
        rules::{Intent, message::Message, requests, targets, without_lesson},
    },
    record::{
        RecordKind,
        operation::{Action, Draft, Operation, Target, Terms},
    },
    time::phrase::Leaning,
};

/// The name of a category, and the word that is taught, are short.
const MAX_CATEGORY_WEIGHT: usize = 8;
const MAX_WORD_WEIGHT: usize = 14;

pub fn read(message: &Message) -> Option<Intent> {
    let has_amount = message.words.amounts().iter().any(|it| it.is_marked() || it.range.len() > 1);
    if has_amount || message.asks() {
        return None;
    }
    let by_name = by_name(message);
    let is_doubtful = |intent: &Intent| {
        matches!(
            intent.operation.clone().first_choice(),
            Operation::Change(_, Action::CategoriseIfKnown(_))
        )
    };
    match by_name {
        Some(intent) if !is_doubtful(&intent) => Some(intent),
        _ => by_description(message).or(by_name),
    }
}

/// "That's where I get my hair cut". The form's value is `always` where the words ask for a rule.
fn by_description(message: &Message) -> Option<Intent> {
    let found =
        message.words.read_as(Form::Describe).filter(|_| requests::reminder(message).is_none())?;
    let name = found.words(Slot::Name).unquoted();
    let text = message.words.tail(found.range(Slot::Text)?.start);
    let denial = text.entries(Class::DeniesLast).next_back().map_or(0, |word| word.range.end);
    let category = described(&text.tail(denial)).filter(|_| name.weight() <= MAX_WORD_WEIGHT)?;
    let target =
        if targets::is_nameless(&name) { Target::That } else { targets::read(&name, message) };
    let otherwise = match (&target, found.value) {
        (Target::Named(name), "always") => {
            return Some(Intent::guess(rule(name.words.clone(), category)));
        }
        _ => without_lesson(message),
    };
    // A plan that happens to name a thing is no lesson.
    if otherwise.iter().flat_map(Intent::drafts).any(|draft| draft.timing().is_some())
        && !found.is_sure
    {
        return None;
    }
    let change = Operation::Change(target, Action::Categorise(category));
    Some(otherwise.map_or(Intent::guess(change.clone()), |it| it.into_guess().after_trying(change)))
}

fn rule(word: String, category: Category) -> Operation {
    let terms = Terms { category: Some(category), ..Terms::default() };
    Operation::Add(vec![Draft { terms, ..Draft::new(RecordKind::Rule, word) }])
}

/// The form's value is `always` for a rule, and `new` for a category. A guess with `{text}` may not
/// be about categories at all.
fn by_name(message: &Message) -> Option<Intent> {
    let found = message.words.read_as(Form::Categorise)?;
    let named = found.get(Slot::Category).or(found.get(Slot::Text))?.unquoted();
    let name = found.words(Slot::Name).unquoted();
    if named.weight() > MAX_CATEGORY_WEIGHT || name.weight() > MAX_WORD_WEIGHT {
        return None;
    }
    let category = category_named(&named.typed())?;
    let target = if name.is_blank() { Target::That } else { targets::read(&name, message) };
    let rule = |word| rule(word, category.clone());
    let otherwise = || without_lesson(message);
    if category.is_own() && !found.is_sure {
        // 「改成四點」
        if named.has_digits() || message.timed(Leaning::Future).when.is_some() {
            return None;
        }
        let change = Operation::Change(target, Action::CategoriseIfKnown(category));
        return Some(otherwise()?.after_trying(change));
    }
    let change = Operation::Change(target.clone(), Action::Categorise(category.clone()));
    Some(match (found.value, target) {
        ("new", _) => Intent::sure(rule(named.typed())),
        ("always", Target::Named(name)) => Intent::guess(rule(name.words)),
        (_, Target::Named(name)) if found.is_sure => {
            Intent::guess(rule(name.words)).after_trying(change)
        }
        _ if found.is_sure => Intent::guess(change),
        _ => otherwise()
            .map_or(Intent::guess(change.clone()), |it| it.into_guess().after_trying(change)),
    })
}
