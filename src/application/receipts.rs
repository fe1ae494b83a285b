//! Receipts, written from committed changes and from nothing else.

use std::time::Duration;

use tokio::time::timeout;

use super::{notion_rows, reminders::promise, totals, turn::Turn};
use crate::domain::{
    command::TurnAction,
    journal::Change,
    notebook::Preferences,
    outgoing::Outgoing,
    query::RecordQuery,
    record::{Record, RecordKind},
    reminder::Brief,
    text::one_line,
    time::{Moment, Period},
    wording::{Calendar, say},
};

pub const CONTENT_UNITS: usize = 100;
/// A script can change hundreds of records.
const MAX_LINES: usize = 100;
/// A query waits while the store is loading from Notion, and a receipt should not.
const TOTAL_PATIENCE: Duration = Duration::from_secs(2);

/// What the turn has changed, with the buttons that go with it. Empty if nothing.
pub async fn for_turn(turn: &Turn) -> Outgoing {
    let (changes, calendar) = (turn.changes(), turn.latest_calendar());
    let (language, event) = (calendar.locale.language, &turn.origin.event_id);
    // Repeats that merely followed a change of zone are counted, not listed.
    let changes_zone = changes
        .iter()
        .filter_map(Change::preferences)
        .any(|(before, after)| before.zone != after.zone);
    let (followers, mut shown): (Vec<&Change>, Vec<_>) = changes.iter().partition(|change| {
        changes_zone
            && matches!(change.records(), (Some(before), Some(_)) if before.repeat.is_some())
    });

    let mut lines = Vec::new();
    let is_lone = shown.len() == 1;
    let left_out = shown.split_off(shown.len().min(MAX_LINES)).len();
    let mut rest = shown.into_iter();
    while let Some(change) = rest.next() {
        let mut line = describe_change(change, calendar);
        // A total is shown once, on the last line that adds to it.
        let own = ledger(change, calendar)
            .filter(|own| rest.clone().all(|later| ledger(later, calendar) != Some(*own)));
        if let Some((kind, month)) = own {
            line.extend(month_total(turn, kind, month, calendar).await);
        }
        if let Some(promise) = promise::line(change, calendar) {
            line += &if is_lone {
                format!("\n{promise}")
            } else {
                say!(language, "receipt.aside", aside = promise)
            };
        }
        lines.push(line);
    }
    lines.extend((left_out > 0).then(|| say!(language, "list.more", count = left_out)));
    lines.extend(
        (!followers.is_empty())
            .then(|| say!(language, "receipt.repeats_moved", count = followers.len())),
    );

    let mut buttons = Vec::new();
    if let Some((reading, other)) = turn.log().other_day {
        lines.push(how_soon(reading, calendar));
        let label =
            say!(language, "button.other_day", day = calendar.day(other.day(calendar.locale.zone)));
        buttons.push(TurnAction::OtherDay.button(event, label));
    }
    if let [Change::Created(record)] = changes.as_slice()
        && let Some(due @ Moment::Instant(_)) = record.due.filter(|_| !record.kind.moves_money())
    {
        let label = say!(language, "button.reschedule");
        buttons.push(TurnAction::Reschedule.picker(event, label, due.wall(calendar.locale.zone)));
    }
    if changes.iter().any(|change| !matches!(change, Change::Undone(_))) {
        buttons.push(TurnAction::Undo.button(event, say!(language, "button.undo")));
    }
    // A new record has no row yet, and its receipt does not wait for one.
    if let [Change::Updated { after, .. }] = changes.as_slice()
        && let Ok(Some(row)) = turn.memory.notion_row(&turn.notebook, &after.id).await
    {
        buttons.push(notion_rows::link(turn, row.url, None));
    }
    Outgoing { text: lines.join("\n"), buttons, ..Outgoing::default() }
}

fn describe_change(change: &Change, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let describe = |record| calendar.describe(record, CONTENT_UNITS);
    match change {
        Change::Created(record) | Change::KeptAsNote(record) => describe(record),
        Change::Updated { before, after } if before.status != after.status => describe(after),
        Change::Updated { before, after } => differences(before, after, calendar),
        Change::Recurred { after, .. } => {
            let next = calendar.moment(after.filed_under());
            say!(
                language,
                "receipt.recurred",
                content = one_line(after.content.as_str(), CONTENT_UNITS),
                next = next
            )
        }
        Change::Deleted(record) => say!(language, "receipt.deleted", record = describe(record)),
        Change::Preferred { before, after } => preferences(*before, *after, calendar),
        Change::Undone(_) => match change.records() {
            (_, Some(restored)) => say!(language, "receipt.restored", record = describe(restored)),
            (Some(removed), None) => say!(language, "receipt.removed", record = describe(removed)),
            (None, None) => {
                say!(language, "receipt.preferences_restored", zone = calendar.locale.zone.name())
            }
        },
    }
}

