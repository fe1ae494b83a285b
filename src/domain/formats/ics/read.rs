//! Reads another calendar's events and tasks, with their repeats and exceptions.

use std::collections::HashMap;

use chrono::{Days, Months, Offset, TimeZone};
use chrono_tz::{Tz, UTC};
use icalendar::parser::{Component, Property, read_calendar_simple, unfold};
use sha2::{Digest, Sha256};

use super::read_times::{self, moments, parameter};
use crate::domain::{
    formats::{
        record_json::{Defaults, RecordJson},
        sheet::{Entry, Numbered},
    },
    record::{Content, Record, RecordId, RecordKind},
    series::{self, exceptions::Gap},
    text::one_line,
    time::{Moment, Period},
};

const ITEMS: [&str; 3] = ["VEVENT", "VTODO", "VJOURNAL"];
/// The parser recurses, and no calendar nests deeper than an alarm's place.
const MAX_DEPTH: usize = 8;
/// How many single events stand for a series that cannot be kept as one.
const MAX_SINGLES: usize = 1_000;

/// A record whose repeat is on the wall clock of `zone`, which need not be the notebook's.
#[derive(Debug, Clone)]
pub struct Plan {
    pub record: Record,
    pub zone: Tz,
}

/// An item's line, and its plans or its fault. A cancelled one has none.
type Read = (usize, Result<Vec<Plan>, String>);

pub fn is_calendar(text: &str) -> bool {
    text.trim_start().get(..7).is_some_and(|start| start.eq_ignore_ascii_case("BEGIN:V"))
}

pub fn plans(text: &str, defaults: Defaults) -> Result<Vec<Read>, String> {
    let text = with_plain_lines(text);
    let mut lines = item_lines(&text)?.into_iter();
    let unfolded = unfold(text.trim());
    let calendars = read_calendar_simple(&unfolded).map_err(|error| {
        let line = one_line(error.input.lines().next().unwrap_or_default(), 40);
        format!("the calendar is broken at {line:?}")
    })?;
    let mut all = Vec::new();
    for calendar in &calendars {
        if !is(calendar, "VCALENDAR") {
            return Err(format!("it holds a {}, and no calendar", calendar.name));
        }
        let floating = value(calendar, "X-WR-TIMEZONE").and_then(read_times::zone);
        let defaults = Defaults { zone: floating.unwrap_or(defaults.zone), ..defaults };
        let items =
            || calendar.components.iter().filter(|it| ITEMS.iter().any(|name| is(it, name)));
        let mut replaced: HashMap<&str, Vec<&Property>> = HashMap::new();
        for item in items() {
            let own = value(item, "UID").zip(properties(item, "RECURRENCE-ID").next());
            own.into_iter().for_each(|(uid, time)| replaced.entry(uid).or_default().push(time));
        }
        for item in items() {
            let replaced = value(item, "UID").and_then(|uid| replaced.get(uid));
            all.push((
                lines.next().unwrap_or(0),
                read(item, replaced.map_or(&[], Vec::as_slice), defaults),
            ));
        }
    }
    match lines.next() {
        Some(line) => {
            Err(format!("line {line}: the calendar is broken, or cut short, from here on"))
        }
        None => Ok(all),
    }
}

/// The calendar as records of a notebook, with what was left out or changed on the way.
pub fn entries(text: &str, defaults: Defaults) -> Result<(Vec<Numbered>, Vec<String>), String> {
    let (mut entries, mut remarks) = (Vec::new(), Vec::new());
    for (line, read) in plans(text, defaults)? {
        let plans = read.unwrap_or_else(|fault| {
            entries.push((line, Err(fault)));
            Vec::new()
        });
        remarks.extend(plans.is_empty().then(|| format!("line {line}: left out, as cancelled")));
        for plan in plans {
            let records = plan.on_clock_of(defaults.zone).map(|it| vec![it]).unwrap_or_else(|| {
                remarks.push(format!("line {line}: a series on the clock of {} became single events, from a year back to two ahead", plan.zone));
                plan.singles(defaults)
            });
            let entry = |it: &Record| (line, Ok(Entry::from(RecordJson::new(it, defaults.zone))));
            entries.extend(records.iter().map(entry));
        }
    }
    Ok((entries, remarks))
}

impl Plan {
    /// As a subscribed calendar's event is shown: by its title, and under an id that no record has.
    pub fn into_outside_event(self) -> Option<Self> {
        let title = self.record.content.as_str().lines().next()?;
        let (id, content) = (self.record.id.outside(), Content::parse(title).ok()?);
        let record = Record { id, content, tags: Default::default(), ..self.record };
        (record.kind == RecordKind::Event).then_some(Self { record, ..self })
    }

