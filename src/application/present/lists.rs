//! Numbered lists: agendas and search results.

use chrono::{Days, NaiveDate};

use super::{answers, totals};
use crate::{
    application::operations::{Findings, Layout},
    domain::{
        chat::{
            outgoing::{Button, ButtonAction, Outgoing},
            wording::{CONTENT_UNITS, Calendar, say},
        },
        reading::facts::Fit,
        record::{
            Record, RecordKind,
            query::{Date, Found},
        },
        search::excerpt,
        text::one_line,
        time::{Moment, Period},
    },
};

/// Enough of a note to answer the question that it was looked up for.
pub const FOUND_UNITS: usize = 300;

/// A numbered list, before it becomes text or a card.
#[derive(Default)]
pub struct Listing {
    /// May be empty.
    pub heading: String,
    /// Each line with its position, from 1.
    pub items: Vec<(usize, String)>,
    pub notes: Vec<String>,
    pub buttons: Vec<Button>,
}

impl Listing {
    /// The numbers go on after `skipped`, and `left_out` more lines are to come.
    pub fn numbered(
        heading: String,
        lines: Vec<String>,
        skipped: usize,
        left_out: u64,
        calendar: Calendar,
    ) -> Self {
        let language = calendar.locale.language;
        let no_more = (skipped > 0 && lines.is_empty()).then(|| say!(language, "list.no_more"));
        let more = (left_out > 0).then(|| say!(language, "list.more", count = left_out));
        let items = (skipped + 1..).zip(lines).collect();
        Self {
            heading,
            items,
            notes: no_more.into_iter().chain(more).collect(),
            buttons: Vec::new(),
        }
    }

    pub fn message(&self) -> Outgoing {
        let mut message =
            Outgoing { buttons: self.buttons.clone(), ..Outgoing::text(&self.heading) };
        self.items
            .iter()
            .for_each(|(position, line)| message.add_line(&format!("{position}. {line}")));
        self.notes.iter().for_each(|note| message.add_line(note));
        message
    }

    fn only(note: String) -> Self {
        Self { notes: vec![note], ..Self::default() }
    }
}

pub fn describe(layout: &Layout, findings: &Findings, calendar: Calendar) -> Listing {
    let (Found { records, count, .. }, language) = (&findings.found, calendar.locale.language);
    let lines = records.iter().map(|record| calendar.describe(record, CONTENT_UNITS));
    match layout {
        Layout::Agenda(period) => agenda(*period, findings, calendar),
        Layout::List(name) => {
            let heading = say!(language, "list.heading", name = name.as_str());
            let mut list = page(heading, lines, findings, calendar);
            list.notes.extend((*count == 0).then(|| say!(language, "list.nothing_left")));
            list
        }
        Layout::Matches => matches(findings, false, calendar),
        Layout::Rows => rows(findings, calendar),
        Layout::Facts { fit, passed_over } => facts(*fit, *passed_over, findings, calendar),
        Layout::Plain if *count == 0 => Listing::only(say!(language, "list.empty")),
        Layout::Plain => page(String::new(), lines, findings, calendar),
    }
}

