//! What a reminder and the morning brief say.

use chrono::TimeDelta;

use super::{cards, lists};
use crate::application::operations::{Findings, Layout};
use crate::domain::{
    chat::{
        command::{ReminderAction, TurnAction},
        event::EventId,
        outgoing::{Button, Outgoing},
        turn_state::TurnState,
        wording::{CONTENT_UNITS, Calendar, say},
    },
    record::{Record, RecordKind},
    series::reminder::{Alarm, ON_TIME},
    text::one_line,
    time::{Moment, Period},
};

const LINES_PER_BUBBLE: usize = 10;
/// With the brief, that fills the five bubbles of one LINE push.
const MAX_LINES: usize = 4 * LINES_PER_BUBBLE;
const LONE_UNITS: usize = 1_000;

/// Those of the reminders that their message has room for. Of too many, the latest are the ones
/// that can still be acted on.
pub fn shown(owed: &[(Record, Alarm)]) -> &[(Record, Alarm)] {
    owed.split_at(owed.len().saturating_sub(MAX_LINES)).1
}

/// The bubbles for reminders that go out together, earliest first.
pub fn reminder(owed: &[(Record, Alarm)], event: &EventId, calendar: Calendar) -> Vec<Outgoing> {
    let (shown, language) = (shown(owed), calendar.locale.language);
    if let [(record, alarm)] = shown {
        let text = format!("⏰ {}", line(record, alarm, LONE_UNITS, calendar));
        return vec![Outgoing {
            text,
            pinned: lone_buttons(record, event, calendar),
            ..Outgoing::default()
        }];
    }

    let has_missed = owed.iter().any(|(_, alarm)| is_late(alarm, calendar));
    let heading = if has_missed { "reminder.missed" } else { "reminder.several" };
    let mut bubble = Outgoing::text(say!(language, heading, count = owed.len()));
    let mut bubbles = Vec::new();
    for (position, (record, alarm)) in (1..).zip(shown) {
        if bubble.pinned.len() == LINES_PER_BUBBLE {
            bubbles.push(std::mem::take(&mut bubble));
        }
        bubble.add_line(&format!("{position}. {}", line(record, alarm, CONTENT_UNITS, calendar)));
        let actions = [
            (ReminderAction::Done, "button.nth_done"),
            (ReminderAction::InAnHour, "button.nth_in_an_hour"),
            match record.repeat {
                Some(_) => (ReminderAction::Skip, "button.nth_skip"),
                None => (ReminderAction::At, "button.nth_pick_time"),
            },
        ];
        bubble.pinned.push(
            actions.map(|(action, key)| button(action, position, key, event, calendar)).into(),
        );
    }
    if owed.len() > shown.len() {
        bubble.add_line(&say!(language, "list.more", count = owed.len() - shown.len()));
    }
    bubbles.push(bubble);
    bubbles
}

/// With what its buttons need.
pub fn brief(
    today: Period,
    agenda: &Findings,
    event: &EventId,
    calendar: Calendar,
) -> (Outgoing, TurnState) {
    let mut list = lists::agenda(today, agenda, calendar);
    list.heading = say!(calendar.locale.language, "reminder.brief", day = list.heading);
    let ticks = cards::ticks(&Layout::Agenda(today), agenda, calendar).unwrap_or_default();
    let card = Some(cards::of_list(&list, &ticks, event, calendar).into());
    (Outgoing { card, ..list.message() }, TurnState { ticks, ..TurnState::default() })
}

/// `15:00 call with Ann`, `pay the bill (due today)`.
fn line(record: &Record, alarm: &Alarm, units: usize, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let mut content = one_line(record.content.as_str(), units);
    content
        .extend(record.money.map(|money| format!(" {}", money.display(calendar.locale.currency))));
    let line = match alarm.occurrence {
        Some(Moment::Day(day)) if day == calendar.today() => {
            let key = if record.kind == RecordKind::Task {
                "reminder.due_today"
            } else {
                "reminder.today"
            };
            say!(language, key, content = content)
        }
        Some(occurrence) => format!("{} {content}", calendar.briefly(occurrence, calendar.today())),
        None => content,
    };
    let time = calendar.briefly(Moment::Instant(alarm.at), calendar.today());
    if is_late(alarm, calendar) {
        say!(language, "reminder.late", line = line, time = time)
    } else {
        line
    }
}

fn is_late(alarm: &Alarm, calendar: Calendar) -> bool {
    calendar.now - alarm.at > ON_TIME
}

fn lone_buttons(record: &Record, event: &EventId, calendar: Calendar) -> Vec<Vec<Button>> {
    let rows = [
        [(ReminderAction::Done, "button.done"), (ReminderAction::InAnHour, "button.in_an_hour")],
        [(ReminderAction::Tomorrow, "button.tomorrow"), (ReminderAction::At, "button.pick_time")],
    ];
    let skip = record
        .repeat
        .as_ref()
        .map(|_| vec![button(ReminderAction::Skip, 1, "button.skip", event, calendar)]);
    let rows =
        rows.map(|row| row.map(|(action, key)| button(action, 1, key, event, calendar)).into());
    rows.into_iter().chain(skip).collect()
}

fn button(
    action: ReminderAction,
    position: usize,
    key: &str,
    event: &EventId,
    calendar: Calendar,
) -> Button {
    let Calendar { locale, now } = calendar;
    let label = say!(locale.language, key, n = position);
    let on_turn = TurnAction::Reminder(action, position);
    match action {
        ReminderAction::At => on_turn.picker(
            event,
            label,
            Moment::Instant(now + TimeDelta::hours(1)).wall(locale.zone),
        ),
        _ => on_turn.button(event, label),
    }
}