    /// Each time that it takes place in the period, or runs into it, as an event of its own.
    pub fn within(&self, period: Period, home: Tz) -> impl Iterator<Item = Record> {
        let record = &self.record;
        let zone = if let Some(Moment::Day(_)) = record.due { home } else { self.zone };
        let length = record.end.zip(record.due).map(|(end, due)| end.start(zone) - due.start(zone));
        let from = length.and_then(|it| period.from.checked_sub_signed(it)).unwrap_or(period.from);
        let single = move |start| Record {
            repeat: None,
            exceptions: Default::default(),
            ..series::at(record, start, zone)
        };
        series::within(record, Period { from, ..period }, zone)
            .map(single)
            .filter(move |it| it.end.is_none_or(|end| end.start(zone) > period.from))
    }

    /// `None` if the two clocks drift apart, or differ in the day of its start.
    fn on_clock_of(&self, home: Tz) -> Option<Record> {
        let (Some(Moment::Instant(start)), Some(repeat)) = (self.record.due, &self.record.repeat)
        else {
            return Some(self.record.clone());
        };
        let gap = |month| {
            let at = (start + Months::new(month)).naive_utc();
            let [own, theirs] = [home, self.zone].map(|it| it.offset_from_utc_datetime(&at).fix());
            own.local_minus_utc() - theirs.local_minus_utc()
        };
        let has_same_day =
            Moment::Instant(start).day(home) == Moment::Instant(start).day(self.zone);
        let is_portable = gap(0) == 0 || (has_same_day && repeat.times().is_empty());
        let mut record = self.record.clone();
        record.exceptions.skipped = self.skipped_on_clock_of(home);
        (is_portable && (1..12).all(|month| gap(month) == gap(0))).then_some(record)
    }

    fn skipped_on_clock_of<C: FromIterator<Gap>>(&self, home: Tz) -> C {
        let skipped = RecordJson::new(&self.record, self.zone).skipped.unwrap_or_default();
        let moved = skipped.iter().filter_map(|it| Moment::parse(it, self.zone).ok());
        moved.filter_map(|it| wall(it, home).parse().ok()).collect()
    }

    fn singles(&self, Defaults { zone, now, .. }: Defaults) -> Vec<Record> {
        let period = Period::between(now - Days::new(366), now + Days::new(731), zone);
        let single = |it: Record| Record {
            id: id_of(&format!("{} {}", it.id, it.filed_under().to_iso(UTC))),
            ..it
        };
        self.within(period, zone).take(MAX_SINGLES).map(single).collect()
    }
}

