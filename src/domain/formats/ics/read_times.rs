//! The dates, times, zones and durations of a calendar that is being read.

use std::sync::LazyLock;

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use chrono_tz::{Tz, UTC};
use icalendar::parser::Property;
use regex::Regex;
use windows_timezones::WindowsTimezone;

use crate::domain::{
    text::one_line,
    time::{Moment, local_instant},
};

static DURATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^\+?P(?:(\d{1,4})W)?(?:(\d{1,5})D)?T?(?:(\d{1,6})H)?(?:(\d{1,7})M)?(?:(\d{1,9})S)?$",
    )
    .expect("the pattern is fixed")
});

/// Each of the property's values, with the zone whose wall clock it is on. One that names no zone
/// is in `floating`.
pub fn moments(property: &Property, floating: Tz) -> Result<Vec<(Moment, Tz)>, String> {
    let moment = |text: &str| {
        if let Ok(day) = NaiveDate::parse_from_str(text, "%Y%m%d") {
            return Ok((Moment::Day(day), floating));
        }
        let wall = NaiveDateTime::parse_from_str(text.trim_end_matches('Z'), "%Y%m%dT%H%M%S");
        let wall = wall.ok().filter(|_| text.starts_with(['1', '2']));
        let wall =
            wall.ok_or_else(|| format!("{} {:?} is no date", property.name, one_line(text, 40)))?;
        let zone = match parameter(property, "TZID") {
            _ if text.ends_with('Z') => UTC,
            Some(name) => zone(name)
                .ok_or_else(|| format!("the time zone {:?} is unknown", one_line(name, 60)))?,
            None => floating,
        };
        Ok((Moment::Instant(local_instant(wall, zone)), zone))
    };
    property.val.as_str().split(',').map(|text| moment(text.trim())).collect()
}

/// By its IANA name, perhaps after a path as Mozilla writes it, or by the name that Windows has for it.
pub fn zone(name: &str) -> Option<Tz> {
    let name = name.trim_matches('"');
    let mut tails = name.match_indices('/').filter_map(|(at, _)| name.get(at + 1..));
    (name.parse().ok())
        .or_else(|| name.parse::<WindowsTimezone>().ok().map(Tz::from))
        .or_else(|| tails.find_map(|tail| tail.parse().ok()))
}

pub fn after(start: Moment, duration: &str) -> Result<Moment, String> {
    let parts = DURATION.captures(duration.trim());
    let parts = parts
        .ok_or_else(|| format!("DURATION {:?} is no length of time", one_line(duration, 40)))?;
    let seconds =
        |(group, unit): (usize, i64)| Some(parts.get(group)?.as_str().parse::<i64>().ok()? * unit);
    let length =
        TimeDelta::seconds((1..).zip([604_800, 86_400, 3_600, 60, 1]).filter_map(seconds).sum());
    Ok(match start {
        Moment::Day(day) => Moment::Day(day + length),
        Moment::Instant(at) => Moment::Instant(at + length),
    })
}

pub fn parameter<'p>(property: &'p Property, key: &str) -> Option<&'p str> {
    let found = property.params.iter().find(|it| it.key.as_str().eq_ignore_ascii_case(key))?;
    found.val.as_ref().map(|value| value.as_str())
}
