//! What a case says about one record. A field that it does not state is not checked.

use chrono_tz::Tz;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::{Number, Value, json};

use super::{
    fields::{AnyOf, decimal, stated},
    span::is_at,
    text::contains,
};
use crate::domain::{
    formats::record_json::RecordJson,
    ledger::money::Currency,
    record::{Record, RecordError, RecordKind, Status},
    time::Moment,
};

#[derive(Debug, Clone)]
pub struct ExpectedRecord {
    /// As the file has it, for reports.
    pub json: Value,
    kinds: Option<Vec<RecordKind>>,
    content_has: Vec<String>,
    content_lacks: Vec<String>,
    status: Option<Status>,
    due: Option<Due>,
    repeats: Option<bool>,
    captured_at: Option<Moment>,
    amount: Option<Decimal>,
    currency: Option<Currency>,
    /// The acceptable keys, among which `None` accepts a record without a category.
    categories: Option<Vec<Option<String>>>,
}

#[derive(Debug, Clone, Copy)]
enum Due {
    Undated,
    At(Moment),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an expected record as a JSON object")]
struct ExpectedJson {
    #[serde(rename = "type")]
    kinds: Option<AnyOf<String>>,
    content_has: Option<Vec<String>>,
    content_lacks: Option<Vec<String>>,
    status: Option<String>,
    #[serde(default, deserialize_with = "stated")]
    due: Option<Option<String>>,
    repeat: Option<bool>,
    amount: Option<Number>,
    currency: Option<String>,
    captured_at: Option<String>,
    #[serde(default, deserialize_with = "stated")]
    category: Option<AnyOf<Option<String>>>,
}

impl ExpectedRecord {
    /// `implied` is the currency of an amount that names none.
    pub fn read(json: Value, zone: Tz, implied: Option<Currency>) -> Result<Self, String> {
        let fields = ExpectedJson::deserialize(&json).map_err(|error| error.to_string())?;
        fields.into_expected(json, zone, implied).map_err(|error| error.to_string())
    }

    pub fn admits(&self, record: &Record, zone: Tz) -> bool {
        self.admits_in_any_category(record, zone)
            && self.categories.as_ref().is_none_or(|keys| keys.contains(&category(record, zone)))
    }

    /// A record that only lacks its category is incomplete, but says nothing false.
    pub fn tolerates(&self, record: &Record, zone: Tz) -> bool {
        self.admits(record, zone)
            || (self.admits_in_any_category(record, zone) && category(record, zone).is_none())
    }

    pub fn admits_in_any_category(&self, record: &Record, zone: Tz) -> bool {
        let amount = record.money.and_then(|money| decimal(&money.major_units()).ok());
        let holds = |part: &String| contains(record.content.as_str(), part);
        let is_due = |due| match due {
            Due::Undated => record.due.is_none(),
            Due::At(expected) => record.due.is_some_and(|actual| is_at(actual, expected, zone)),
        };
        self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&record.kind))
            && self.content_has.iter().all(holds)
            && !self.content_lacks.iter().any(holds)
            // An event has no status until it is done.
            && self.status.is_none_or(|status| record.status.unwrap_or(Status::Open) == status)
            && self.due.is_none_or(is_due)
            && self.captured_at.is_none_or(|at| is_at(Moment::Instant(record.captured_at), at, zone))
            && self.repeats.is_none_or(|repeats| record.repeat.is_some() == repeats)
            && self.amount.is_none_or(|expected| amount == Some(expected))
            && self.currency.is_none_or(|it| record.money.is_some_and(|money| money.currency == it))
    }
}

impl ExpectedJson {
    fn into_expected(
        self,
        json: Value,
        zone: Tz,
        implied: Option<Currency>,
    ) -> Result<ExpectedRecord, RecordError> {
        let kinds = (self.kinds.map(AnyOf::into_vec))
            .map(|names| names.iter().map(|name| RecordKind::parse(name)).collect());
        let moment = |text: String| Moment::parse(&text, zone);
        let due = self.due.map(|due| due.map_or(Ok(Due::Undated), |at| moment(at).map(Due::At)));
        let amount = self.amount.as_ref().map(decimal).transpose()?;
        let currency = self.currency.as_deref().map(Currency::parse).transpose()?;
        Ok(ExpectedRecord {
            json,
            kinds: kinds.transpose()?,
            content_has: self.content_has.unwrap_or_default(),
            content_lacks: self.content_lacks.unwrap_or_default(),
            status: self.status.as_deref().map(Status::parse).transpose()?,
            due: due.transpose()?,
            repeats: self.repeat,
            captured_at: self.captured_at.map(moment).transpose()?,
            amount,
            currency: currency.or(amount.and(implied)),
            categories: self.category.map(AnyOf::into_vec),
        })
    }
}

/// The key that `mishu export` prints.
fn category(record: &Record, zone: Tz) -> Option<String> {
    json!(RecordJson::new(record, zone)).get("category")?.as_str().map(str::to_owned)
}