pub fn deleted_in_notion(records: &[Record], calendar: Calendar) -> String {
    let line = |record: &Record| {
        let record = calendar.describe(record, CONTENT_UNITS);
        say!(calendar.locale.language, "mirror.deleted_there", record = record)
    };
    records.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// `position` tells the buttons of a list apart.
pub fn notion_link(url: &str, position: Option<usize>, calendar: Calendar) -> Button {
    let label = match position {
        Some(position) => format!("Notion {position}"),
        None => say!(calendar.locale.language, "mirror.open"),
    };
    Button { label, action: ButtonAction::Open(url.to_owned()) }
}

pub fn agenda(period: Period, findings: &Findings, calendar: Calendar) -> Listing {
    let found = &findings.found;
    let only_day = Some(period.first_day).filter(|first| *first + Days::new(1) == period.until_day);
    let line = |record| match only_day {
        Some(day) => within_day(record, day, calendar),
        None => calendar.describe(record, CONTENT_UNITS),
    };
    let mut list =
        page(calendar.period(period), found.records.iter().map(line), findings, calendar);
    if found.count == 0 {
        list.notes.push(say!(calendar.locale.language, "list.nothing_planned"));
    }
    list
}

fn rows(findings: &Findings, calendar: Calendar) -> Listing {
    let (language, query) = (calendar.locale.language, &findings.query);
    let key = match (query.date, findings.found.count) {
        (Date::Finished, 0) => "answer.none_finished",
        (Date::Finished, _) => "answer.finished",
        (Date::Written, 0) => "answer.none_written",
        (Date::Written, _) => "answer.written",
        (Date::Due, 0) => "answer.nothing",
        (Date::Due, _) => "answer.rows",
    };
    let asked = findings.inquiry.as_ref().map_or(query, |it| &it.query);
    let heading = say!(
        language,
        key,
        subject = totals::subject(asked, calendar),
        count = findings.found.count
    );
    let line = |record: &Record| match record.done_at.filter(|_| record.kind == RecordKind::Task) {
        Some(at) => answers::at(
            record,
            Moment::Day(Moment::Instant(at).day(calendar.locale.zone)),
            calendar,
        ),
        None if query.date == Date::Written => calendar.describe(record, CONTENT_UNITS),
        None => dated(record, CONTENT_UNITS, calendar),
    };
    page(heading, findings.found.records.iter().map(line), findings, calendar)
}

fn facts(fit: Fit, passed_over: usize, findings: &Findings, calendar: Calendar) -> Listing {
    let language = calendar.locale.language;
    let (mut list, words) =
        (matches(findings, true, calendar), findings.query.text.as_deref().unwrap_or_default());
    if fit == Fit::Near {
        list.heading = say!(language, "answer.near_miss", text = one_line(words, 40));
    }
    if passed_over > 0 {
        let key = if fit == Fit::Other { "answer.similar" } else { "answer.older" };
        list.notes.push(say!(language, key, count = passed_over));
    }
    list
}

/// A record with no day of its own shows the one on which it was written.
fn dated(record: &Record, units: usize, calendar: Calendar) -> String {
    let line = calendar.describe(record, units);
    let day = calendar.day(Moment::Instant(record.captured_at).day(calendar.locale.zone));
    match record.due {
        Some(_) => line,
        None => say!(calendar.locale.language, "answer.noted_on", line = line, day = day),
    }
}

fn matches(findings: &Findings, is_dated: bool, calendar: Calendar) -> Listing {
    let Findings { query, found: Found { records, count, .. }, rows, .. } = findings;
    let line = |record: &Record| {
        let body = rows.get(&record.id).and_then(|row| excerpt(&row.body, query, FOUND_UNITS));
        let line = if is_dated {
            dated(record, FOUND_UNITS, calendar)
        } else {
            calendar.describe(record, FOUND_UNITS)
        };
        line + &body.map(|text| format!("\n   {text}")).unwrap_or_default()
    };
    let link = |(position, record): (usize, &Record)| {
        Some(notion_link(&rows.get(&record.id)?.url, (*count > 1).then_some(position), calendar))
    };
    let mut list = page(String::new(), records.iter().map(line), findings, calendar);
    let deleted = deleted_in_notion(&findings.deleted_in_notion, calendar);
    list.notes.extend(deleted.lines().map(str::to_owned));
    list.buttons = findings.numbered().filter_map(link).collect();
    if list.items.is_empty() && list.notes.is_empty() {
        let words = one_line(query.text.as_deref().unwrap_or_default(), 40);
        list.notes.push(say!(calendar.locale.language, "list.nothing_found", text = words));
    }
    list
}

fn page(
    heading: String,
    lines: impl Iterator<Item = String>,
    findings: &Findings,
    calendar: Calendar,
) -> Listing {
    Listing::numbered(
        heading,
        lines.collect(),
        findings.earlier.len(),
        findings.left_out(),
        calendar,
    )
}

/// `10:00 team meeting`, `☐ send the quote`, `☐ expenses (2 d late)`.
fn within_day(record: &Record, day: NaiveDate, calendar: Calendar) -> String {
    let due = record.filed_under();
    let days_late = (day - due.day(calendar.locale.zone)).num_days();
    let is_task = record.kind == RecordKind::Task;
    let clock = match due {
        Moment::Instant(instant) if days_late == 0 => Some(calendar.clock(instant)),
        _ => None,
    };
    let sign =
        (is_task || clock.is_none() || record.id.is_outside()).then(|| record.sign().to_owned());
    let often = record.repeat.as_ref().filter(|repeat| repeat.comes_twice_a_day());
    let often = often.map(|repeat| format!("🔁{}", repeat.describe(calendar.locale.language)));
    let words = [sign, clock, Some(one_line(record.content.as_str(), CONTENT_UNITS)), often];
    let line = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    match is_task && days_late > 0 && record.end.is_none() {
        true => say!(calendar.locale.language, "list.late", line = line, days = days_late),
        false => line,
    }
}
