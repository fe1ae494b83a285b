//! The ledger's figures as JSON, for `mishu report` and for a model.

use chrono::{Days, NaiveDate};
use serde_json::{Map, Value, json};

use crate::domain::{
    ledger::{
        balances::Balances,
        budget::Standing,
        settlement,
        statement::{Report, Sums},
    },
    time::Period,
};

pub fn report(
    Report { period, statement, earlier, budgets, owed }: &Report,
    today: NaiveDate,
) -> Value {
    let last_day = |period: &Period| period.until_day - Days::new(1);
    let categories = (statement.categories.iter().filter(|(_, sums)| !sums.is_zero()))
        .map(|(category, sums)| (category.as_str().to_owned(), amounts(sums)));
    let earlier = earlier.as_ref().map(|(period, spent)| {
        json!({"from": period.first_day, "to": last_day(period), "spent": amounts(spent)})
    });
    json!({
        "from": period.first_day,
        "to": last_day(period),
        "spent": amounts(&statement.spent),
        "income": amounts(&statement.income),
        "net": amounts(&statement.net()),
        "categories": Map::from_iter(categories),
        "uncategorised": amounts(&statement.uncategorised),
        "month_before": earlier,
        "budgets": Vec::from_iter(budgets.iter().map(|it| budget(it, today))),
        "owed": balances(owed),
    })
}

pub fn balances(balances: &Balances) -> Value {
    balances.iter().map(|(person, sums)| (person.to_string(), amounts(sums))).collect()
}

pub fn settlement(balances: &Balances) -> Value {
    let payment = |settlement::Payment { from, to, money }| json!({"from": from, "to": to, "amount": money.major_units(), "currency": money.currency});
    json!({
        "members": Vec::from_iter(balances.people()),
        "payments": Vec::from_iter(settlement::payments(balances).into_iter().map(payment)),
    })
}

fn budget(standing: &Standing, today: NaiveDate) -> Value {
    json!({
        "category": standing.category,
        "currency": standing.limit.currency,
        "limit": standing.limit.major_units(),
        "spent": standing.spent.major_units(),
        "left": standing.left().major_units(),
        "left_per_day": standing.pace(today).map(|(_, daily)| daily.major_units()),
    })
}

fn amounts(sums: &Sums) -> Value {
    sums.iter().map(|sum| (sum.currency.code(), sum.major_units())).collect()
}
