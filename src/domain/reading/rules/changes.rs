//! Commands about a stored record: finish, delete, cancel, move and rename it.

use super::{
    Intent,
    message::{Message, is_accounted_for},
    money, plans, statements, targets,
};
use crate::domain::{
    reading::grammar::{Class, Form, Match, Slot, Words},
    record::{
        RecordKind,
        operation::{Action, Operation, Target},
    },
    time::phrase::Leaning,
};

const FORMS: [Form; 6] =
    [Form::Change, Form::Shift, Form::Rename, Form::Delete, Form::Cancel, Form::Finish];

/// Unlike the other forms, it holds even where the words could also be a question.
pub fn erasure(message: &Message) -> Option<Match<'_>> {
    message.words.read_as(Form::Erase).filter(|_| !message.is_marked_question)
}

/// The form that understands most of the message. If another matches too, it is only a guess.
pub fn read(message: &Message) -> Option<Intent> {
    if let Some(found) = erasure(message) {
        // "Erase the whiteboard" may be an errand, and nothing brings an erased record back.
        let target = targets::read(&found.words(Slot::Name), message);
        if found.is_sure || !matches!(target, Target::Named(_)) {
            return Some(Intent::sure(Operation::Change(target, Action::Erase)));
        }
    } else if message.asks() {
        return None;
    }
    let read = |form| {
        let found = message.words.read_as(form)?;
        Some((action(form, &found, message)?, found))
    };
    let rivals: Vec<(Action, Match)> = FORMS.into_iter().filter_map(read).collect();
    let (action, found) = rivals.iter().min_by_key(|(_, found)| found.unread())?;
    let name = found.words(Slot::Name);
    if !found.is_sure && matches!(action, Action::Move(_)) && name.has(Class::Clause) {
        return None;
    }
    if *action == Action::Cancel && name.has(Class::Subscription) && found.value != "news" {
        // "Cancel the Netflix trial" is something for the user to do.
        let timed = message.timed(Leaning::Future);
        return Some(Intent::add(
            false,
            plans::draft(RecordKind::Task, &timed.rest.untied(), &timed),
        ));
    }
    let target = targets::read(&name, message);
    let is_sure = rivals.len() == 1
        && match &target {
            Target::Named(named) => {
                let is_exact = named.within.is_empty() && is_accounted_for(&name);
                is_exact && matches!(action, Action::Finish | Action::Delete | Action::Move(_))
            }
            _ => !matches!(action, Action::Cancel | Action::Pay(_)),
        };
    // 「報告做完了」 is worth a note even if it was no task.
    let is_news = action.is_about_task()
        && matches!(target, Target::Named(_))
        && message.words.is(Form::Past);
    let operation = Operation::Change(target, action.clone());
    let operation = match statements::read(message).filter(|_| !found.is_sure || is_news) {
        Some(statement) => statement.after_trying(operation).operation,
        None => operation,
    };
    Some(Intent::sure_if(is_sure && found.is_sure, operation))
}

fn action(form: Form, found: &Match, message: &Message) -> Option<Action> {
    match form {
        Form::Change => new_value(found, message),
        Form::Shift => {
            let sign = if found.value == "earlier" { '-' } else { '+' };
            Some(Action::Move(format!("{sign}{}", found.get(Slot::Length)?.key())))
        }
        Form::Rename => Some(Action::Rename(found.get(Slot::Text)?.unquoted().typed())),
        Form::Delete => Some(Action::Delete),
        Form::Cancel => Some(Action::Cancel),
        _ => finishing(found, message),
    }
}

/// The `{when}` or the `{value}` of a pattern, as what it does to a record.
pub fn new_value(found: &Match, message: &Message) -> Option<Action> {
    if let Some(when) = found.get(Slot::When) {
        return Some(Action::Move(when.typed()));
    }
    let value: Words = found.get(Slot::Value)?;
    Some(match (value.as_amount(), value.as_currency()) {
        (Some(amount), _) => {
            let currency = amount.currency(message.calendar.locale.currency);
            Action::SetAmount(amount.value.to_string(), currency)
        }
        (_, Some(currency)) => Action::SetCurrency(currency),
        (None, None) => Action::Move(value.typed()),
    })
}

/// `None` where the words are a deadline, such as 「週五前完成」, or tell of money that was paid.
fn finishing(found: &Match, message: &Message) -> Option<Action> {
    let timed = message.timed(Leaning::Past);
    let is_ahead = timed.is_deadline() || timed.days_ahead().is_some_and(|days| days > 0);
    let is_numbered =
        matches!(targets::read(&found.words(Slot::Name), message), Target::Numbers(_));
    let has_money = !is_numbered && money::read(message).is_some();
    let is_told = message.words.is(Form::Past);
    // In "got everything but the milk" the milk is what is not done.
    let names_the_rest = message.words.read_as(Form::Tick).is_some_and(|it| it.value == "all_but");
    if has_money
        || names_the_rest
        || message.words.is(Form::NotYet)
        || (timed.when.is_some() && (is_ahead || !is_told) && !found.is_sure)
        || (is_ahead && !is_told)
    {
        return None;
    }
    Some(money::payment(message).filter(|_| !is_numbered).unwrap_or(Action::Finish))
}
