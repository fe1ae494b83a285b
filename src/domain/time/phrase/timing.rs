//! What a time phrase is read against, and what it turns out to mean.

use std::ops::Range;

use chrono::{DateTime, Days, Utc};
use chrono_tz::Tz;

use crate::domain::time::{Moment, Period, Repeat};

#[derive(Debug, Clone, Copy)]
pub struct Context {
    pub now: DateTime<Utc>,
    pub zone: Tz,
    pub leaning: Leaning,
}

/// Which way to go when a phrase could mean either: "Friday", 「3號」.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leaning {
    Future,
    Past,
}

/// One time in a sentence. A day and a clock time that stand apart but belong together are one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// Byte ranges of the original text, with the particles and prepositions that belong to the
    /// time, so that the sentence reads well without them.
    pub spans: Vec<Range<usize>>,
    pub reading: Result<Timing, Unread>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Timing {
    /// For a repeat, its first occurrence.
    pub start: Moment,
    /// Exclusive. `None` for one day or one instant.
    pub end: Option<Moment>,
    pub repeat: Option<Repeat>,
    /// Further series of the same thing, as in "Mondays at 9 and Thursdays at 3".
    pub others: Vec<Timing>,
    /// Whether the phrase gave a day, and not only a time on the clock.
    pub names_day: bool,
    /// The month and the day, if the date was given by the lunar calendar.
    pub lunar: Option<(u32, u32)>,
    /// The other thing that "tomorrow" may mean when it is typed in the small hours.
    pub alternative: Option<Moment>,
}

impl Timing {
    /// The stretch to look in. A lone instant stands for its day.
    pub fn period(&self, zone: Tz) -> Period {
        match self.end {
            Some(end) => Period::between(self.start.start(zone), end.start(zone), zone),
            None => Period::days(self.start.day(zone), self.start.day(zone) + Days::new(1), zone),
        }
    }

    pub fn has_clock(&self) -> bool {
        matches!(self.start, Moment::Instant(_))
    }

    pub fn new(start: Moment, end: Option<Moment>) -> Self {
        Self {
            start,
            end,
            repeat: None,
            others: Vec::new(),
            names_day: true,
            lunar: None,
            alternative: None,
        }
    }
}

/// The messages are for a model, which can restate the phrase.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unread {
    #[error("no date or time was found in it")]
    Nothing,
    /// Holds the words that were not understood.
    #[error("only part of it was understood, not {0:?}")]
    Partly(String),
    /// 30 February, 26:70, or a weekday that is not that date's.
    #[error("there is no such date or time")]
    Impossible,
    #[error("it is the present time, not the one that the user named")]
    ThePresent,
    #[error("it holds more than one time")]
    Several,
}
