//! Amounts as spreadsheets show them: `NT$1,280.00`, `(45)`, `▲500円`, `1.234,50 €`.

use rust_decimal::Decimal;
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::domain::{
    ledger::money::Currency,
    text::{fold, one_line},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

pub struct Amount {
    /// Digits, points and commas.
    pub figure: String,
    pub is_negative: bool,
    pub currency: Option<Currency>,
}

impl Amount {
    pub fn read(cell: &str, home: Currency) -> Result<Self, String> {
        let unreadable = || {
            format!("{:?} is not an amount; write one such as 1280 or 14.50", one_line(cell, 40))
        };
        let text = fold(cell).replace([' ', '\'', '’'], "");
        let text = without_exponent(&text).unwrap_or(text);
        let is_figure = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        let (before, rest) = text.split_at(text.find(is_figure).ok_or_else(unreadable)?);
        let (figure, after) = rest.split_at(rest.find(|c| !is_figure(c)).unwrap_or(rest.len()));
        let marks = format!("{before}{after}");
        let minus = ['-', '−', '–', '▲', '△'];
        let is_negative = marks.contains(minus) || (before.contains('(') && after.contains(')'));
        let currency = match marks.replace(minus, "").replace(['(', ')', '+'], "").as_str() {
            "" | "元" | "塊" => None,
            "$" if matches!(home.code(), "JPY" | "EUR" | "GBP" | "KRW" | "CNY" | "THB") => {
                Some(Currency::USD)
            }
            "$" => None,
            "¥" if home.code() == "CNY" => None,
            // Shift_JIS has its yen sign where ASCII has the backslash.
            "¥" | "\\" | "jp¥" => Some(Currency::JPY),
            sign => Some(
                Currency::parse(sign.trim_end_matches('元'))
                    .or_else(|_| Currency::parse(sign))
                    .map_err(|_| unreadable())?,
            ),
        };
        if !figure.contains(|c: char| c.is_ascii_digit()) {
            return Err(unreadable());
        }
        Ok(Self { figure: figure.to_owned(), is_negative, currency })
    }

    pub fn is_zero(&self) -> bool {
        !self.figure.contains(|c| matches!(c, '1'..='9'))
    }

    /// The decimal mark, if this figure alone proves it.
    pub fn mark(&self) -> Option<DecimalMark> {
        let (whole, last) = self.figure.rsplit_once(['.', ','])?;
        let is_point = self.figure.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('.');
        let (own, other, sign) = match is_point {
            true => (DecimalMark::Point, DecimalMark::Comma, '.'),
            false => (DecimalMark::Comma, DecimalMark::Point, ','),
        };
        if whole.contains(sign) {
            return Some(other);
        }
        let may_group =
            last.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        (!may_group).then_some(own)
    }

    /// The size as a plain number, given what the column says of its decimal mark.
    pub fn size(&self, column: Option<DecimalMark>) -> Result<String, String> {
        let figure = one_line(&self.figure, 40);
        let (decimal, group) = match self.mark().or(column) {
            Some(DecimalMark::Comma) => (',', '.'),
            None if figure.contains('.') => {
                return Err(format!(
                    "the point in {figure} may mark decimals or thousands; add --decimal point or --decimal comma"
                ));
            }
            _ => ('.', ','),
        };
        let (whole, fraction) = self.figure.split_once(decimal).unwrap_or((&self.figure, ""));
        if whole.split(group).skip(1).any(|digits| digits.len() != 3) {
            return Err(format!("the digits of {figure} are not grouped in threes"));
        }
        let whole = whole.replace(group, "");
        let whole = if whole.is_empty() { "0" } else { &whole };
        Ok(match fraction.trim_end_matches('0') {
            "" => whole.to_owned(),
            fraction => format!("{whole}.{fraction}"),
        })
    }
}

/// Only if every whole digit is written: Excel shows 123456789012 as `1.23457E+11`.
fn without_exponent(text: &str) -> Option<String> {
    let (mantissa, exponent) = text.split_once('e')?;
    let is_whole = mantissa.split_once('.')?.1.len() >= exponent.parse::<usize>().ok()?;
    Some(Decimal::from_scientific(text).ok().filter(|_| is_whole)?.normalize().to_string())
}
