//! Reads words that are one value and nothing else, as a pattern's slots hold them.

use chrono::{DateTime, NaiveTime, TimeDelta, Timelike};
use chrono_tz::{Tz, UTC};

use super::{form::Form, lexicon::Class, pattern::Slot, words::Words};
use crate::domain::{
    ledger::money::Currency,
    series::reminder::Lead,
    text::language::Language,
    time::{
        Moment,
        phrase::{self, Context, Leaning, Unread},
        zones,
    },
};

/// A Monday at midnight, from which every time of day is still to come.
const MIDNIGHT: Context = Context {
    now: DateTime::from_timestamp(1_798_416_000, 0).expect("a time in range"),
    zone: UTC,
    leaning: Leaning::Future,
};

impl Slot {
    pub(super) fn admits(self, words: &Words) -> bool {
        match self {
            Self::Anything | Self::Name | Self::Text | Self::Before | Self::After => true,
            Self::Number => words.has_digits(),
            Self::When | Self::Former => words.is_time(),
            Self::Value => {
                words.as_amount().is_some() || words.as_currency().is_some() || words.is_time()
            }
            Self::Length => phrase::length(&words.key(), MIDNIGHT).is_some(),
            Self::Clock => words.as_clock().is_some(),
            Self::Ahead => words.as_ahead().is_some(),
            Self::Zone => words.as_zone().is_some(),
            Self::Language => words.as_language().is_some(),
            Self::Currency => words.as_currency().is_some(),
        }
    }
}

impl Words {
    /// A date that does not exist is a time too, so that the user is told so.
    fn is_time(&self) -> bool {
        matches!(phrase::read(&self.readable(), MIDNIGHT), Ok(_) | Err(Unread::Impossible))
    }

    pub fn as_zone(&self) -> Option<Tz> {
        zones::find(&self.typed())
    }

    pub fn as_language(&self) -> Option<Language> {
        self.whole(Class::Language)?.value().parse().ok()
    }

    /// By its name, or by a code in capitals, since "all" and "try" are codes too.
    pub fn as_currency(&self) -> Option<Currency> {
        let code = Some(self.typed()).filter(|code| code.chars().all(|it| it.is_ascii_uppercase()));
        let named = self.whole(Class::Currency).map(|entry| entry.value().to_owned());
        Currency::parse(&named.or(code)?).ok()
    }

    /// A time of day that names no day. A bare hour from 7 to 11 is in the morning.
    pub fn as_clock(&self) -> Option<NaiveTime> {
        let timing = phrase::read(&self.readable(), MIDNIGHT).ok()?;
        let is_clock = matches!(timing.start, Moment::Instant(_)) && timing.repeat.is_none();
        (is_clock && !timing.names_day).then(|| timing.start.wall(UTC).time())
    }

    /// 「半小時」, "2 days".
    pub fn as_length(&self) -> Option<Lead> {
        let length = phrase::length(&self.key(), MIDNIGHT).filter(|it| it.months == 0)?;
        // Going through the written form holds it to the limits of a lead.
        let written = match length.seconds {
            0 => format!("{}d", length.days),
            seconds => format!("{}m", i64::from(length.days) * 24 * 60 + seconds / 60),
        };
        Lead::parse(&written).ok()
    }

    /// 「提前半小時」, "the night before at 9". The form's value is the lead where no length is given.
    pub fn as_ahead(&self) -> Option<Lead> {
        let found = self.read_as(Form::Ahead)?;
        let lead = match found.get(Slot::Length) {
            Some(length) => length.as_length()?,
            None => Lead::parse(found.value).ok()?,
        };
        let Some(time) = found.get(Slot::Clock).and_then(|clock| clock.as_clock()) else {
            return Some(lead);
        };
        let Lead::Days(days, usual) = lead else { return None };
        let is_evening = usual.is_some_and(|usual| usual.hour() >= 12) && time.hour() < 12;
        Some(Lead::Days(days, Some(if is_evening { time + TimeDelta::hours(12) } else { time })))
    }
}
