//! Decides what answers a message. Buttons, their words and answers to a reminder become operations
//! here, and never reach a model. Each can be sent twice, or long after, without harm.

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    files::Attachments,
    operations::{Outcome, Refusal},
    present::{Part, Remark},
    turn::Turn,
};
use crate::domain::{
    chat::{
        command::{Decision, Press, ReminderAction, TurnAction},
        conversation::{Quote, STILL_IN_MIND},
        event::{Body, EventId},
        turn::{ExitReason, TurnRecord},
        turn_state::{Bars, CategoryChoice, Pending, Role, Tick},
        wording::Calendar,
    },
    ledger::category::Category,
    notebook::Preferences,
    reading::{ReminderAnswer, Typed},
    record::{
        RecordKind, Status,
        edit::Edit,
        inquiry::{Inquiry, Measure},
        operation::{
            AccountsQuery, Action, Continuation, Doubt, Draft, Operation, Query, ReminderReply,
            Target, Via,
        },
        query::RecordQuery,
    },
    time::{local_instant, rfc3339},
};

/// This long after a reminder, "tomorrow" asks what is planned again.
const JUST_NOW: TimeDelta = TimeDelta::hours(3);

pub enum Route {
    /// There is nothing to do but answer.
    Say(Part),
    Execute(Operation),
    /// Run or drop what the turn of this event held back.
    Decide(Decision, EventId),
    /// For the rules or a model.
    Words,
    /// Too long to read, so it is kept as it is.
    Document,
    Files,
    /// A file that may hold records.
    Table,
    Scheduled,
}

pub fn of(turn: &Turn<'_>) -> Route {
    match (&turn.attachments, &turn.message.body) {
        (Attachments::Kept(kept), _) if kept.may_be_imported => Route::Table,
        (Attachments::Kept(_), _) => Route::Files,
        (Attachments::Speech(_), _) => of_words(turn),
        (_, Body::Text { .. } | Body::Edited { .. }) if !turn.text().is_empty() => of_words(turn),
        (_, Body::Text { .. } | Body::Edited { .. } | Body::Followed) => say(Remark::Greeting),
        (_, Body::Scheduled { .. }) => Route::Scheduled,
        (_, Body::Paired) => say(Remark::Paired),
        (_, Body::Unfollowed | Body::Unsent { .. }) => Route::Say(Part::Words(String::new())),
        (_, Body::GroupSwitched { is_on: true }) => say(Remark::GroupEnabled),
        (_, Body::GroupSwitched { is_on: false }) => say(Remark::GroupDisabled),
        (_, Body::Sticker) => Route::Execute(Operation::SmallTalk),
        (_, Body::Location { label, point, .. }) => {
            note(format!("{label}\nhttps://maps.google.com/?q={point}"))
        }
        (_, Body::Unsupported | Body::Media(_)) => refuse(Refusal::Unsupported),
        (_, Body::Button { data, picked }) => {
            let time = picked.map(|wall| local_instant(wall, turn.calendar.locale.zone));
            let route = Press::parse(data).and_then(|press| of_press(turn, press, time));
            route.unwrap_or_else(|| refuse(Refusal::StaleButton))
        }
    }
}

/// `time` is the one that the user picked. `None` if the button no longer applies.
fn of_press(turn: &Turn<'_>, press: Press, time: Option<DateTime<Utc>>) -> Option<Route> {
    let earlier = turn.pressed.as_ref();
    Some(Route::Execute(match press.action {
        TurnAction::Decide(decision) => return Some(Route::Decide(decision, press.event)),
        TurnAction::Undo => Operation::Undo(Some(press.event)),
        TurnAction::Import { with_matches } => {
            Operation::ImportFile { event: press.event, with_matches }
        }
        TurnAction::Keep => keep(earlier?),
        TurnAction::Itemize => itemize(earlier?)?,
        TurnAction::Bar(position) => rows_of_bar(earlier?, position)?,
        TurnAction::Tick(position) => tick(earlier?, position)?,
        TurnAction::More => more(earlier?)?,
        TurnAction::Pick(position) => pick(turn, earlier?, position)?,
        TurnAction::OtherDay => {
            let earlier = earlier.filter(|earlier| is_from_today(turn, earlier))?;
            let action = Action::Move(earlier.state.as_ref()?.other_day.clone()?);
            let target = Target::FiledBy(press.event.clone());
            Operation::Answer { event: press.event, target, action }
        }
        TurnAction::Reschedule => {
            let records = Some(earlier?.records.clone()).filter(|records| records.len() == 1)?;
            let time = rfc3339(time?, turn.calendar.locale.zone);
            let was_asked = earlier?.state.as_ref().is_some_and(|it| it.doubt == Some(Doubt::Time));
            let action = if was_asked { Action::Schedule(time) } else { Action::Move(time) };
            Operation::Change(Target::Ids(records), action)
        }
        TurnAction::InMinutes(minutes) => {
            let time = turn.calendar.now + TimeDelta::minutes(minutes.into());
            answer_when(earlier?, rfc3339(time, turn.calendar.locale.zone))?
        }
        TurnAction::NotSpending => not_spending(earlier?)?,
        TurnAction::Spending => spending(earlier?)?,
        TurnAction::ChangeCategory => ask_category(earlier?)?,
        TurnAction::Category(position) => {
            choose_category(earlier?, |choices| choices.get(position.checked_sub(1)?).cloned())?
        }
        TurnAction::FixEarlier => fix_earlier(earlier?)?,
        TurnAction::Reminder(action, position) => {
            let reminder = earlier.filter(|earlier| earlier.exit == ExitReason::Reminder)?;
            answer_reminder(reminder, action, Some(position), time, Via::Button)
        }
    }))
}

