//! The line of a receipt that says when the reminder will come.

use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::routines;
use crate::domain::{
    chat::wording::{Calendar, say},
    record::{Record, journal::Change},
    series::reminder::{Alerts, MAX_REPEATS, Schedule, reminds_alike},
    time::Moment,
};

/// `Reminder: 14:45`, for a change that sets or moves a reminder.
pub fn line(change: &Change, calendar: Calendar) -> Option<String> {
    let (language, zone) = (calendar.locale.language, calendar.locale.zone);
    let record = match change {
        _ if change.record().is_some_and(Record::is_scheduled_prompt) => return None,
        Change::Created(record) => record,
        // A skip or an end has a line of its own about what comes next.
        Change::Updated { before, after } if before.exceptions != after.exceptions => return None,
        Change::Updated { before, after }
            if routines::ending(before, after, calendar).is_some() =>
        {
            return None;
        }
        Change::Updated { before, after } if !reminds_alike(before, after) => after,
        _ => return None,
    };
    let schedule = Schedule { record, armed_at: calendar.now, zone };
    let snooze = record.snoozed_until.filter(|until| *until > calendar.now);
    let Some(at) = snooze.or_else(|| Some(schedule.first_after(calendar.now)?.at)) else {
        return none_to_come(record, calendar).map(|key| say!(language, key));
    };
    // A time is given without its day only where the day before it in the line would be the same.
    let time = |at: DateTime<Utc>, before: Option<DateTime<Utc>>| {
        let (due, day) = (record.due.filter(|_| snooze.is_none()), Moment::Instant(at).day(zone));
        match (due, before.map(Moment::Instant).or(due)) {
            (Some(Moment::Day(own)), _) if own == day => {
                say!(language, "reminder.on_the_day", time = calendar.clock(at))
            }
            (_, known) => calendar
                .briefly(Moment::Instant(at), known.map_or(calendar.today(), |it| it.day(zone))),
        }
    };
    let alerts = record.remind.as_ref().filter(|_| snooze.is_none());
    let occurrence = schedule
        .first_after(calendar.now)
        .and_then(|first| first.occurrence)
        .filter(|_| alerts.is_some());
    let further = occurrence
        .into_iter()
        .flat_map(|it| schedule.ahead_of(it))
        .map(|(_, alarm)| alarm.at)
        .filter(|later| *later > at);
    let times = [at]
        .into_iter()
        .chain(further.sorted())
        .scan(None, |before, at| Some(time(at, before.replace(at))))
        .join(&say!(language, "ledger.separator"));
    let promise = say!(language, "reminder.promise", time = times);
    Some(match alerts.and_then(|alerts| alerts.again_every) {
        Some(minutes) => say!(
            language,
            "reminder.until_done",
            promise = promise,
            minutes = minutes,
            count = MAX_REPEATS
        ),
        None => promise,
    })
}

/// Said only where the user could be counting on one.
fn none_to_come(record: &Record, calendar: Calendar) -> Option<&'static str> {
    if record.remind.as_ref().is_some_and(Alerts::is_never) {
        return Some("reminder.never");
    }
    let (zone, today) = (calendar.locale.zone, Moment::Day(calendar.today()));
    let armed_at = today.start(zone);
    let has_passed = Schedule { record, armed_at, zone }.first_after(armed_at).is_some();
    (record.due == Some(today) && has_passed).then_some("reminder.passed")
}
