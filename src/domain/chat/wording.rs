//! Words for the user, from `languages/`, and dates as each language writes them.

use chrono::{DateTime, Datelike, Days, NaiveDate, Utc, Weekday};

use super::group;
use crate::domain::{
    notebook::Locale,
    record::{Record, RecordKind},
    text::one_line,
    time::{
        Moment, Period,
        phrase::{Context, Leaning},
    },
};

/// The text under a key of `languages/`, in a [`Language`](crate::domain::text::language::Language).
/// Values are filled in once, so a user's own `%{…}` stays as it is.
macro_rules! say {
    ($language:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        rust_i18n::t!($key, locale = $language.tag() $(, $name = $value)*).into_owned()
    };
}
pub(crate) use say;

/// How much of a record's words a receipt or a list shows.
pub const CONTENT_UNITS: usize = 100;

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

    pub fn context(self, leaning: Leaning) -> Context {
        Context { now: self.now, zone: self.locale.zone, leaning }
    }

    /// `☐ 2/24（三）09:00 交稿`, with the content cut to `units`.
    pub fn describe(self, record: &Record, units: usize) -> String {
        let is_spent_today =
            record.kind.moves_money() && record.due == Some(Moment::Day(self.today()));
        let when = self.when(record).filter(|_| !is_spent_today || record.repeat.is_some());
        // The words of a loan say which way it went.
        let money =
            record.money.map(|it| if record.kind == RecordKind::Loan { it.size() } else { it });
        let amount = money.map(|money| money.display(self.locale.currency));
        let taught = (record.category.as_ref().filter(|_| record.kind == RecordKind::Rule))
            .map(|category| format!("→ {}", category.name(self.locale.language)));
        let words = [
            Some(record.sign().to_owned()),
            when,
            Some(one_line(record.content.as_str(), units)),
            amount,
            taught,
        ];
        let people = group::old_signatures(record).cloned().chain(group::signatures(record));
        words.into_iter().flatten().chain(people).collect::<Vec<_>>().join(" ")
    }

    /// The record's time, with how it repeats.
    pub fn when(self, record: &Record) -> Option<String> {
        let repeat = record
            .repeat
            .as_ref()
            .map(|repeat| format!(" 🔁{}", repeat.describe(self.locale.language)));
        Some(self.span(record.due?, record.end) + repeat.as_deref().unwrap_or_default())
    }

    pub fn period(self, period: Period) -> String {
        let first = period.first_day;
        if period == Period::month_of(first, self.locale.zone) {
            self.month(first)
        } else if first.ordinal() == 1
            && first.with_year(first.year() + 1) == Some(period.until_day)
        {
            self.fill("calendar.year", first)
        } else {
            self.span(Moment::Day(first), Some(Moment::Day(period.until_day)))
        }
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

    pub fn weekday(self, weekday: Weekday) -> String {
        self.fill(
            "calendar.weekday",
            self.today() + Days::new(weekday.days_since(self.today().weekday()).into()),
        )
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

    /// Just the time of day, if it falls on the day that is `understood`.
    pub fn briefly(self, moment: Moment, understood: NaiveDate) -> String {
        match moment {
            Moment::Instant(instant) if moment.day(self.locale.zone) == understood => {
                self.clock(instant)
            }
            _ => self.moment(moment),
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
