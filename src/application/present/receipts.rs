//! Receipts, written from committed changes and from nothing else.

use super::{entries, imports, lists, promise, questions, routines};
use crate::{
    application::operations::{Attempt, Changed, ReceiptFacts, Rejected},
    domain::{
        chat::{
            command::TurnAction,
            event::EventId,
            outgoing::{Button, ButtonAction, Outgoing},
            wording::{CONTENT_UNITS, Calendar, say},
        },
        formats::ics::google_link,
        notebook::Preferences,
        record::{Record, RecordError, RecordKind, Status, journal::Change},
        series::{
            alteration::Parting,
            reminder::{Brief, MORNING},
        },
        text::one_line,
        time::{Moment, phrase::Unread},
    },
};

/// A script can change hundreds of records.
const MAX_LINES: usize = 100;
const FEW: usize = 3;
const QUOTED_UNITS: usize = 60;

/// What has changed and what could not be, with the buttons that go with it. Empty if nothing.
pub fn receipt(
    changed: &Changed,
    facts: &ReceiptFacts,
    event: &EventId,
    calendar: Calendar,
) -> Outgoing {
    let language = calendar.locale.language;
    if let Some(text) = imports::receipt(&changed.changes, calendar) {
        return Outgoing {
            buttons: Vec::from_iter(undo_button(changed, event, calendar)),
            ..Outgoing::text(text)
        };
    }
    let listed = routines::listed(changed, calendar);
    let unchanged = changed.unchanged.iter().filter(|_| listed.is_none());
    let mut lines = listed.clone().unwrap_or_else(|| change_lines(&changed.changes, calendar));
    lines.extend(routines::warnings(changed, facts, calendar));
    lines.extend(entries::lines(changed, facts, calendar));
    lines.extend(changed.other_day.map(|(due, _)| how_soon(due, calendar)));
    lines.extend(questions::doubts(changed, calendar));
    lines.extend(changed.rejected.iter().map(|rejected| rejection(rejected, calendar)));
    lines.extend(unchanged.map(|record| {
        say!(language, "reply.unchanged", record = calendar.describe(record, CONTENT_UNITS))
    }));
    let mut buttons = buttons(changed, changed.journaled_under.as_ref().unwrap_or(event), calendar);
    buttons.extend(facts.notion_url.iter().map(|url| lists::notion_link(url, None, calendar)));
    Outgoing { text: lines.join("\n"), buttons, ..Outgoing::default() }
}

pub fn change_lines(changes: &[Change], calendar: Calendar) -> Vec<String> {
    let language = calendar.locale.language;
    if let Some(line) = Parting::of(changes).and_then(|it| routines::parting(&it, calendar)) {
        return vec![line];
    }
    // Times that merely followed a change of zone are counted, not listed.
    let mut choices = changes.iter().filter_map(Change::preferences);
    let changes_zone = choices.any(|(before, after)| before.zone != after.zone);
    let (followers, mut shown): (Vec<&Change>, Vec<_>) = changes
        .iter()
        .partition(|change| changes_zone && matches!(change.records(), (Some(_), Some(_))));

    // Many entries that only changed their category are summarised too.
    let is_recategorised = |change: &&Change| match change.records() {
        (Some(before), Some(after)) => {
            after.kind.is_spending()
                && Record { category: after.category.clone(), ..before.clone() } == *after
        }
        _ => false,
    };
    if shown.len() > FEW && shown.iter().all(is_recategorised) {
        return vec![say!(language, "ledger.recategorised", count = shown.len())];
    }
    shown.sort_by_key(|change| {
        change.record().is_some_and(|record| record.kind == RecordKind::Rule)
    });
    let mut lines = Vec::new();
    let is_lone = shown.len() == 1;
    let left_out = shown.split_off(shown.len().min(MAX_LINES)).len();
    for change in shown {
        let mut line = describe_change(change, calendar);
        line.extend(promise::line(change, calendar).map(|promise| match is_lone {
            true => format!("\n{promise}"),
            false => say!(language, "receipt.aside", aside = promise),
        }));
        lines.push(line);
    }
    lines.extend((left_out > 0).then(|| say!(language, "list.more", count = left_out)));
    if !followers.is_empty() {
        lines.push(say!(language, "receipt.times_kept", count = followers.len()));
    }
    lines
}

