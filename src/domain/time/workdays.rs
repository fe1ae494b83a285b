//! Working days. Public holidays follow from today's laws, so a new year needs no new table.

use std::{collections::BTreeSet, sync::OnceLock};

use chrono::{Datelike, NaiveDate, TimeDelta, Weekday};
use chrono_tz::Tz;
use strum::{EnumString, IntoStaticStr};

use super::holiday::Holiday::{self, Fixed, Lunar, LunarNewYear, Nth, SolarTerm};

const FIRST_YEAR: i32 = 2000;
const YEARS: usize = 101;

const TOMB_SWEEPING: Holiday = SolarTerm(7);
/// Apart from the lunar New Year and Children's Day, which have rules of their own.
const TAIWAN: [Holiday; 10] = [
    Fixed(1, 1),
    Fixed(2, 28),
    TOMB_SWEEPING,
    Fixed(5, 1),
    Lunar(5, 5),
    Lunar(8, 15),
    Fixed(9, 28),
    Fixed(10, 10),
    Fixed(10, 25),
    Fixed(12, 25),
];
/// Apart from the equinoxes.
const JAPAN: [Holiday; 14] = [
    Fixed(1, 1),
    Nth(1, 2, Weekday::Mon),
    Fixed(2, 11),
    Fixed(2, 23),
    Fixed(4, 29),
    Fixed(5, 3),
    Fixed(5, 4),
    Fixed(5, 5),
    Nth(7, 3, Weekday::Mon),
    Fixed(8, 11),
    Nth(9, 3, Weekday::Mon),
    Nth(10, 2, Weekday::Mon),
    Fixed(11, 3),
    Fixed(11, 23),
];

/// Whose public holidays count. A repeat rule holds the name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, EnumString, IntoStaticStr)]
pub enum Workdays {
    #[strum(serialize = "TW")]
    Taiwan,
    #[strum(serialize = "JP")]
    Japan,
    #[default]
    #[strum(serialize = "NONE")]
    MondayToFriday,
}

impl Workdays {
    pub fn of(zone: Tz) -> Self {
        match zone {
            Tz::Asia__Taipei | Tz::ROC => Self::Taiwan,
            Tz::Asia__Tokyo | Tz::Japan => Self::Japan,
            _ => Self::MondayToFriday,
        }
    }

    pub fn has(self, day: NaiveDate) -> bool {
        !is_weekend(day) && !self.holidays(day.year()).is_some_and(|days| days.contains(&day))
    }

    /// The `nth` working day from `day` on, or back from it if `nth` is negative. The day itself
    /// counts, so with zero it is that day or none.
    pub fn nth(self, day: NaiveDate, nth: i32) -> Option<NaiveDate> {
        let Some(skipped) = nth.unsigned_abs().checked_sub(1) else {
            return self.has(day).then_some(day);
        };
        walk(day, nth.signum().into()).filter(|day| self.has(*day)).nth(skipped as usize)
    }

    /// The lunar calendar is slow to work out, so each year's are kept.
    fn holidays(self, year: i32) -> Option<&'static BTreeSet<NaiveDate>> {
        static KNOWN: [[OnceLock<BTreeSet<NaiveDate>>; YEARS]; 2] =
            [const { [const { OnceLock::new() }; YEARS] }; 2];
        let [of_taiwan, of_japan] = &KNOWN;
        let at = usize::try_from(year - FIRST_YEAR).ok()?;
        match self {
            Self::Taiwan => Some(of_taiwan.get(at)?.get_or_init(|| taiwan(year))),
            Self::Japan => Some(of_japan.get(at)?.get_or_init(|| japan(year))),
            Self::MondayToFriday => None,
        }
    }
}

/// A Saturday's holiday is made up on the working day before, and a Sunday's on the one after.
/// Those of the lunar New Year are all made up afterwards.
fn taiwan(year: i32) -> BTreeSet<NaiveDate> {
    let new_year = Vec::from_iter((-2..=2).filter_map(|day| LunarNewYear(day).in_year(year)));
    let mut named = Vec::from_iter(TAIWAN.iter().filter_map(|it| it.in_year(year)));
    named.extend(new_year.iter().copied().chain(childrens_day(year)));
    named.extend(Fixed(1, 1).in_year(year + 1));
    named.sort();
    let mut days = BTreeSet::from_iter(named.iter().copied());
    for day in named.into_iter().filter(|day| is_weekend(*day)) {
        let is_later = new_year.contains(&day) || day.weekday() == Weekday::Sun;
        let is_free = |day: &NaiveDate| !is_weekend(*day) && !days.contains(day);
        days.extend(walk(day, if is_later { 1 } else { -1 }).find(is_free));
    }
    days
}

/// Where it falls on Tomb Sweeping Day it is kept the day before, or on Friday after a Thursday.
fn childrens_day(year: i32) -> Option<NaiveDate> {
    let day = Fixed(4, 4).in_year(year)?;
    match day.weekday() {
        _ if TOMB_SWEEPING.in_year(year) != Some(day) => Some(day),
        Weekday::Thu => day.succ_opt(),
        _ => day.pred_opt(),
    }
}

/// A Sunday's holiday is made up on the next free day, and a day between two holidays is one too.
fn japan(year: i32) -> BTreeSet<NaiveDate> {
    // The usual approximation, which holds from 1980 to 2099.
    let equinox = |month: u32, in_1980: f64| {
        let years = f64::from(year - 1980);
        Fixed(month, (in_1980 + 0.242_194 * years - (years / 4.0).floor()) as u32)
    };
    let named = JAPAN.into_iter().chain([equinox(3, 20.8431), equinox(9, 23.2488)]);
    let named = BTreeSet::from_iter(named.filter_map(|it| it.in_year(year)));
    let made_up = (named.iter().filter(|day| day.weekday() == Weekday::Sun))
        .filter_map(|sunday| walk(*sunday, 1).find(|day| !named.contains(day)));
    let between = (named.iter().filter(|day| named.contains(&(**day + TimeDelta::days(2)))))
        .filter_map(NaiveDate::succ_opt);
    named.iter().copied().chain(made_up).chain(between).collect()
}

fn walk(from: NaiveDate, step: i64) -> impl Iterator<Item = NaiveDate> {
    std::iter::successors(Some(from), move |day| day.checked_add_signed(TimeDelta::days(step)))
}

fn is_weekend(day: NaiveDate) -> bool {
    matches!(day.weekday(), Weekday::Sat | Weekday::Sun)
}
