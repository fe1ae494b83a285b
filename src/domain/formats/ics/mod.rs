//! A notebook as iCalendar (RFC 5545), written a piece at a time so that it can be streamed.

mod event;
mod google;
mod lines;
mod read;
mod read_times;
mod rule;
mod zone;

pub use self::{
    google::google_link,
    read::{Plan, entries, is_calendar, plans},
};
use chrono::{DateTime, Datelike, Utc};
use chrono_tz::Tz;

use self::lines::Lines;
use crate::domain::record::Record;

pub const CLOSING: &str = "END:VCALENDAR\r\n";

#[derive(Debug, Clone, Copy)]
pub struct Writer {
    pub zone: Tz,
    pub now: DateTime<Utc>,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Read beside mishu, which does the reminding.
    Feed,
    /// Read instead of mishu, so it carries the reminders.
    Export,
}

/// A record, and how many times it has been changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub record: Record,
    pub revision: u32,
}

impl Writer {
    /// The zone is always there, because a calendar must hold at least one component.
    pub fn opening(&self, first_series: Option<DateTime<Utc>>) -> String {
        let mut lines = Lines::default();
        lines.add("BEGIN", "VCALENDAR");
        lines.add("VERSION", "2.0");
        lines.add("PRODID", "-//mishu//mishu//EN");
        // With a method, DTSTAMP is when this copy was made, and not when a record last changed.
        lines.add("METHOD", "PUBLISH");
        lines.add("X-WR-CALNAME", "mishu");
        if self.purpose == Purpose::Feed {
            lines.add("REFRESH-INTERVAL;VALUE=DURATION", "PT1H");
            lines.add("X-PUBLISHED-TTL", "PT1H");
        }
        zone::write(&mut lines, self.zone, first_series.unwrap_or(self.now).year() - 1);
        lines.into()
    }

    /// Leaves out whatever is neither a dated event nor a dated open task.
    pub fn events(&self, entries: &[Entry]) -> String {
        let mut lines = Lines::default();
        entries.iter().for_each(|entry| event::write(&mut lines, entry, self));
        lines.into()
    }
}
