//! Whether and when a notebook gets its morning brief.

use std::{fmt, str::FromStr};

use chrono::{DateTime, NaiveTime, Utc};
use chrono_tz::Tz;

use super::Alarm;
use crate::domain::time::{Moment, local_instant};

/// Written as `off` or `07:30`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Brief {
    Off,
    At(NaiveTime),
}

impl Brief {
    /// The briefs from the day of `from` on. Each is named by its day, so a day has one.
    pub fn alarms(self, from: DateTime<Utc>, zone: Tz) -> impl Iterator<Item = Alarm> {
        Moment::Instant(from).day(zone).iter_days().map_while(move |day| match self {
            Self::Off => None,
            Self::At(time) => Some(Alarm {
                at: local_instant(day.and_time(time), zone),
                occurrence: None,
                slot: day.to_string(),
            }),
        })
    }
}

impl FromStr for Brief {
    type Err = chrono::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "off" => Ok(Self::Off),
            time => NaiveTime::parse_from_str(time, "%H:%M").map(Self::At),
        }
    }
}

impl fmt::Display for Brief {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => formatter.write_str("off"),
            Self::At(time) => time.format("%H:%M").fmt(formatter),
        }
    }
}
