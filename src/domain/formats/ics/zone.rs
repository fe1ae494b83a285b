//! `VTIMEZONE`, read off the time zone database.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, TimeZone};
use chrono_tz::{OffsetComponents, Tz};

use super::lines::{Lines, wall};

/// The database that we carry knows of no later change.
const END: NaiveDate = NaiveDate::from_ymd_opt(2101, 1, 1).expect("a date");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Clocks {
    is_daylight: bool,
    offset_seconds: i32,
}

/// Lists every change from the start of `year`, since not all zones follow a yearly rule.
pub fn write(lines: &mut Lines, zone: Tz, year: i32) {
    let first_day = NaiveDate::from_yo_opt(year, 1).unwrap_or_default();
    let start = first_day.and_time(NaiveTime::MIN);
    let mut onsets: BTreeMap<(Clocks, i32), Vec<NaiveDateTime>> = BTreeMap::new();
    let mut before = clocks(zone, start);
    onsets.insert((before, before.offset_seconds), vec![start]);
    for day in first_day.iter_days().take_while(|day| *day < END) {
        let midnight = day.and_time(NaiveTime::MIN);
        let after = clocks(zone, midnight);
        if after != before {
            let onset =
                change_before(zone, midnight) + TimeDelta::seconds(before.offset_seconds.into());
            onsets.entry((after, before.offset_seconds)).or_default().push(onset);
            before = after;
        }
    }

    lines.add("BEGIN", "VTIMEZONE");
    lines.add("TZID", zone.name());
    for ((after, from), times) in onsets {
        let Some(first) = times.first() else { continue };
        let kind = if after.is_daylight { "DAYLIGHT" } else { "STANDARD" };
        lines.add("BEGIN", kind);
        lines.add("DTSTART", wall(*first));
        lines.add("TZOFFSETFROM", offset(from));
        lines.add("TZOFFSETTO", offset(after.offset_seconds));
        if times.len() > 1 {
            // The first is repeated for readers that overlook DTSTART once there is an RDATE.
            times.iter().for_each(|time| lines.add("RDATE", wall(*time)));
        }
        lines.add("END", kind);
    }
    lines.add("END", "VTIMEZONE");
}

fn clocks(zone: Tz, utc: NaiveDateTime) -> Clocks {
    let offset = zone.offset_from_utc_datetime(&utc);
    Clocks {
        is_daylight: offset.dst_offset() > TimeDelta::zero(),
        offset_seconds: offset.fix().local_minus_utc(),
    }
}

/// The second, in the day before `utc`, at which the clocks became what they are then.
fn change_before(zone: Tz, utc: NaiveDateTime) -> NaiveDateTime {
    let (mut early, mut late) = (utc - TimeDelta::days(1), utc);
    while late - early > TimeDelta::seconds(1) {
        let middle = early + TimeDelta::seconds((late - early).num_seconds() / 2);
        if clocks(zone, middle) == clocks(zone, utc) { late = middle } else { early = middle }
    }
    late
}

fn offset(seconds: i32) -> String {
    let (sign, size) = (if seconds < 0 { '-' } else { '+' }, seconds.abs());
    let usual = format!("{sign}{:02}{:02}", size / 3600, size / 60 % 60);
    if size % 60 == 0 { usual } else { format!("{usual}{:02}", size % 60) }
}
