//! The arguments and results of the record tools that only the ledger has.

use serde_json::{Value, json};

use super::{arguments::Arguments, call::Fault};
use crate::{
    application::{
        model::phrases::phrase,
        operations::{Accounts, Executor, Outcome},
    },
    domain::{
        chat::wording::Calendar,
        formats::report_json,
        ledger::{
            money::Money,
            people::{Person, Split},
        },
        reading::{calculate, category_named},
        record::{
            RecordError, RecordKind,
            journal::Progress,
            operation::{AccountsQuery, Operation, Portion, Query, Terms},
        },
        time::Period,
    },
    ports::StoreError,
};

const REFUND: &str = "refund";

pub fn kind(arguments: &Arguments) -> Result<RecordKind, RecordError> {
    match arguments.text("type").unwrap_or_default() {
        name if name.eq_ignore_ascii_case(REFUND) => Ok(RecordKind::Expense),
        name => RecordKind::parse(&name),
    }
}

/// The amount, signed as the ledger keeps it, and the rest of an entry.
pub fn terms(arguments: &Arguments, calendar: Calendar) -> Result<(Option<Money>, Terms), Fault> {
    let currency = arguments.currency()?.unwrap_or(calendar.locale.currency);
    let mut money = arguments.text("amount").map(|it| Money::parse(&it, currency)).transpose()?;
    let mut working = None;
    if let Some(expression) = arguments.text("calculation") {
        let unread = || Fault::Call(phrase("bad_calculation", &[]));
        let (value, shown) = calculate(&expression).ok_or_else(unread)?;
        (money, working) = (Some(Money::rounded(value, currency)?), Some(shown));
    }
    // Small models fill in every field, with a zero where they have nothing.
    money.take_if(|money| money.minor_units == 0);

    let (comes_in, is_return) = match (kind(arguments)?, arguments.text("direction").as_deref()) {
        (RecordKind::Loan, Some("lent")) => (false, false),
        (RecordKind::Loan, Some("borrowed")) => (true, false),
        (RecordKind::Loan, Some("repaid_to_user")) => (true, true),
        (RecordKind::Loan, Some("repaid_by_user")) => (false, true),
        (RecordKind::Loan, _) => {
            return Err(RecordError::Incomplete { field: "loan", needs: "direction" }.into());
        }
        _ => (false, arguments.text("type").is_some_and(|it| it.eq_ignore_ascii_case(REFUND))),
    };
    let person = |name: &str| arguments.text(name).as_deref().and_then(Person::parse);
    let others = arguments.list("split_with").unwrap_or_default();
    let others = Vec::from_iter(others.iter().filter_map(|name| Person::parse(name)));
    let (payer, is_split) = (person("paid_by"), !others.is_empty());
    let terms = Terms {
        category: arguments.text("category").as_deref().and_then(category_named),
        person: person("person"),
        split: is_split.then_some(Split { others, ..Split::default() }),
        payer,
        returns: is_return.then_some(Portion::All),
        working,
    };
    Ok((money.map(|money| if comes_in { money.size().negated() } else { money }), terms))
}

/// The month's report unless a period is given. In a group it says how to settle up.
pub async fn report(period: Option<Period>, executor: &mut Executor) -> Result<Value, StoreError> {
    let (today, zone) = (executor.calendar().today(), executor.calendar().locale.zone);
    let query = AccountsQuery::Report(period.unwrap_or(Period::month_of(today, zone)));
    let outcome = executor.execute(Operation::Query(Query::Accounts(query)), Progress::MoreToCome);
    let Outcome::Accounted(Accounts::Report(report)) = outcome.await? else { return Ok(json!({})) };
    let mut json = report_json::report(&report, today);
    if let Some(fields) = json.as_object_mut().filter(|_| executor.is_in_group()) {
        fields.insert("settle_up".to_owned(), report_json::settlement(&report.owed));
    }
    Ok(json)
}