/// `✏️ 跟宥辰視訊 ⏎ 2/24（三）15:00 → 16:00`.
fn differences(before: &Record, after: &Record, calendar: Calendar) -> String {
    let zone = calendar.locale.zone;
    let new_time = match (before.due, after.due) {
        (Some(old), Some(Moment::Instant(new)))
            if after.end.is_none()
                && after.repeat.is_none()
                && old.day(zone) == Moment::Instant(new).day(zone) =>
        {
            Some(calendar.clock(new))
        }
        _ => calendar.when(after),
    };
    let money = |record: &Record| record.money.map(|money| money.display(calendar.locale.currency));
    let tags =
        |record: &Record| Some(record.tags.as_slice().join(", ")).filter(|tags| !tags.is_empty());
    let kind = |record: &Record| Some(record.sign().to_owned());
    let changed = [
        (calendar.when(before) != calendar.when(after)).then(|| (calendar.when(before), new_time)),
        (before.money != after.money).then(|| (money(before), money(after))),
        (before.tags != after.tags).then(|| (tags(before), tags(after))),
        (before.kind != after.kind).then(|| (kind(before), kind(after))),
    ];
    let arrow = |(old, new): (Option<String>, Option<String>)| {
        format!("\n{} → {}", old.as_deref().unwrap_or("—"), new.as_deref().unwrap_or("—"))
    };
    let arrows: String = changed.into_iter().flatten().map(arrow).collect();
    let is_snooze = arrows.is_empty() && after.snoozed_until > before.snoozed_until;
    let sign = if is_snooze { "💤" } else { "✏️" };
    format!("{sign} {}{arrows}", one_line(after.content.as_str(), CONTENT_UNITS))
}

fn preferences(before: Preferences, after: Preferences, calendar: Calendar) -> String {
    let locale = calendar.locale;
    let time = calendar.moment(Moment::Instant(calendar.now));
    let brief = match after.brief {
        Some(Brief::At(time)) => {
            say!(locale.language, "receipt.brief_on", time = time.format("%H:%M"))
        }
        _ => say!(locale.language, "receipt.brief_off"),
    };
    let lines = [
        (
            before.zone != after.zone,
            say!(locale.language, "zone.set", zone = locale.zone.name(), time = time),
        ),
        (before.language != after.language, say!(locale.language, "receipt.language")),
        (
            before.currency != after.currency,
            say!(locale.language, "receipt.currency", currency = locale.currency.code()),
        ),
    ];
    // Asking for what is already so shows how everything stands.
    let brief = after.brief.or(before.brief).map(|_| (before.brief != after.brief, brief));
    let shown =
        lines.into_iter().chain(brief).filter(|(has_changed, _)| *has_changed || before == after);
    shown.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
}

fn how_soon(reading: Moment, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    match reading {
        Moment::Instant(instant) => {
            let half_hours = ((instant - calendar.now).num_minutes() + 15) / 30;
            let key = if half_hours % 2 == 0 {
                "receipt.in_hours"
            } else {
                "receipt.in_hours_and_a_half"
            };
            say!(language, key, hours = half_hours / 2)
        }
        Moment::Day(_) => say!(language, "receipt.today_is", day = calendar.day(calendar.today())),
    }
}

/// The kind and month whose total a new record adds to.
fn ledger(change: &Change, calendar: Calendar) -> Option<(RecordKind, Period)> {
    let Change::Created(record) = change else { return None };
    let zone = calendar.locale.zone;
    let month = Period::month_of(record.filed_under().day(zone), zone);
    (record.kind.moves_money() && record.money.is_some()).then_some((record.kind, month))
}

/// The record is safe either way, so a failure here costs only the total.
async fn month_total(
    turn: &Turn,
    kind: RecordKind,
    month: Period,
    calendar: Calendar,
) -> Option<String> {
    let query = RecordQuery { kinds: vec![kind], period: Some(month), ..RecordQuery::default() };
    let found =
        timeout(TOTAL_PATIENCE, turn.memory.query(&turn.notebook, &query)).await.ok()?.ok()?;
    let total = totals::sums(found.totals.iter(), calendar);
    Some(say!(
        calendar.locale.language,
        "receipt.month_total",
        month = calendar.month(month.first_day),
        total = total
    ))
}
