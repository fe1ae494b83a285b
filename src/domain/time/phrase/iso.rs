//! ISO 8601, which models and programs write.

use chrono::Days;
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