/// `replaced` are the occurrences of its series that have an item of their own.
fn read(item: &Component, replaced: &[&Property], defaults: Defaults) -> Result<Vec<Plan>, String> {
    let status = value(item, "STATUS").unwrap_or_default().to_ascii_uppercase();
    let own_time = properties(item, "RECURRENCE-ID").next();
    if own_time.is_some_and(|it| parameter(it, "RANGE").is_some()) {
        return Err("a change to this and all later occurrences (RANGE) is not read".to_owned());
    }
    if status == "CANCELLED" {
        return Ok(Vec::new());
    }
    let all = |name| -> Result<Vec<(Moment, Tz)>, String> {
        Ok(properties(item, name)
            .map(|it| moments(it, defaults.zone))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    };
    let first = |name| Ok::<_, String>(all(name)?.first().copied());
    let kind = if is(item, "VTODO") {
        "task"
    } else if is(item, "VEVENT") {
        "event"
    } else {
        "note"
    };
    let start = first("DUE")?.or(first("DTSTART")?);
    if start.is_none() && kind == "event" {
        return Err("the event has no DTSTART".to_owned());
    }
    let (due, zone) = (start.map(|it| it.0), start.map_or(defaults.zone, |it| it.1));
    let lasting =
        due.zip(value(item, "DURATION")).map(|(due, it)| read_times::after(due, it)).transpose()?;
    let end = first("DTEND")?.map(|it| it.0).or(lasting).filter(|_| kind == "event");
    let mut skipped = all("EXDATE")?;
    for time in replaced.iter().filter(|_| own_time.is_none()) {
        skipped.extend(moments(time, defaults.zone)?);
    }
    let repeat = value(item, "RRULE").filter(|_| due.is_some() && own_time.is_none());
    let content = content(item);
    let key = format!(
        "{} {}",
        value(item, "UID").unwrap_or(&content),
        own_time.map_or("", |it| it.val.as_str())
    );
    let key = if value(item, "UID").is_some() { key } else { format!("{key} {due:?}") };
    let ours = value(item, "UID")
        .and_then(|uid| uid.strip_suffix("@mishu"))
        .filter(|_| own_time.is_none());
    let json = RecordJson {
        id: Some(ours.map_or(id_of(&key).to_string(), str::to_owned).into()),
        kind: kind.to_owned(),
        content,
        status: (status == "COMPLETED" && kind == "task").then(|| "done".to_owned()),
        due: due.map(|it| it.to_iso(zone)),
        end: end
            .filter(|end| due.is_some_and(|due| has_length(due, *end)))
            .map(|it| it.to_iso(zone)),
        repeat: repeat.map(str::to_owned),
        skipped: repeat.map(|_| skipped.iter().map(|(it, _)| wall(*it, zone)).collect()),
        done_at: first("COMPLETED")?.map(|(it, _)| it.to_iso(zone)),
        tags: Some(
            properties(item, "CATEGORIES")
                .flat_map(|it| it.val.as_str().split(','))
                .map(str::to_owned)
                .collect(),
        ),
        captured_at: first("CREATED").ok().flatten().map(|(it, _)| it.to_iso(zone)),
        ..RecordJson::default()
    };
    let record = json.to_record(Defaults { zone, ..defaults }).map_err(|it| it.to_string())?;
    let further = |(start, _): (Moment, Tz)| Record {
        id: id_of(&format!("{key} {}", start.to_iso(UTC))),
        repeat: None,
        exceptions: Default::default(),
        ..series::at(&record, start, zone)
    };
    let is_further =
        |it: &(Moment, Tz)| Some(it.0) != due && skipped.iter().all(|(gone, _)| *gone != it.0);
    let further = Vec::from_iter(all("RDATE")?.into_iter().filter(is_further).map(further));
    Ok([record].into_iter().chain(further).map(|record| Plan { record, zone }).collect())
}

fn content(item: &Component) -> String {
    let mut parts = Vec::from_iter(
        ["SUMMARY", "LOCATION", "DESCRIPTION"].into_iter().filter_map(|it| value(item, it)),
    );
    parts.dedup();
    // A calendar that is shared as free and busy has no titles.
    if parts.is_empty() { "—".to_owned() } else { parts.join("\n") }
}

/// One whole day needs no end.
fn has_length(start: Moment, end: Moment) -> bool {
    match (start, end) {
        (Moment::Day(first), Moment::Day(after)) => first.succ_opt().is_some_and(|it| it < after),
        _ => start != end,
    }
}

/// As a skipped day or time is written.
fn wall(moment: Moment, zone: Tz) -> String {
    match moment {
        Moment::Day(day) => day.to_string(),
        Moment::Instant(_) => moment.wall(zone).format("%Y-%m-%dT%H:%M:%S").to_string(),
    }
}

fn id_of(key: &str) -> RecordId {
    RecordId::from_entropy(Sha256::digest(key).split_at(12).0)
}

/// The parser takes one kind of line ending, and no space after a name. A space at the end of any
/// other line may be part of a text that goes on in the next.
fn with_plain_lines(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_bracket = |line: &str| line.starts_with("BEGIN:") || line.starts_with("END:");
    let lines = text.lines().map(|line| if is_bracket(line) { line.trim_end() } else { line });
    lines.flat_map(|line| [line, "\r\n"]).collect()
}

/// The line on which each item begins, which the parser does not keep.
fn item_lines(text: &str) -> Result<Vec<usize>, String> {
    let (mut lines, mut depth) = (Vec::new(), 0_usize);
    for (number, line) in (1..).zip(text.lines()) {
        let Some((key, name)) = line.trim_end().split_once(':') else { continue };
        if key.eq_ignore_ascii_case("BEGIN") {
            depth += 1;
            lines.extend(ITEMS.iter().any(|it| it.eq_ignore_ascii_case(name)).then_some(number));
        } else if key.eq_ignore_ascii_case("END") {
            depth = depth.saturating_sub(1);
        }
        if depth > MAX_DEPTH {
            return Err(format!("line {number}: BEGIN follows BEGIN with no END"));
        }
    }
    if depth == 0 {
        Ok(lines)
    } else {
        Err("the calendar is cut short: an END is missing".to_owned())
    }
}

fn is(component: &Component, name: &str) -> bool {
    component.name.as_str().eq_ignore_ascii_case(name)
}

fn properties<'c>(
    component: &'c Component,
    name: &'c str,
) -> impl Iterator<Item = &'c Property<'c>> {
    component.properties.iter().filter(move |it| it.name.as_str().eq_ignore_ascii_case(name))
}

fn value<'c>(component: &'c Component, name: &'c str) -> Option<&'c str> {
    properties(component, name).next().map(|it| it.val.as_str().trim()).filter(|it| !it.is_empty())
}
