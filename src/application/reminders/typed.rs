//! Decides whether typed words answer a reminder, and which.

use chrono::{DateTime, TimeDelta, Utc};

use crate::{
    application::turn::{Quote, Turn},
    domain::{
        command::{Command, ReminderAction, TurnAction},
        quick::ReminderAnswer,
        turn::{ExitReason, TurnRecord},
        wording::Calendar,
    },
};

const STILL_IN_MIND: TimeDelta = TimeDelta::hours(24);
/// After this long, "tomorrow" asks what is planned again.
const JUST_NOW: TimeDelta = TimeDelta::hours(3);

/// The command, and the time that was typed with it.
pub fn command(turn: &Turn) -> Option<(Command, Option<DateTime<Utc>>)> {
    let candidates = match &turn.quote {
        Quote::None => &turn.recent,
        Quote::Known(quoted) => quoted,
        Quote::Unknown => return None,
    };
    // A reminder that went out after the message came is not what it answers.
    let at = candidates.iter().rposition(|earlier| {
        earlier.exit == ExitReason::Reminder && earlier.answered_at <= turn.received_at
    })?;
    let (reminder, since) = candidates.get(at..)?.split_first()?;
    let answer = ReminderAnswer::parse(&turn.text, turn.calendar)?;
    if matches!(turn.quote, Quote::None) && !is_in_mind(turn, answer, reminder, since) {
        return None;
    }
    let event = reminder.event_id.clone();
    let command = match answer.position {
        // A lone reminder has no numbers, so they belong to the list before it.
        Some(_) if reminder.listed.is_empty() => return None,
        Some(position) => {
            Command::OnTurn(TurnAction::Reminder(answer.action, position), Some(event))
        }
        None => Command::OnWholeReminder(answer.action, event),
    };
    Some((command, answer.time))
}

fn is_in_mind(
    turn: &Turn,
    answer: ReminderAnswer,
    reminder: &TurnRecord,
    since: &[TurnRecord],
) -> bool {
    let as_answer = |later: &TurnRecord| {
        ReminderAnswer::parse(&later.text, Calendar { now: later.at, ..turn.calendar })
    };
    let mut since = since.iter().filter(|later| later.exit != ExitReason::Reminder);
    let age = turn.calendar.now - reminder.at;
    if answer.is_bare {
        let asks_to_pick = |later: &TurnRecord| {
            as_answer(later).is_some_and(|it| it.action == ReminderAction::At && it.time.is_none())
        };
        let has_asked = since.clone().next().is_some() && age <= STILL_IN_MIND;
        return (age <= JUST_NOW || has_asked) && since.all(asks_to_pick);
    }
    let keeps_subject = |later: &TurnRecord| {
        let only_answers = (later.text.is_empty() || as_answer(later).is_some())
            && later.records.iter().all(|id| reminder.subjects().contains(id));
        let has_no_subject = later.records.is_empty() && later.exit != ExitReason::Answered;
        later.listed.is_empty() && (answer.position.is_some() || has_no_subject || only_answers)
    };
    age <= STILL_IN_MIND && since.all(keeps_subject)
}
