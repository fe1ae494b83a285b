//! How long before its time a record reminds, when the user has said.

use std::fmt;

use chrono::NaiveTime;

use crate::domain::{record::RecordError, text::one_line};

const MAX_DAYS: u32 = 366;

/// Written as `never`, `15m`, `1d` or `1d 20:00`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    Never,
    /// Zero is at the record's time.
    Minutes(u32),
    /// On the wall clock, at the record's own time of day unless another is given.
    Days(u32, Option<NaiveTime>),
}

impl Lead {
    pub fn parse(text: &str) -> Result<Self, RecordError> {
        Self::read(&text.trim().to_ascii_lowercase())
            .ok_or_else(|| RecordError::BadLead(one_line(text, 40)))
    }

    fn read(text: &str) -> Option<Self> {
        if text == "never" {
            return Some(Self::Never);
        }
        if let Some(minutes) = text.strip_suffix('m') {
            return minutes
                .parse()
                .ok()
                .filter(|count| *count <= MAX_DAYS * 24 * 60)
                .map(Self::Minutes);
        }
        let (days, time) = text.split_once('d')?;
        let time = match time.trim() {
            "" => None,
            time => Some(NaiveTime::parse_from_str(time, "%H:%M").ok()?),
        };
        days.parse().ok().filter(|days| *days <= MAX_DAYS).map(|days| Self::Days(days, time))
    }
}

impl fmt::Display for Lead {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never => formatter.write_str("never"),
            Self::Minutes(minutes) => write!(formatter, "{minutes}m"),
            Self::Days(days, None) => write!(formatter, "{days}d"),
            Self::Days(days, Some(time)) => write!(formatter, "{days}d {}", time.format("%H:%M")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Lead;

    #[test]
    fn a_lead_is_written_as_it_is_read() {
        for text in ["never", "0m", "15m", "1d", "0d 07:30", "366d"] {
            assert_eq!(Lead::parse(text).unwrap().to_string(), text);
        }
        for text in ["", "soon", "-5m", "367d", "1d 25:00", "99999999999m"] {
            assert!(Lead::parse(text).is_err(), "{text}");
        }
    }
}