fn of_words(turn: &Turn<'_>) -> Route {
    let route = turn.reading.typed.and_then(|typed| of_typed(turn, typed));
    let answer =
        || answer_to_last(turn).or_else(|| typed_reminder_answer(turn).map(Route::Execute));
    let otherwise = if turn.reading.is_document() { Route::Document } else { Route::Words };
    route.or_else(answer).unwrap_or(otherwise)
}

/// `None` where the word is no command now, and may have another meaning.
fn of_typed(turn: &Turn<'_>, typed: Typed) -> Option<Route> {
    let recent = &turn.conversation.recent;
    Some(match typed {
        Typed::Link => note(turn.text().to_owned()),
        Typed::CalendarLink(request) => Route::Execute(Operation::CalendarLink(request)),
        Typed::SetZone(None) => refuse(Refusal::UnknownZone),
        Typed::SetZone(zone) => {
            Route::Execute(Operation::Prefer(Preferences { zone, ..Default::default() }))
        }
        Typed::Itemize => Route::Execute(itemize(recent.last()?)?),
        Typed::More => {
            let list = turn
                .conversation
                .last_list(turn.calendar.now)
                .filter(|it| turn.calendar.now - it.at <= STILL_IN_MIND)?;
            match more(list) {
                Some(operation) => Route::Execute(operation),
                // After a chat with the model, it may know what there is to be more of.
                None => recent
                    .last()
                    .filter(|last| last.usage.rounds == 0)
                    .map(|_| refuse(Refusal::NothingMore))?,
            }
        }
        Typed::Scope(position) => {
            let last =
                recent.last().filter(|last| matches!(last.question(), Some(Pending::Scope(_))))?;
            Route::Execute(pick(turn, last, position)?)
        }
        Typed::Reschedule => recent.last().map(|_| refuse(Refusal::NeedsNewTime))?,
        Typed::NotSpending => Route::Execute(not_spending(recent.last()?)?),
        Typed::Spending => Route::Execute(spending(recent.last()?)?),
        Typed::ChangeCategory => {
            let operation =
                turn.conversation.last_subject(turn.calendar.now).and_then(ask_category);
            operation.map_or_else(|| refuse(Refusal::NoSubject), Route::Execute)
        }
        Typed::FixEarlier => Route::Execute(fix_earlier(recent.last()?)?),
        Typed::Confirm if let Some(operation) = recent.last().and_then(fix_earlier) => {
            Route::Execute(operation)
        }
        Typed::Import { with_matches } => Route::Execute(import(recent.last()?, with_matches)?),
        Typed::Confirm if let Some(operation) = recent.last().and_then(|it| import(it, false)) => {
            Route::Execute(operation)
        }
        Typed::Confirm => {
            let last = recent.last().filter(|last| last.listed.len() == 1)?;
            Route::Execute(pick(turn, last, 1)?)
        }
        Typed::Keep => {
            let has_words = |it: &&TurnRecord| !it.text.is_empty() && it.role() != Role::Command;
            let operation = recent.iter().rfind(has_words).map(keep);
            operation.map_or_else(|| refuse(Refusal::NothingToKeep), Route::Execute)
        }
        Typed::Decide(decision) => {
            let is_prompted = |earlier: &&TurnRecord| {
                !earlier.exit.is_unprompted() && !earlier.event_id.is_of_scheduled_prompt()
            };
            let last = recent.iter().rfind(is_prompted)?;
            let is_asked =
                last.question() == Some(&Pending::Approval) && turn.conversation.has_shown(last);
            is_asked.then(|| Route::Decide(decision, last.event_id.clone()))?
        }
    })
}

