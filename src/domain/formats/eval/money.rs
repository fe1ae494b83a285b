//! What a case says about the figures of `mishu report --json`.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::Number;

use super::{fields::decimal, span::Span, text::comparable};
use crate::domain::{
    ledger::money::{Currency, MoneyError},
    time::{Moment, TimeError},
};

/// Finer than any currency's smallest unit, and coarser than the noise in a computed float.
const COMPARED_PLACES: u32 = 6;

#[derive(Debug, Clone)]
pub struct ExpectedMoney {
    pub span: Span,
    figures: Figures,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "money as an object with from and to")]
pub struct MoneyJson {
    from: String,
    to: String,
    now: Option<String>,
    spent: Option<Amounts>,
    income: Option<Amounts>,
    #[serde(default)]
    categories: BTreeMap<String, Amounts>,
    #[serde(default)]
    owed: BTreeMap<String, Amounts>,
}

/// The part of a report that a case can check.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Figures {
    spent: Option<Amounts>,
    income: Option<Amounts>,
    categories: BTreeMap<String, Amounts>,
    owed: BTreeMap<String, Amounts>,
}

impl ExpectedMoney {
    pub fn read(json: MoneyJson, now: DateTime<Utc>, zone: Tz) -> Result<Self, TimeError> {
        let MoneyJson { from, to, now: asked_at, spent, income, categories, owed } = json;
        let asked_at = asked_at.map(|text| Moment::parse(&text, zone)).transpose()?;
        let span = Span::read(&from, &to, asked_at.map_or(now, |at| at.start(zone)), zone)?;
        Ok(Self { span, figures: Figures { spent, income, categories, owed } })
    }

    /// `printed` is the output of `mishu report --json` for the span.
    pub fn faults(&self, printed: &str) -> serde_json::Result<Vec<String>> {
        let reported: Figures = serde_json::from_str(printed)?;
        let none = Amounts::default();
        let fault = |(label, expected): (String, &Amounts)| {
            let mut rows = reported.rows();
            let row = rows.find(|(other, _)| comparable(other) == comparable(&label));
            let actual = row.map_or(&none, |(_, amounts)| amounts);
            (actual != expected)
                .then(|| format!("{label}: {}, expected {}", actual.shown(), expected.shown()))
        };
        Ok(self.figures.rows().filter_map(fault).collect())
    }
}

impl Figures {
    /// Each figure under a label such as `spent` or `owed by Mia`.
    fn rows(&self) -> impl Iterator<Item = (String, &Amounts)> {
        let spent = self.spent.iter().map(|amounts| ("spent".to_owned(), amounts));
        let income = self.income.iter().map(|amounts| ("income".to_owned(), amounts));
        let categories = self.categories.iter().map(|(key, it)| (format!("spent on {key}"), it));
        let owed = self.owed.iter().map(|(name, it)| (format!("owed by {name}"), it));
        spent.chain(income).chain(categories).chain(owed)
    }
}

/// An amount for each currency code. Zeros are left out, so `{"USD": 0}` equals `{}`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, Number>")]
struct Amounts(BTreeMap<String, Decimal>);

impl TryFrom<BTreeMap<String, Number>> for Amounts {
    type Error = MoneyError;

    fn try_from(json: BTreeMap<String, Number>) -> Result<Self, MoneyError> {
        let mut amounts = BTreeMap::new();
        for (code, number) in json {
            let amount = decimal(&number)?.round_dp(COMPARED_PLACES).normalize();
            amounts.insert(Currency::parse(&code)?.code().to_owned(), amount);
        }
        amounts.retain(|_, amount| !amount.is_zero());
        Ok(Self(amounts))
    }
}

impl Amounts {
    fn shown(&self) -> String {
        let each: Vec<_> = self.0.iter().map(|(code, amount)| format!("{amount} {code}")).collect();
        if each.is_empty() { "nothing".to_owned() } else { each.join(" and ") }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_stated_figures_are_compared() {
        let json = json!({
            "from": "2031-03-01", "to": "2031-03-31", "spent": { "EUR": 7.50, "USD": 0 },
            "categories": { "pets": { "EUR": 7.5 }, "fun": {} },
            "owed": { "mia": { "EUR": -20 }, "Olle": { "EUR": 4 } },
        });
        let json = serde_json::from_value(json).unwrap();
        let expected = ExpectedMoney::read(json, DateTime::UNIX_EPOCH, Tz::UTC).unwrap();
        let report = json!({
            "from": "2031-03-01", "spent": { "EUR": 7.5 }, "income": { "EUR": 90 },
            "categories": { "pets": { "EUR": 7.5 }, "food": { "EUR": 1 } },
            "owed": { "Mia": { "EUR": -20 } },
        });

        let faults = expected.faults(&report.to_string()).unwrap();

        assert_eq!(faults, ["owed by Olle: nothing, expected 4 EUR"]);
    }
}
