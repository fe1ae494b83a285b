//! Messages that mean something else just after a record: 「晚上七點」 after 「禮拜五簽約」, or
//! "lunch was 15" after "lunch 12".

use chrono::Days;

use super::{
    grammar::{Class, Form},
    likeness::Likeness,
    rules::{Afterthought, Intent, Restatement},
    words_of,
};
use crate::domain::{
    chat::wording::Calendar,
    record::{
        Record, RecordKind, Status,
        edit::time_context,
        operation::{Action, Draft, Name, Operation, Query, Target},
    },
    time::{
        Moment, Period,
        phrase::{self, Leaning},
    },
};

/// How far back a correction that names a thing looks for it.
const LATELY: Days = Days::new(2);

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
    Afterthought { actions, thing }: &Afterthought,
    intent: Option<&Intent>,
    before: Option<JustFiled<'_>>,
    calendar: Calendar,
) -> Option<Intent> {
    let record = match before {
        Some(JustFiled::Record { record, .. }) if record.kind != RecordKind::Note => Some(record),
        _ => None,
    };
    let is_slight = intent.is_none_or(|intent| files_nothing_evident(intent, calendar));
    let (today, zone) = (calendar.today(), calendar.locale.zone);
    let lately = Period::days(today - LATELY, today + Days::new(1), zone);
    let name = thing.clone().map(|words| Name { words, within: vec![lately], ..Name::default() });
    let is_other =
        |name: &Name| record.is_none_or(|it| Likeness::of(name, it, calendar) == Likeness::Unlike);
    let new_amount = actions.first().filter(|it| !matches!(it, Action::Move(_)));
    if let Some((name, action)) = name.filter(is_other).zip(new_amount) {
        let correction = Operation::Change(Target::Named(name), action.clone());
        let on_last =
            record.map(|_| Intent::guess(Operation::Change(Target::That, action.clone())));
        let otherwise = on_last.filter(|_| matches!(action, Action::Recount(_)));
        return Some(otherwise.or(intent.cloned())?.after_trying(correction));
    }

    let action = actions.iter().find(|action| record.is_some_and(|it| action.suits(it)))?;
    let correction = Operation::Change(Target::That, action.clone());
    let gives_reason = |name: &Name| words_of(&name.words, calendar).has(Class::Clause);
    match intent.map(|intent| intent.operation.clone().first_choice()) {
        Some(Operation::Change(_, its)) if its.is_about_ledger() => None,
        Some(Operation::Add(drafts)) if drafts.iter().any(|it| it.terms.returns.is_some()) => None,
        // In 「ドラムが遅れるから30分後ろにずらす」 the rules took the reason for a name.
        Some(Operation::Change(Target::Named(name), its)) if !its.is_about_task() => {
            let named = Operation::Change(Target::Named(name.clone()), its);
            gives_reason(&name).then(|| Intent::guess(correction).after_trying(named))
        }
        _ => (is_slight || matches!(action, Action::Recount(_))).then(|| Intent::guess(correction)),
    }
}

/// Whether all that it would file is a note, or has no word that says what it is.
fn files_nothing_evident(intent: &Intent, calendar: Calendar) -> bool {
    let is_slight = |draft: &Draft| {
        let title = words_of(&draft.content, calendar);
        let is_nameless_plan =
            draft.kind.is_plan() && !title.has(Class::Event) && !title.is(Form::Errand);
        draft.kind == RecordKind::Note || draft.doubt.is_some() || is_nameless_plan
    };
    match intent.operation.last_resort() {
        Operation::Add(drafts) => !intent.is_sure() && drafts.iter().all(is_slight),
        operation => *operation == Operation::Chatter,
    }
}
