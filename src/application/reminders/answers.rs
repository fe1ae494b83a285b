//! Done and snooze, in answer to a reminder.

use chrono::{DateTime, Days, TimeDelta, Timelike, Utc};

use crate::{
    application::{rules, turn::Turn},
    domain::{
        command::ReminderAction,
        edit::Edit,
        outgoing::Outgoing,
        record::{Record, Status},
        reminder::MORNING,
        time::{Moment, local_instant},
        turn::{ExitReason, TurnRecord},
        wording::{Calendar, say},
    },
    ports::{StoreError, reminders::ReminderPort},
};

/// Acts on the record at `position` of the reminder, or without one on all that are still open.
/// `time` is the one that the user picked or typed. `None` if the button no longer applies.
pub async fn run(
    turn: &Turn,
    (action, position): (ReminderAction, Option<usize>),
    time: Option<DateTime<Utc>>,
    reminder: &TurnRecord,
    reminders: &dyn ReminderPort,
) -> Result<Option<Outgoing>, StoreError> {
    let (calendar, language) = (turn.calendar, turn.calendar.locale.language);
    let ids = match position {
        Some(position) => position.checked_sub(1).and_then(|at| reminder.subjects().get(at..=at)),
        None => Some(reminder.subjects()),
    };
    let ids = ids.filter(|_| reminder.exit == ExitReason::Reminder);
    let mut records = turn.records(ids.unwrap_or_default()).await?;
    let is_open = |record: &Record| record.status != Some(Status::Done);
    if records.iter().any(is_open) {
        records.retain(is_open);
    }
    let instead = match (action, time) {
        _ if records.is_empty() && turn.text.is_empty() => return Ok(None),
        _ if records.is_empty() && position.is_none() => Some(say!(language, "target.nothing")),
        _ if records.is_empty() => Some(say!(language, "target.no_such_number")),
        (ReminderAction::Done, _) if records.len() > 1 => {
            return Ok(Some(rules::which(turn, &records)));
        }
        (ReminderAction::At, None) => {
            let number = position.map(|position| format!("{position} ")).unwrap_or_default();
            Some(say!(language, "reminder.type_a_time", n = number))
        }
        (ReminderAction::At, Some(time)) if time <= calendar.now => {
            Some(say!(language, "reminder.past", time = calendar.moment(Moment::Instant(time))))
        }
        _ => None,
    };
    if let Some(text) = instead {
        return Ok(Some(Outgoing::text(text)));
    }

    let mut edits = Vec::new();
    for record in &records {
        let occurrence =
            reminders.occurrence(&turn.notebook, &reminder.event_id, &record.id).await?;
        let snooze = match action {
            ReminderAction::Done => None,
            ReminderAction::InAnHour => (calendar.now + TimeDelta::hours(1))
                .with_second(0)
                .and_then(|at| at.with_nanosecond(0)),
            ReminderAction::Tomorrow => Some(tomorrow(occurrence, reminder, calendar)),
            ReminderAction::At => time,
        };
        let edit = match snooze {
            Some(_) if !is_open(record) => Edit::default(),
            Some(_) => Edit { snooze, ..Edit::default() },
            None => Edit { status: Some(Status::Done), occurrence, ..Edit::default() },
        };
        edits.push((edit, record));
    }
    turn.log().tools.push("update_record".to_owned());
    rules::apply(turn, edits).await.map(Some)
}

/// The same time of day on the day after the reminder, which after midnight is today.
fn tomorrow(
    occurrence: Option<Moment>,
    reminder: &TurnRecord,
    calendar: Calendar,
) -> DateTime<Utc> {
    let zone = calendar.locale.zone;
    let time = match occurrence {
        Some(timed @ Moment::Instant(_)) => timed.wall(zone).time(),
        _ => MORNING,
    };
    let after = |day: chrono::NaiveDate| local_instant((day + Days::new(1)).and_time(time), zone);
    let is_small_hours = calendar.now.with_timezone(&zone).hour() < 4;
    Some(after(Moment::Instant(reminder.at).day(zone)))
        .filter(|at| is_small_hours && *at > calendar.now)
        .unwrap_or(after(calendar.today()))
}
