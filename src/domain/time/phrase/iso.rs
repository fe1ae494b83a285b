//! ISO 8601, which models and programs write.

use chrono::{Days, NaiveDate, NaiveTime, Offset, TimeZone, Timelike};
use chrono_tz::Tz;

use super::Timing;
use crate::domain::time::{Moment, Period, interval_end};

/// Reads a day, a time, a month, a year or `start/end`, which includes an end that is a day.
pub fn read(text: &str, zone: Tz) -> Option<Timing> {
    // Without four digits of year, `12-11-10` and `2027/3` are left to the grammar.
    let text = text.trim();
    let year = text.split('-').next()?.split('/').next()?;
    if year.len() != 4 {
        return None;
    }
    if let Some(interval) = hours_as_interval(text, zone) {
        return read(&interval, zone);
    }
    if let Ok(moment) = Moment::parse(text, zone) {
        return Some(Timing::new(moment, None));
    }
    let period = Period::parse(text, zone).ok()?;
    let has_clock = text.split_once('/').is_some_and(|(start, end)| {
        let mut edges = [start.to_owned(), interval_end(start, end)].into_iter();
        edges.any(|edge| matches!(Moment::parse(&edge, zone), Ok(Moment::Instant(_))))
    });
    if has_clock {
        return Some(Timing::new(
            Moment::Instant(period.from),
            Some(Moment::Instant(period.until)),
        ));
    }
    let end = Some(period.until_day).filter(|end| *end > period.first_day + Days::new(1));
    Some(Timing::new(Moment::Day(period.first_day), end.map(Moment::Day)))
}

/// `2027-03-30 14:00-15:00` as `start/end`. ISO 8601 would take the second time for an offset,
/// which it is only if it is the user's own, or after a `T` could well be somebody's.
fn hours_as_interval(text: &str, zone: Tz) -> Option<String> {
    let (day, hours) = text.split_once([' ', 'T', 't'])?;
    let day: NaiveDate = day.parse().ok()?;
    let (start, end) = hours.split_once(['-', '–', '~', '〜'])?;
    let [start, end] = [start, end].map(|time| NaiveTime::parse_from_str(time.trim(), "%H:%M"));
    let (start, end) = (start.ok()?, end.ok()?);
    let own_offset = zone.offset_from_utc_date(&day).fix().utc_minus_local();
    let is_offset = i64::from(own_offset) == i64::from(end.num_seconds_from_midnight())
        || (!text.contains(' ') && (end.hour() < 9 || (end <= start && end.hour() <= 12)));
    let last_day = if end > start { day } else { day.succ_opt()? };
    (!is_offset || !hours.contains('-')).then(|| format!("{day}T{start}/{last_day}T{end}"))
}