/// A number after "which one?", a time after "when?", a category's name, or a city after "which time zone?".
fn answer_to_last(turn: &Turn<'_>) -> Option<Route> {
    let last = turn.conversation.recent.last()?;
    if let Some(Pending::Which(_) | Pending::Scope(_)) = last.question()
        && let Some(position) = turn.reading.number()
    {
        let operation = pick(turn, last, position);
        return Some(operation.map_or_else(|| refuse(Refusal::StaleButton), Route::Execute));
    }
    let moving = turn.reading.time().filter(|_| turn.calendar.now - last.at <= JUST_NOW);
    if let Some(operation) = moving.and_then(|it| answer_when(last, it)) {
        return Some(Route::Execute(operation));
    }
    let is_offered = |choices: &[Category], it: &Category| !it.is_own() || choices.contains(it);
    let named = |choices: &[Category]| turn.reading.category().filter(|it| is_offered(choices, it));
    if let Some(operation) = choose_category(last, named) {
        return Some(Route::Execute(operation));
    }
    let zone = Some(last.asks_for_zone().then(|| turn.reading.zone())??);
    Some(Route::Execute(Operation::Prefer(Preferences { zone, ..Default::default() })))
}

fn typed_reminder_answer(turn: &Turn<'_>) -> Option<Operation> {
    let (answer, conversation) = (turn.reading.reminder_answer?, &turn.conversation);
    let candidates = match &conversation.quote {
        Quote::None => &conversation.recent,
        Quote::Known(quoted) => quoted,
        Quote::Unknown => return None,
    };
    let at = candidates.iter().rposition(|earlier| {
        earlier.exit == ExitReason::Reminder && conversation.has_shown(earlier)
    })?;
    let (reminder, since) = candidates.get(at..)?.split_first()?;
    let is_meant = conversation.is_quoting() || is_in_mind(answer, reminder, since, turn.calendar);
    // A lone reminder has no numbers, so they belong to the list before it.
    let has_the_number = answer.position.is_none() || !reminder.listed.is_empty();
    (is_meant && has_the_number)
        .then(|| answer_reminder(reminder, answer.action, answer.position, answer.time, Via::Words))
}

/// Whether the chat is still about the reminder, after the turns `since`.
fn is_in_mind(
    answer: ReminderAnswer,
    reminder: &TurnRecord,
    since: &[TurnRecord],
    calendar: Calendar,
) -> bool {
    let mut since = since.iter().filter(|later| later.exit != ExitReason::Reminder);
    let age = calendar.now - reminder.at;
    if answer.is_bare {
        let has_asked = since.clone().next().is_some() && age <= STILL_IN_MIND;
        return (age <= JUST_NOW || has_asked)
            && since.all(|later| later.question() == Some(&Pending::SnoozeTime));
    }
    let keeps_subject = |later: &TurnRecord| {
        let only_answers = (later.text.is_empty() || later.role() == Role::ReminderAnswer)
            && later.records.iter().all(|id| reminder.subjects().contains(id));
        let has_no_subject = later.records.is_empty() && later.exit != ExitReason::Answered;
        later.listed.is_empty() && (answer.position.is_some() || has_no_subject || only_answers)
    };
    age <= STILL_IN_MIND && since.all(keeps_subject)
}

fn answer_reminder(
    reminder: &TurnRecord,
    action: ReminderAction,
    position: Option<usize>,
    time: Option<DateTime<Utc>>,
    via: Via,
) -> Operation {
    Operation::AnswerReminder(ReminderReply {
        reminder: reminder.event_id.clone(),
        sent_at: reminder.at,
        subjects: reminder.subjects().to_vec(),
        position,
        action,
        time,
        via,
    })
}

fn pick(turn: &Turn<'_>, earlier: &TurnRecord, position: usize) -> Option<Operation> {
    let (id, action) = match (earlier.question()?, position) {
        (Pending::Which(action), _) => {
            (position.checked_sub(1).and_then(|at| earlier.listed.get(at)), action)
        }
        (Pending::Scope(scope), 1) => (Some(&scope.record), &scope.one),
        (Pending::Scope(scope), 2) => (Some(&scope.record), &scope.all),
        _ => return None,
    };
    is_from_today(turn, earlier).then(|| Operation::Answer {
        event: earlier.event_id.clone(),
        target: Target::Ids(id.cloned().into_iter().collect()),
        action: action.clone(),
    })
}

