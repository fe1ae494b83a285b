//! Done and snooze, in answer to a reminder.

use chrono::{DateTime, Days, TimeDelta, Timelike, Utc};

use crate::{
    application::{rules, turn::Turn},
    domain::{
        command::ReminderAction,
        edit::Edit,
        outgoing::Outgoing,
        record::Status,
        reminder::MORNING,
        time::{Moment, local_instant},
        turn::{ExitReason, TurnRecord},
        wording::{Calendar, say},
    },
    ports::{StoreError, reminders::ReminderPort},
};

/// Acts on the record at `position` of the reminder. `time` is the one that the user picked or
/// typed. `None` if the button no longer applies.
pub async fn run(
    turn: &Turn,
    (action, position): (ReminderAction, usize),
    time: Option<DateTime<Utc>>,
    reminder: &TurnRecord,
    reminders: &dyn ReminderPort,
) -> Result<Option<Outgoing>, StoreError> {
    let calendar = turn.calendar;
    let id = position.checked_sub(1).and_then(|at| reminder.subjects().get(at));
    let id = id.filter(|_| reminder.exit == ExitReason::Reminder);
    let Some(record) = turn.records(id.cloned().as_slice()).await?.pop() else { return Ok(None) };
    let occurrence = reminders.occurrence(&turn.notebook, &reminder.event_id, &record.id).await?;
    let snooze = match (action, time) {
        (ReminderAction::Done, _) => None,
        (ReminderAction::InAnHour, _) => {
            (calendar.now + TimeDelta::hours(1)).with_second(0).and_then(|at| at.with_nanosecond(0))
        }
        (ReminderAction::Tomorrow, _) => Some(tomorrow(occurrence, reminder, calendar)),
        (ReminderAction::At, Some(time)) if time > calendar.now => Some(time),
        (ReminderAction::At, Some(time)) => {
            let time = calendar.moment(Moment::Instant(time));
            return Ok(Some(Outgoing::text(say!(
                calendar.locale.language,
                "reminder.past",
                time = time
            ))));
        }
        (ReminderAction::At, None) => return Ok(None),
    };
    let edit = match snooze {
        Some(_) if record.status == Some(Status::Done) => Edit::default(),
        Some(_) => Edit { snooze, ..Edit::default() },
        None => Edit { status: Some(Status::Done), occurrence, ..Edit::default() },
    };
    turn.log().tools.push("update_record".to_owned());
    rules::apply(turn, vec![(edit, &record)]).await.map(Some)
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
