//! What a column holds, going by its values.

use std::collections::HashSet;

use super::{amounts::Amount, dates, header::Header, rows::Row};
use crate::domain::{
    formats::column_words::{COMING_IN, GOING_OUT, NEITHER, REFUND},
    ledger::money::Currency,
};

/// Longer numbers, and those with a leading zero, name something.
const MAX_AMOUNT_DIGITS: usize = 8;
const MAX_VALUE_BYTES: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Nothing,
    Dates,
    DatesWithoutYear,
    Numbers,
    Codes,
    Words,
}

pub struct Profile<'r> {
    pub holds: Holds,
    /// The filled cells.
    pub values: Vec<&'r str>,
}

impl<'r> Profile<'r> {
    pub fn of(column: usize, rows: &'r [Row], header: &Header) -> Self {
        let cells = rows.iter().map(|row| row.cell(column));
        let values = Vec::from_iter(cells.filter(|cell| !header.is_blank(cell)));
        let kinds = Vec::from_iter(values.iter().map(|cell| holding(cell)));
        let is_usual =
            |kind: &Holds| kinds.iter().filter(|it| *it == kind).count() * 5 >= kinds.len() * 3;
        let usual = [Holds::Dates, Holds::DatesWithoutYear, Holds::Numbers, Holds::Codes]
            .into_iter()
            .find(is_usual);
        let holds = if values.is_empty() { Holds::Nothing } else { usual.unwrap_or(Holds::Words) };
        Self { holds, values }
    }

    pub fn is_dates(&self) -> bool {
        matches!(self.holds, Holds::Dates | Holds::DatesWithoutYear)
    }

    pub fn may_be_amounts(&self) -> bool {
        matches!(self.holds, Holds::Numbers | Holds::Nothing)
    }

    /// Written as only money is: with a sign of a currency or a minus, or grouped in thousands.
    pub fn looks_like_money(&self) -> bool {
        let is_marked = |cell: &&str| cell.contains(|c: char| !c.is_ascii_digit() && c != '.');
        self.holds == Holds::Numbers && self.values.iter().any(is_marked)
    }

    /// Numbers that could be prices, and are not the rows' own numbers, a rating or a count.
    pub fn could_be_money(&self) -> bool {
        let numbers = Vec::from_iter(self.values.iter().filter_map(|it| it.parse::<f64>().ok()));
        let counts_up = numbers.len() > 1
            && numbers.windows(2).all(|it| matches!(it, [a, b] if (b - a).abs() == 1.0));
        let is_notable = numbers.iter().any(|it| *it > 10.0 || it.fract() != 0.0);
        self.looks_like_money() || (self.holds == Holds::Numbers && is_notable && !counts_up)
    }

    /// Most values say which way money went, and not all say that it was spent.
    pub fn gives_directions(&self) -> bool {
        let other = self.count(|it| COMING_IN.has(it) || REFUND.has(it) || NEITHER.has(it));
        let all = other + self.count(|it| GOING_OUT.has(it));
        // Transfers alone are found among categories too.
        other > 0 && all * 2 >= self.values.len() && all > self.count(|it| NEITHER.has(it))
    }

    pub fn has_both_directions(&self) -> bool {
        self.count(|it| COMING_IN.has(it)) > 0 && self.count(|it| GOING_OUT.has(it)) > 0
    }

    /// The more it says, the better a title it makes.
    pub fn variety(&self) -> usize {
        let distinct: HashSet<&str> = self.values.iter().copied().collect();
        distinct.iter().map(|it| it.chars().filter(|c| c.is_alphabetic()).count()).sum()
    }

    fn count(&self, fits: impl Fn(&str) -> bool) -> usize {
        self.values.iter().filter(|it| it.len() <= MAX_VALUE_BYTES && fits(it)).count()
    }
}

fn holding(cell: &str) -> Holds {
    let digits = cell.bytes().take_while(u8::is_ascii_digit).count();
    let is_code = digits == cell.len()
        && (digits > MAX_AMOUNT_DIGITS || (digits > 1 && cell.starts_with('0')));
    if cell.len() > MAX_VALUE_BYTES {
        Holds::Words
    } else if is_date(cell) {
        Holds::Dates
    } else if dates::month_and_day(cell).is_some() {
        Holds::DatesWithoutYear
    } else if is_code || !cell.contains(char::is_alphanumeric) {
        Holds::Codes
    } else if Amount::read(cell, Currency::USD).is_ok() {
        Holds::Numbers
    } else if cell.contains(char::is_alphabetic) {
        Holds::Words
    } else {
        Holds::Codes
    }
}

/// Excel's count of days and Taiwan's seven digits are dates only under a name that says so.
pub fn is_date(cell: &str) -> bool {
    let is_number = cell.bytes().all(|it| it.is_ascii_digit() || it == b'.' || it == b',');
    let is_compact = cell.len() == 8 && cell.starts_with("20");
    cell.len() <= MAX_VALUE_BYTES
        && (!is_number || is_compact || cell.matches('.').count() == 2)
        && dates::Stamp::read(cell, None).is_some_and(|stamp| stamp.exists())
}