/// `None` unless the receipt of that turn had this doubt.
fn settle_doubt(earlier: &TurnRecord, doubt: Doubt, action: Action) -> Option<Operation> {
    let (event, target) = (earlier.event_id.clone(), Target::FiledBy(earlier.event_id.clone()));
    (earlier.state.as_ref()?.doubt == Some(doubt)).then_some(Operation::Answer {
        event,
        target,
        action,
    })
}

fn answer_when(earlier: &TurnRecord, time: String) -> Option<Operation> {
    settle_doubt(earlier, Doubt::Time, Action::Schedule(time))
}

fn not_spending(earlier: &TurnRecord) -> Option<Operation> {
    settle_doubt(earlier, Doubt::Spending, Action::MakeNote(earlier.text.clone()))
}

fn spending(earlier: &TurnRecord) -> Option<Operation> {
    let doubt @ Doubt::NotCounted(money) = earlier.state.as_ref()?.doubt? else { return None };
    settle_doubt(earlier, doubt, Action::MakeExpense(money))
}

fn ask_category(earlier: &TurnRecord) -> Option<Operation> {
    let [record] = earlier.records.as_slice() else { return None };
    Some(Operation::Query(Query::Accounts(AccountsQuery::Categories(Some(record.clone())))))
}

fn choose_category(
    earlier: &TurnRecord,
    choose: impl Fn(&[Category]) -> Option<Category>,
) -> Option<Operation> {
    let CategoryChoice { record, choices } = earlier.state.as_ref()?.category_choice.as_ref()?;
    Some(Operation::Change(Target::Ids(vec![record.clone()]), Action::Categorise(choose(choices)?)))
}

fn fix_earlier(earlier: &TurnRecord) -> Option<Operation> {
    earlier.state.as_ref()?.taught.clone().map(Operation::Recategorise)
}

fn import(earlier: &TurnRecord, with_matches: bool) -> Option<Operation> {
    (earlier.question() == Some(&Pending::Import))
        .then(|| Operation::ImportFile { event: earlier.event_id.clone(), with_matches })
}

fn keep(earlier: &TurnRecord) -> Operation {
    let (event, text) = (earlier.event_id.clone(), earlier.text.clone());
    Operation::KeepEarlier { event, text, said_at: earlier.at }
}

fn more(earlier: &TurnRecord) -> Option<Operation> {
    let rest =
        Continuation { seen: earlier.listed.clone(), ..earlier.state.as_ref()?.more.clone()? };
    Some(Operation::Query(Query::More(Box::new(rest))))
}

fn tick(earlier: &TurnRecord, position: usize) -> Option<Operation> {
    let Tick { record, occurrence, .. } =
        earlier.state.as_ref()?.ticks.iter().find(|tick| tick.position == position)?.clone();
    let edit = Edit { status: Some(Status::Done), occurrence, ..Edit::default() };
    Some(match occurrence {
        Some(_) => Operation::Edit(record, Box::new(edit)),
        None => Operation::Change(Target::Ids(vec![record]), Action::Finish),
    })
}

fn rows_of_bar(earlier: &TurnRecord, position: usize) -> Option<Operation> {
    let Bars { period, categories } = earlier.state.as_ref()?.bars.as_ref()?;
    let category = categories.get(position.checked_sub(1)?)?.clone();
    let spending = RecordQuery::of_kinds(&[RecordKind::Expense]).within(*period);
    let query = RecordQuery { uncategorised: category.is_none(), category, ..spending };
    Some(Operation::Query(Query::Inquire(Box::new(Inquiry::new(Measure::Sum, query).rows()))))
}

fn itemize(earlier: &TurnRecord) -> Option<Operation> {
    Some(Operation::Query(Query::Inquire(Box::new(
        earlier.state.as_ref()?.inquiry.as_ref()?.rows(),
    ))))
}

/// "Move it to tomorrow" would mean something else on another day.
fn is_from_today(turn: &Turn<'_>, earlier: &TurnRecord) -> bool {
    Calendar { now: earlier.at, ..turn.calendar }.today() == turn.calendar.today()
}

fn note(content: String) -> Route {
    Route::Execute(Operation::Add(vec![Draft::new(RecordKind::Note, content)]))
}

fn say(remark: Remark) -> Route {
    Route::Say(remark.into())
}

fn refuse(refusal: Refusal) -> Route {
    Route::Say(Outcome::Refused(refusal).into())
}
