//! What a reminder and the morning brief say.

use chrono::{Days, TimeDelta};

use crate::{
    application::{receipts::CONTENT_UNITS, rules, turn::Turn},
    domain::{
        command::{ReminderAction, TurnAction},
        outgoing::{Button, Outgoing},
        record::{Record, RecordKind},
        reminder::{Alarm, ON_TIME},
        text::one_line,
        time::{Moment, Period},
        wording::{Calendar, say},
    },
    ports::StoreError,
};

const LINES_PER_BUBBLE: usize = 10;
/// With the brief, that fills the five bubbles of one LINE push.
const MAX_LINES: usize = 4 * LINES_PER_BUBBLE;
const LONE_UNITS: usize = 1_000;

/// The bubbles for reminders that go out together, earliest first.
pub fn reminder(turn: &Turn, owed: &[(Record, Alarm)]) -> Vec<Outgoing> {
    let (calendar, language) = (turn.calendar, turn.calendar.locale.language);
    // Of too many, the latest are the ones that can still be acted on.
    let (left_out, shown) = owed.split_at(owed.len().saturating_sub(MAX_LINES));
    turn.log().listed = shown.iter().map(|(record, _)| record.id.clone()).collect();
    if let [(record, alarm)] = shown {
        let text = format!("⏰ {}", line(record, alarm, LONE_UNITS, calendar));
        return vec![Outgoing { text, pinned: lone_buttons(turn), ..Outgoing::default() }];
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
            (ReminderAction::At, "button.nth_pick_time"),
        ];
        bubble.pinned.push(actions.map(|(action, key)| button(turn, action, position, key)).into());
    }
    if !left_out.is_empty() {
        bubble.add_line(&say!(language, "list.more", count = left_out.len()));
    }
    bubbles.push(bubble);
    bubbles
}

/// Today and what is overdue, if there is anything.
pub async fn brief(turn: &Turn) -> Result<Option<Outgoing>, StoreError> {
    let (today, zone) = (turn.calendar.today(), turn.calendar.locale.zone);
    let agenda = rules::agenda(turn, Period::days(today, today + Days::new(1), zone)).await?;
    let text = say!(turn.calendar.locale.language, "reminder.brief", agenda = agenda.text);
    Ok((!turn.log().listed.is_empty()).then(|| Outgoing::text(text)))
}

/// `15:00 跟宥辰視訊`, `繳電費（今天到期）`.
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

fn lone_buttons(turn: &Turn) -> Vec<Vec<Button>> {
    let rows = [
        [(ReminderAction::Done, "button.done"), (ReminderAction::InAnHour, "button.in_an_hour")],
        [(ReminderAction::Tomorrow, "button.tomorrow"), (ReminderAction::At, "button.pick_time")],
    ];
    rows.map(|row| row.map(|(action, key)| button(turn, action, 1, key)).into()).into()
}

fn button(turn: &Turn, action: ReminderAction, position: usize, key: &str) -> Button {
    let Calendar { locale, now } = turn.calendar;
    let label = say!(locale.language, key, n = position);
    let (on_turn, event) = (TurnAction::Reminder(action, position), &turn.origin.event_id);
    match action {
        ReminderAction::At => on_turn.picker(
            event,
            label,
            Moment::Instant(now + TimeDelta::hours(1)).wall(locale.zone),
        ),
        _ => on_turn.button(event, label),
    }
}
