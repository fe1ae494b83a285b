//! Messages that mean something else just after a record: 「晚上七點」 after 「禮拜五簽約」, or
//! "lunch was 15" after "lunch 12".

use super::{
    grammar::Class,
    likeness::Likeness,
    rules::{Intent, Restatement},
    words_of,
};
use crate::domain::{
    chat::wording::Calendar,
    record::{
        Record, RecordKind, Status,
        edit::time_context,
        operation::{Action, Name, Operation, Query, Target},
    },
    time::{
        Moment,
        phrase::{self, Leaning},
    },
};

/// What a message may follow on from.
#[derive(Debug, Clone, Copy)]
pub enum JustFiled<'a> {
    /// The record of the message before, and whether that message gave its day.
    Record { record: &'a Record, has_day: bool },
    /// Whatever the message quotes.
    Quoted,
}

/// A message that is only a time completes the record before it, or asks what is planned then.
/// `None` for a time of day that follows on from nothing.
pub fn of_bare_time(
    words: &str,
    before: Option<JustFiled<'_>>,
    calendar: Calendar,
) -> Option<Intent> {
    if before.is_some_and(|before| completes(words, before, calendar)) {
        return Some(Intent::sure(Operation::Change(Target::That, Action::Move(words.to_owned()))));
    }
    let timing = phrase::read(words, calendar.context(Leaning::Future)).ok()?;
    let agenda = Query::Agenda(timing.period(calendar.locale.zone));
    (!timing.has_clock() && timing.repeat.is_none()).then(|| Intent::sure(Operation::Query(agenda)))
}

/// "Today" and "this week" are how people ask for a list, so they never change a record.
fn completes(words: &str, before: JustFiled<'_>, calendar: Calendar) -> bool {
    let JustFiled::Record { record, has_day } = before else { return true };
    let Ok(timing) = phrase::read(words, time_context(record.kind, calendar)) else { return false };
    let is_planned = record.kind.is_plan() && record.status != Some(Status::Done);
    match timing.start {
        Moment::Day(day) if timing.repeat.is_none() => {
            let suits = is_planned || (record.kind.moves_money() && day < calendar.today());
            suits && !has_day && timing.end.is_none() && day != calendar.today()
        }
        _ => is_planned,
    }
}

/// "Lunch was 15" just after "lunch 12" corrects it, where 「老婆的午餐是 90」 is another lunch.
pub fn of_restatement(
    Restatement { name, action, admits_mistake }: &Restatement,
    before: Option<JustFiled<'_>>,
    calendar: Calendar,
) -> Option<Intent> {
    let JustFiled::Record { record, .. } = before? else { return None };
    let zone = calendar.locale.zone;
    let is_same = Likeness::of(name, record, calendar) >= Likeness::Within
        && name.may_be_dated_as(record, zone);
    let has_same_amount = matches!(action, Action::SetAmount(amount, _) if record.money.is_some_and(|it| it.major_units().to_string() == *amount));
    let action = match () {
        () if is_same && action.suits(record) => action.clone(),
        // In "oops, dinner 120" after "lunch 120" it is the name that was wrong.
        () if *admits_mistake && has_same_amount => Action::Rename(name.words.clone()),
        () => return None,
    };
    Some(Intent::guess(Operation::Change(Target::That, action)))
}

/// `intent` is what the message would mean by itself.
pub fn of_afterthought(
    actions: &[Action],
    intent: Option<&Intent>,
    before: Option<JustFiled<'_>>,
    calendar: Calendar,
) -> Option<Intent> {
    let JustFiled::Record { record, .. } = before? else { return None };
    let action = actions.iter().find(|it| it.suits(record) && record.kind != RecordKind::Note)?;
    let correction = Operation::Change(Target::That, action.clone());
    let gives_reason = |name: &Name| words_of(&name.words, calendar).has(Class::Clause);
    match intent.map(|intent| intent.operation.clone().first_choice()) {
        // In 「ドラムが遅れるから30分後ろにずらす」 the rules took the reason for a name.
        Some(Operation::Change(Target::Named(name), its)) if !its.is_about_task() => {
            let named = Operation::Change(Target::Named(name.clone()), its);
            let either = Operation::Either(Box::new(named), Box::new(correction));
            gives_reason(&name).then(|| Intent::guess(either))
        }
        _ if matches!(action, Action::Recount(_)) => Some(Intent::guess(correction)),
        _ => intent.is_none_or(Intent::files_nothing_evident).then(|| Intent::guess(correction)),
    }
}
