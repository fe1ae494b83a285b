//! Where a series departs from its rule. All is on the wall clock, and so follows a change of zone.

use std::{fmt, str::FromStr};

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use chrono_tz::{Tz, UTC};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::domain::{
    text::one_line,
    time::{Moment, TimeError, local_instant},
};

const OPEN_END: &str = "..";

/// From an instant until another, or for ever.
pub type Stretch = (DateTime<Utc>, Option<DateTime<Utc>>);

/// Stored as JSON.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exceptions {
    pub skipped: Vec<Gap>,
    /// The last occurrence of an event that was ticked off. It stays on the calendar, and reminds no
    /// more. A task moves on to its next occurrence instead.
    pub done_through: Option<NaiveDateTime>,
}

/// Written as `2027-03-15T08:00:00`, `2027-03-15`, `2027-07-01/2027-07-31` or `2027-07-01/..`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Gap {
    At(NaiveDateTime),
    /// The first and the last, if it has one.
    Days(NaiveDate, Option<NaiveDate>),
}

impl Exceptions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What the gaps leave of the time from `from` on, in order.
    pub(super) fn open_stretches(&self, from: DateTime<Utc>, zone: Tz) -> Vec<Stretch> {
        let (mut open, mut reached) = (Vec::new(), from);
        for (start, end) in self.skipped.iter().map(|gap| gap.stretch(zone)).sorted() {
            if start > reached {
                open.push((reached, Some(start)));
            }
            let Some(end) = end else { return open };
            reached = reached.max(end);
        }
        open.push((reached, None));
        open
    }

    /// The day from which it is paused until further notice.
    pub fn paused_from(&self) -> Option<NaiveDate> {
        let open_ended =
            |gap: &Gap| if let Gap::Days(first, None) = gap { Some(*first) } else { None };
        self.skipped.iter().filter_map(open_ended).min()
    }
}

impl Gap {
    pub fn stretch(self, zone: Tz) -> Stretch {
        match self {
            Self::At(wall) => {
                let start = local_instant(wall, zone);
                (start, Some(start + TimeDelta::seconds(1)))
            }
            Self::Days(first, last) => {
                let start = |day| Moment::Day(day).start(zone);
                (start(first), last.and_then(|last| last.succ_opt()).map(start))
            }
        }
    }
}

impl FromStr for Gap {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let moment = |text| Moment::parse(text, UTC);
        let Some((first, last)) = text.split_once('/') else {
            return Ok(match moment(text)? {
                Moment::Day(day) => Self::Days(day, Some(day)),
                time => Self::At(time.wall(UTC)),
            });
        };
        match (moment(first)?, (last.trim() != OPEN_END).then(|| moment(last)).transpose()?) {
            (Moment::Day(first), None) => Ok(Self::Days(first, None)),
            (Moment::Day(first), Some(Moment::Day(last))) if last < first => {
                Err(TimeError::EndBeforeStart)
            }
            (Moment::Day(first), Some(Moment::Day(last))) => Ok(Self::Days(first, Some(last))),
            _ => Err(TimeError::Unreadable(one_line(text, 60))),
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(wall) => wall.format("%Y-%m-%dT%H:%M:%S").fmt(formatter),
            Self::Days(first, Some(last)) if first == last => first.fmt(formatter),
            Self::Days(first, Some(last)) => write!(formatter, "{first}/{last}"),
            Self::Days(first, None) => write!(formatter, "{first}/{OPEN_END}"),
        }
    }
}

impl TryFrom<String> for Gap {
    type Error = TimeError;

    fn try_from(text: String) -> Result<Self, TimeError> {
        text.parse()
    }
}

impl From<Gap> for String {
    fn from(gap: Gap) -> Self {
        gap.to_string()
    }
}
