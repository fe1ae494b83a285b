//! A record as a `VEVENT`. Tasks are events too, since Google Calendar ignores `VTODO`.

use chrono::{Days, NaiveDate, TimeDelta};
use chrono_tz::Tz;
use url::form_urlencoded::byte_serialize;

use super::{
    Entry, Purpose, Writer,
    lines::{Lines, date, exact_duration, text, utc, wall, wall_duration},
    rule::Series,
};
use crate::domain::{
    record::{Record, RecordKind, Status},
    series::{
        self,
        reminder::{Lead, Schedule},
    },
    text::one_line,
    time::Moment,
};

const SUMMARY_UNITS: usize = 200;

pub fn write(lines: &mut Lines, entry: &Entry, writer: &Writer) {
    let record = &entry.record;
    let is_done = record.status == Some(Status::Done);
    let is_shown = record.kind == RecordKind::Event || record.kind == RecordKind::Task && !is_done;
    let Some(due) = record.due.filter(|_| is_shown) else { return };
    let series = Series::new(record, *writer).filter(|_| !is_done);
    let event = Event { entry, due, series: series.as_ref(), writer };
    let is_own_time_kept = series::first(record, writer.zone) == Some(due);
    if series.is_some() || is_own_time_kept {
        event.write(lines, "mishu");
    }
    // A record's own time counts even if its rule would not yield it. An RDATE would say so too,
    // but few calendars read one that comes before the start.
    let is_off_rule =
        |series: &Series| series.rule.is_some() && series.start != due.wall(writer.zone);
    if is_own_time_kept && series.as_ref().is_some_and(is_off_rule) {
        Event { series: None, ..event }.write(lines, "first.mishu");
    }
}

struct Event<'a> {
    entry: &'a Entry,
    due: Moment,
    series: Option<&'a Series>,
    writer: &'a Writer,
}

impl Event<'_> {
    fn write(&self, lines: &mut Lines, uid_domain: &str) {
        let Entry { record, revision } = self.entry;
        let id: String = byte_serialize(record.id.as_str().as_bytes()).collect();
        lines.add("BEGIN", "VEVENT");
        lines.add("UID", format!("{id}@{uid_domain}"));
        lines.add("DTSTAMP", utc(self.writer.now));
        lines.add("CREATED", utc(record.captured_at));
        lines.add("SEQUENCE", revision);
        self.write_times(lines);
        let summary = one_line(record.content.as_str(), SUMMARY_UNITS);
        lines.add("SUMMARY", text(&summary));
        if summary != record.content.as_str() {
            lines.add("DESCRIPTION", text(record.content.as_str()));
        }
        let tags: Vec<String> = record.tags.as_slice().iter().map(|tag| text(tag)).collect();
        if !tags.is_empty() {
            lines.add("CATEGORIES", tags.join(","));
        }
        if record.kind == RecordKind::Task {
            lines.add("TRANSP", "TRANSPARENT");
        }
        if self.writer.purpose == Purpose::Export {
            self.write_alarms(lines, &summary);
        }
        lines.add("END", "VEVENT");
    }

    fn write_times(&self, lines: &mut Lines) {
        let (record, zone) = (&self.entry.record, self.writer.zone);
        match self.due {
            Moment::Day(day) => {
                let start = self.series.map_or(day, |series| series.start.date());
                lines.add("DTSTART;VALUE=DATE", date(start));
                lines.add("DTEND;VALUE=DATE", date(start + length_in_days(record, day, zone)));
            }
            Moment::Instant(start) => {
                let end = record.end.map(|end| end.start(zone)).filter(|end| *end > start);
                if let Some(series) = self.series {
                    lines.add(&format!("DTSTART;TZID={}", zone.name()), wall(series.start));
                    // An end on the wall clock could be in the hour that a clock change repeats.
                    end.inspect(|end| lines.add("DURATION", exact_duration(*end - start)));
                } else {
                    lines.add("DTSTART", utc(start));
                    end.inspect(|end| lines.add("DTEND", utc(*end)));
                }
            }
        }
        let Some(series) = self.series else { return };
        series.rule.iter().for_each(|rule| lines.add("RRULE", rule));
        for (name, times) in [("RDATE", &series.dates), ("EXDATE", &series.skipped)] {
            for time in times {
                match self.due {
                    Moment::Day(_) => lines.add(&format!("{name};VALUE=DATE"), date(time.date())),
                    Moment::Instant(_) => {
                        lines.add(&format!("{name};TZID={}", zone.name()), wall(*time))
                    }
                }
            }
        }
    }

    fn write_alarms(&self, lines: &mut Lines, summary: &str) {
        let (record, Writer { zone, now, .. }) = (&self.entry.record, *self.writer);
        let schedule = Schedule { record, armed_at: now, zone };
        let usual = schedule.ahead_of(self.due).map(|(lead, alarm)| {
            let lead = match (self.due, lead) {
                (Moment::Day(_), _) | (_, Lead::Days(..)) => {
                    wall_duration(Moment::Instant(alarm.at).wall(zone) - self.due.wall(zone))
                }
                (Moment::Instant(start), _) => exact_duration(alarm.at - start),
            };
            ("TRIGGER", lead)
        });
        let is_open = record.status != Some(Status::Done);
        let snooze = record.snoozed_until.filter(|until| is_open && *until > now);
        let snooze = snooze.map(|until| ("TRIGGER;VALUE=DATE-TIME", utc(until)));
        for (name, trigger) in usual.chain(snooze) {
            lines.add("BEGIN", "VALARM");
            lines.add("ACTION", "DISPLAY");
            lines.add("DESCRIPTION", text(summary));
            lines.add(name, trigger);
            lines.add("END", "VALARM");
        }
    }
}

/// An end within a day takes in that day.
fn length_in_days(record: &Record, start: NaiveDate, zone: Tz) -> Days {
    let last_day = record.end.map(|end| (end.wall(zone) - TimeDelta::seconds(1)).date());
    let further = last_day.and_then(|last| u64::try_from((last - start).num_days()).ok());
    Days::new(1 + further.unwrap_or(0))
}