fn buttons(changed: &Changed, event: &EventId, calendar: Calendar) -> Vec<Button> {
    let (language, zone) = (calendar.locale.language, calendar.locale.zone);
    let doubt = changed.lone_doubt();
    let mut buttons = doubt.map_or(Vec::new(), |it| questions::doubt_buttons(it, event, calendar));
    buttons.extend(entries::buttons(changed, event, calendar));
    if let Some((_, other)) = changed.other_day {
        let label = say!(language, "button.other_day", day = calendar.day(other.day(zone)));
        buttons.push(TurnAction::OtherDay.button(event, label));
    }
    let lone = match changed.changes.as_slice() {
        [Change::Created(record) | Change::Updated { after: record, .. }] => Some(record),
        _ => None,
    };
    let open = lone.filter(|record| record.status != Some(Status::Done));
    if let Some(due) = open.filter(|record| record.kind.is_plan()).and_then(|record| record.due) {
        let initial = match due {
            Moment::Day(day) => day.and_time(MORNING),
            Moment::Instant(_) => due.wall(zone),
        };
        let label = say!(language, "button.reschedule");
        buttons.push(TurnAction::Reschedule.picker(event, label, initial));
    }
    buttons.extend(undo_button(changed, event, calendar));
    if open.is_some_and(|record| record.kind.is_plan() || record.kind.moves_money()) {
        let action = ButtonAction::Fill(say!(language, "button.edit_words"));
        buttons.push(Button { label: say!(language, "button.edit"), action });
    }
    if let Some(record) = open
        && record.kind == RecordKind::Event
        && !record.is_scheduled_prompt()
        && let Some(link) = google_link(record, zone)
    {
        buttons.push(Button {
            label: say!(language, "import.google"),
            action: ButtonAction::Open(link),
        });
    }
    buttons
}

fn undo_button(changed: &Changed, event: &EventId, calendar: Calendar) -> Option<Button> {
    let can_undo = changed.changes.iter().any(|change| !matches!(change, Change::Undone(_)));
    can_undo.then(|| TurnAction::Undo.button(event, say!(calendar.locale.language, "button.undo")))
}

fn describe_change(change: &Change, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let describe = |record| calendar.describe(record, CONTENT_UNITS);
    match change {
        Change::Created(rule) | Change::Updated { after: rule, .. }
            if rule.kind == RecordKind::Rule =>
        {
            entries::rule(rule, calendar)
        }
        Change::Created(record) | Change::KeptAsNote(record) => {
            describe(record) + &entries::aside(record, calendar).unwrap_or_default()
        }
        Change::Updated { before, after } if before.status != after.status => describe(after),
        Change::Updated { before, after } => (routines::gaps(before, after, calendar))
            .or_else(|| routines::ending(before, after, calendar))
            .unwrap_or_else(|| differences(before, after, calendar)),
        Change::Recurred { after, .. } => {
            let Some(next) =
                routines::next_after_done(after, calendar).map(|it| calendar.moment(it))
            else {
                return format!("✅ {}", one_line(after.content.as_str(), CONTENT_UNITS));
            };
            say!(
                language,
                "receipt.recurred",
                content = one_line(after.content.as_str(), CONTENT_UNITS),
                next = next
            )
        }
        Change::Deleted(record) | Change::Erased(record) => {
            say!(language, "receipt.deleted", record = describe(record))
        }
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

/// `✏️ Dentist ⏎ Wed Feb 24 15:00 → 16:00`.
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
    let category = |record: &Record| Some(entries::category_name(record, calendar));
    let kind = |record: &Record| Some(record.sign().to_owned());
    let changed = [
        (calendar.when(before) != calendar.when(after)).then(|| (calendar.when(before), new_time)),
        (before.money != after.money).then(|| (money(before), money(after))),
        (before.category != after.category && after.kind.is_spending())
            .then(|| (category(before), category(after))),
        (before.tags != after.tags).then(|| (tags(before), tags(after))),
        (before.kind != after.kind).then(|| (kind(before), kind(after))),
    ];
    let arrow = |(old, new): (Option<String>, Option<String>)| {
        format!("\n{} → {}", old.as_deref().unwrap_or("—"), new.as_deref().unwrap_or("—"))
    };
    let arrows: String = changed.into_iter().flatten().map(arrow).collect();
    let is_snooze = arrows.is_empty() && after.snoozed_until > before.snoozed_until;
    let sign = if is_snooze { "💤" } else { "✏️" };
    // What was added to a long text would lie beyond the part that is shown.
    let (old, new) = (before.content.as_str(), after.content.as_str());
    match new.strip_prefix(old).filter(|added| added.starts_with('\n')) {
        Some(added) => format!(
            "{sign} {}\n+ {}{arrows}",
            one_line(old, QUOTED_UNITS),
            one_line(added, CONTENT_UNITS)
        ),
        None => format!("{sign} {}{arrows}", one_line(new, CONTENT_UNITS)),
    }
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

fn rejection(rejected: &Rejected, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let reason = match &rejected.cause {
        Some(RecordError::InThePast { moment, .. }) => {
            say!(language, "fault.past", time = calendar.moment(*moment))
        }
        Some(RecordError::Phrase { cause: Unread::Impossible, .. }) => {
            say!(language, "fault.no_such_time")
        }
        Some(RecordError::Time(_) | RecordError::Phrase { .. }) => say!(language, "fault.time"),
        Some(RecordError::NoOccurrence) => say!(language, "fault.no_occurrence"),
        Some(RecordError::NothingToReturn) => say!(language, "fault.nothing_to_return"),
        Some(RecordError::Money(_)) => say!(language, "fault.money"),
        Some(RecordError::ContentTooLong | RecordError::TooManyTags | RecordError::TagTooLong) => {
            say!(language, "fault.size")
        }
        _ => say!(language, "fault.other"),
    };
    let key = match rejected.attempt {
        Attempt::Add => "reply.not_saved",
        Attempt::Change => "reply.not_changed",
    };
    say!(language, key, content = one_line(&rejected.content, QUOTED_UNITS), reason = reason)
}
