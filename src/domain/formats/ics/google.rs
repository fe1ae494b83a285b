//! The link that puts one event into Google Calendar, which is slow to fetch a feed.

use chrono::{Days, TimeDelta};
use chrono_tz::Tz;
use url::Url;

use crate::domain::{record::Record, text::one_line, time::Moment};

const FORM: &str = "https://calendar.google.com/calendar/render";
/// Encoded, so many Chinese characters leave the link within LINE's 1,000.
const TITLE_UNITS: usize = 60;

/// `None` for a record with no date, or with a repeat that Google could not follow.
pub fn google_link(record: &Record, zone: Tz) -> Option<String> {
    let start = record.due.filter(|_| record.repeat.as_ref().is_none_or(|it| it.is_standard()))?;
    let (usual_end, format) = match start {
        Moment::Day(day) => (Moment::Day(day + Days::new(1)), "%Y%m%d"),
        Moment::Instant(at) => (Moment::Instant(at + TimeDelta::hours(1)), "%Y%m%dT%H%M%S"),
    };
    let [from, until] =
        [start, record.end.unwrap_or(usual_end)].map(|it| it.wall(zone).format(format));
    let mut fields = vec![
        ("action", "TEMPLATE".to_owned()),
        ("text", one_line(record.content.as_str(), TITLE_UNITS)),
        ("dates", format!("{from}/{until}")),
        ("ctz", zone.name().to_owned()),
    ];
    fields.extend(record.repeat.as_ref().map(|it| ("recur", format!("RRULE:{}", it.as_str()))));
    Url::parse_with_params(FORM, fields).ok().map(String::from).filter(|link| link.len() < 950)
}
