//! Messages that mean something else just after a record: 「晚上七點」 after 「禮拜五簽約」, or
//! "lunch was 15" after "lunch 12".

use crate::domain::{
    chat::wording::Calendar,
    record::{
        Record, Status,
        edit::time_context,
        operation::{Action, Draft, Operation, Query, Target},
    },
    text::fold,
    time::{
        Moment,
        phrase::{self, Leaning},
    },
};

const DENIALS: [&str; 5] = ["不是", "打錯", "じゃなく", "ではなく", ", not "];
const RESTATEMENTS: [&str; 8] =
    [" was ", " is ", "actually", "是", "其實", "だった", "でした", "間違"];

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
    words: String,
    before: Option<JustFiled<'_>>,
    calendar: Calendar,
) -> Option<Operation> {
    if before.is_some_and(|before| completes(&words, before, calendar)) {
        return Some(Operation::Change(Target::That, Action::Move(words)));
    }
    let timing = phrase::read(&words, calendar.context(Leaning::Future)).ok()?;
    let is_days = matches!(timing.start, Moment::Day(_)) && timing.repeat.is_none();
    is_days.then(|| Operation::Query(Query::Agenda(timing.period(calendar.locale.zone))))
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

/// "Lunch was 15" just after "lunch 12" corrects it. Filed as another lunch, it would spoil the total.
pub fn as_correction(
    operation: &Operation,
    text: &str,
    before: Option<JustFiled<'_>>,
    calendar: Calendar,
) -> Option<Operation> {
    let (Operation::Add(drafts), JustFiled::Record { record, .. }) = (operation, before?) else {
        return None;
    };
    let [Draft { money: Some(money), when: None, .. }] = drafts.as_slice() else { return None };
    let text = fold(text);
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    let restates = has(&RESTATEMENTS) && text.contains(&fold(record.content.as_str()));
    let currency = Some(money.currency).filter(|currency| *currency != calendar.locale.currency);
    let action = Action::SetAmount(money.major_units().to_string(), currency);
    (record.money.is_some() && (restates || has(&DENIALS)))
        .then_some(Operation::Change(Target::That, action))
}
