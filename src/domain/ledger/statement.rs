//! What a period's records add up to.

use std::{cmp::Reverse, collections::BTreeMap};

use chrono::{Days, Months};
use itertools::Itertools;

use super::{
    balances::Balances,
    budget::Standing,
    category::Category,
    money::{Currency, Money},
};
use crate::domain::{
    chat::wording::Calendar,
    record::{Record, RecordKind, query::Total},
    time::Period,
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Statement {
    /// Less refunds.
    pub spent: Sums,
    pub income: Sums,
    /// With `uncategorised`, these add up to `spent`.
    pub categories: BTreeMap<Category, Sums>,
    pub uncategorised: Sums,
    pub uncategorised_count: u64,
}

/// A statement, with what it is held against.
#[derive(Debug, Clone)]
pub struct Report {
    pub period: Period,
    pub statement: Statement,
    /// What was spent in the same days of the month before.
    pub earlier: Option<(Period, Sums)>,
    pub budgets: Vec<Standing>,
    /// At the end of the period.
    pub owed: Balances,
}

/// An amount for each currency, since none is ever converted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sums(BTreeMap<&'static str, Money>);

impl Statement {
    pub fn add(&mut self, category: Option<&Category>, Total { kind, sum, count }: Total) {
        match (kind, category) {
            (RecordKind::Income, _) => self.income.add(sum),
            (RecordKind::Expense, Some(category)) => {
                self.spent.add(sum);
                self.categories.entry(category.clone()).or_default().add(sum);
            }
            (RecordKind::Expense, None) => {
                self.spent.add(sum);
                self.uncategorised.add(sum);
                self.uncategorised_count += count;
            }
            _ => {}
        }
    }

    pub fn add_record(&mut self, record: &Record) {
        if let Some(sum) = record.money {
            self.add(record.category.as_ref(), Total { kind: record.kind, sum, count: 1 });
        }
    }

    /// Income less spending.
    pub fn net(&self) -> Sums {
        self.income.less(&self.spent)
    }

    /// On one category, or on everything.
    pub fn spent_on(&self, category: Option<&Category>, currency: Currency) -> Money {
        let sums = category.map_or(Some(&self.spent), |category| self.categories.get(category));
        sums.map_or(Money { minor_units: 0, currency }, |sums| sums.of(currency))
    }

    /// The largest first, each with its percentage of what was spent in `currency`.
    pub fn ranked(&self, currency: Currency) -> Vec<(&Category, &Sums, Option<i128>)> {
        let whole = self.spent.of(currency).minor_units;
        let mut rows = Vec::from_iter(self.categories.iter().filter(|(_, sums)| !sums.is_zero()));
        rows.sort_by_key(|(_, sums)| Reverse(sums.of(currency).minor_units));
        let share = |part: i128| (whole > 0 && part > 0).then(|| (part * 200 / whole + 1) / 2);
        rows.into_iter()
            .map(|(it, sums)| (it, sums, share(sums.of(currency).minor_units)))
            .collect()
    }
}

/// The days of the month before that answer to the period's days so far. `None` for a period that
/// is not within one month, or has not begun.
pub fn same_days_before(period: Period, calendar: Calendar) -> Option<Period> {
    let (zone, month) = (calendar.locale.zone, month_holding(period, calendar)?);
    let until = period.until_day.min(calendar.today() + Days::new(1));
    let back = |day: chrono::NaiveDate| day.checked_sub_months(Months::new(1));
    let earlier_until = match until == month.until_day {
        true => month.first_day,
        false => back(until.pred_opt()?)?.succ_opt()?,
    };
    let first = back(period.first_day).filter(|_| period.first_day < until)?;
    Some(Period::days(first, earlier_until, zone))
}

pub fn month_holding(period: Period, calendar: Calendar) -> Option<Period> {
    let month = Period::month_of(period.first_day, calendar.locale.zone);
    (period.until_day <= month.until_day).then_some(month)
}

impl Sums {
    pub fn add(&mut self, money: Money) {
        self.0.entry(money.currency.code()).or_insert(money.with(0)).minor_units +=
            money.minor_units;
        self.0.retain(|_, sum| sum.minor_units != 0);
    }

    pub fn less(&self, other: &Self) -> Self {
        self.iter().chain(other.iter().map(Money::negated)).collect()
    }

    pub fn of(&self, currency: Currency) -> Money {
        self.0.get(currency.code()).copied().unwrap_or(Money { minor_units: 0, currency })
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that are not zero, by the code of their currency.
    pub fn iter(&self) -> impl Iterator<Item = Money> {
        self.0.values().copied()
    }

    /// `$412.30 + £86.00`, the home currency first.
    pub fn display(&self, home: Currency) -> String {
        display_sums(self.iter(), home)
    }
}

/// `$412.30 + £86.00 − ¥980`, the home currency first.
pub fn display_sums(sums: impl Iterator<Item = Money>, home: Currency) -> String {
    let mut sums = sums.sorted_by_key(|sum| sum.currency != home);
    let first = sums.next().unwrap_or(Money { minor_units: 0, currency: home });
    sums.fold(first.display(home), |text, sum| {
        let sign = if sum.is_negative() { '−' } else { '+' };
        format!("{text} {sign} {}", sum.size().display(home))
    })
}

impl FromIterator<Money> for Sums {
    fn from_iter<I: IntoIterator<Item = Money>>(amounts: I) -> Self {
        let mut sums = Self::default();
        amounts.into_iter().for_each(|money| sums.add(money));
        sums
    }
}
