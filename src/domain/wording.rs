//! Words for the user, from `locales/`, and dates as each language writes them.

use chrono::{DateTime, Datelike, NaiveDate, Utc};

use crate::domain::{notebook::Locale, time::Moment};

/// The text under a key of `locales/`, in a [`Language`](crate::domain::language::Language).
/// Values are filled in once, so a user's own `%{…}` stays as it is.
macro_rules! say {
    ($language:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        rust_i18n::t!($key, locale = $language.tag() $(, $name = $value)*).into_owned()
    };
}
pub(crate) use say;

/// Writes dates for one reader at one time. The year shows only when it is not the present one.
#[derive(Debug, Clone, Copy)]
pub struct Calendar {
    pub locale: Locale,
    pub now: DateTime<Utc>,
}

impl Calendar {
    pub fn today(self) -> NaiveDate {
        Moment::Instant(self.now).day(self.locale.zone)
    }

    pub fn day(self, day: NaiveDate) -> String {
        let key =
            if day.year() == self.today().year() { "calendar.day" } else { "calendar.day_in_year" };
        self.fill(key, day)
    }

    pub fn month(self, day: NaiveDate) -> String {
        let today = self.today();
        let key = match (day.year() == today.year(), day.month() == today.month()) {
            (true, true) => "calendar.this_month",
            (true, false) => "calendar.month",
            (false, _) => "calendar.month_in_year",
        };
        self.fill(key, day)
    }

    pub fn moment(self, moment: Moment) -> String {
        let day = self.day(moment.day(self.locale.zone));
        match moment {
            Moment::Day(_) => day,
            Moment::Instant(instant) => {
                [day, say!(self.locale.language, "calendar.before_time"), self.clock(instant)]
                    .concat()
            }
        }
    }

    /// `end` is exclusive, so a whole day shows as the day before it.
    pub fn span(self, start: Moment, end: Option<Moment>) -> String {
        let (zone, from) = (self.locale.zone, self.moment(start));
        let until = end.and_then(|end| match end {
            Moment::Day(day) => {
                day.pred_opt().filter(|last| *last > start.day(zone)).map(|last| self.day(last))
            }
            Moment::Instant(instant) if end.day(zone) == start.day(zone) => {
                Some(self.clock(instant))
            }
            Moment::Instant(_) => Some(self.moment(end)),
        });
        until.map_or(from.clone(), |until| format!("{from}–{until}"))
    }

    pub fn clock(self, instant: DateTime<Utc>) -> String {
        instant.with_timezone(&self.locale.zone).format("%H:%M").to_string()
    }

    fn fill(self, key: &str, day: NaiveDate) -> String {
        let language = self.locale.language;
        let name = |list: &str, position: u32| {
            say!(language, list).split(' ').nth(position as usize).unwrap_or_default().to_owned()
        };
        say!(
            language,
            key,
            year = day.year(),
            month = day.month(),
            day = day.day(),
            month_name = name("calendar.months", day.month0()),
            weekday = name("calendar.weekdays", day.weekday().num_days_from_monday()),
        )
    }
}
