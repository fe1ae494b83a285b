//! Dates and tags within the limits of Notion's cells.

use chrono::{Days, Timelike};
use chrono_tz::Tz;
use serde_json::{Value, json};

use crate::{
    adapters::notion::api::text_at,
    domain::{
        record::tags::Tags,
        text::{fold, one_line},
        time::Moment,
    },
};

const MAX_OPTION_UNITS: usize = 100;

/// Tags as options: without commas, short enough, and still distinct.
pub fn tag_options(tags: &Tags) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for tag in tags.as_slice() {
        let option = one_line(&tag.replace([',', '，'], " "), MAX_OPTION_UNITS);
        if !option.is_empty() && !options.iter().any(|known| fold(known) == fold(&option)) {
            options.push(option);
        }
    }
    options
}

/// A date as Notion holds it: to the minute, days or times but not one of each, and with a last
/// day where ours has the day after.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DateCell {
    pub start: Moment,
    last: Option<Moment>,
}

impl DateCell {
    pub fn new(start: Moment, end: Option<Moment>, zone: Tz) -> Self {
        let to_minute = |moment: Moment| {
            let instant = moment.start(zone);
            Moment::Instant(instant.with_second(0).unwrap_or(instant))
        };
        match (start, end) {
            (Moment::Day(_), None) => Self { start, last: None },
            (Moment::Day(first), Some(Moment::Day(after))) => {
                let last = after.pred_opt().filter(|last| *last > first);
                Self { start, last: last.map(Moment::Day) }
            }
            _ => {
                let start = to_minute(start);
                let is_later = |end: &Moment| end.start(zone) > start.start(zone);
                Self { start, last: end.map(to_minute).filter(is_later) }
            }
        }
    }

    pub fn read(date: &Value, zone: Tz) -> Option<Self> {
        let zone = text_at(date, "/time_zone").and_then(|name| name.parse().ok()).unwrap_or(zone);
        let moment = |key| Moment::parse(text_at(date, key)?, zone).ok();
        let start = moment("/start")?;
        Some(Self { start, last: moment("/end").filter(|end| end.start(zone) > start.start(zone)) })
    }

    /// The exclusive end.
    pub fn end(self) -> Option<Moment> {
        self.last.map(|last| match last {
            Moment::Day(day) => Moment::Day(day + Days::new(1)),
            instant => instant,
        })
    }

    pub fn to_json(self, zone: Tz) -> Value {
        json!({"start": self.start.to_iso(zone), "end": self.last.map(|last| last.to_iso(zone))})
    }
}
