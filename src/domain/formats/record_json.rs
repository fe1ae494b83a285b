//! A record as JSON: the format of `export`, `import` and the journal.

use chrono::{DateTime, Utc};
use chrono_tz::{Tz, UTC};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::domain::{
    ledger::{
        category::Category,
        money::{Currency, Money},
        people::{People, Person},
    },
    record::{
        Content, Record, RecordError, RecordId, RecordKind, Status, list::ListName, tags::Tags,
    },
    series::{exceptions::Gap, reminder::Alerts},
    time::{Moment, Repeat, TimeError, rfc3339},
};

/// Unknown keys are refused, so that a misspelt one cannot drop its value unnoticed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Value>,
    #[serde(rename = "type")]
    pub kind: String,
    pub content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done_through: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snoozed_until: Option<String>,
    /// A number, or a number in quotes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refund_of: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub person: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paid_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub said_by: Option<String>,
    /// An amount for each name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shares: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keywords: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub captured_at: Option<String>,
}

/// What fills the gaps in a record that is being read.
#[derive(Debug, Clone, Copy)]
pub struct Defaults {
    pub zone: Tz,
    pub currency: Currency,
    pub now: DateTime<Utc>,
}

impl RecordJson {
    pub fn new(record: &Record, zone: Tz) -> Self {
        let listed = |tags: &Tags| Some(tags.as_slice().to_vec()).filter(|tags| !tags.is_empty());
        let People { paid_by, said_by, person, shares } = &record.people;
        let name = |person: &Option<Person>| person.as_ref().map(Person::to_string);
        let share = |(person, share): (&Person, &Decimal)| {
            (person.to_string(), share.to_string().parse().unwrap_or_default())
        };
        Self {
            id: Some(record.id.as_str().into()),
            kind: record.kind.as_str().to_owned(),
            content: record.content.as_str().to_owned(),
            status: record.status.map(|status| status.as_str().to_owned()),
            due: record.due.map(|due| due.to_iso(zone)),
            end: record.end.map(|end| end.to_iso(zone)),
            repeat: record.repeat.as_ref().map(|rule| rule.as_str().to_owned()),
            skipped: Some(Vec::from_iter(record.exceptions.skipped.iter().map(Gap::to_string)))
                .filter(|it| !it.is_empty()),
            done_through: record.exceptions.done_through.map(|wall| Gap::At(wall).to_string()),
            done_at: record.done_at.map(|at| rfc3339(at, zone)),
            standing: record.is_standing.then_some(true),
            remind: record.remind.as_ref().map(Alerts::to_string),
            list: record.list.as_ref().map(|list| list.as_str().to_owned()),
            snoozed_until: record.snoozed_until.map(|until| rfc3339(until, zone)),
            amount: record.money.map(|money| money.major_units().into()),
            currency: record.money.map(|money| money.currency.code().to_owned()),
            category: record.category.as_ref().map(|category| category.as_str().to_owned()),
            refund_of: record.refund_of.as_ref().map(RecordId::to_string),
            person: name(person),
            paid_by: name(paid_by),
            said_by: name(said_by),
            shares: (!shares.is_empty()).then(|| shares.iter().map(share).collect()),
            tags: listed(&record.tags),
            keywords: listed(&record.keywords),
            captured_at: Some(rfc3339(record.captured_at, zone)),
        }
    }

    pub fn given_id(&self) -> Option<String> {
        self.id.as_ref().and_then(scalar_text)
    }

    /// Checks every field. A record without an id gets a fresh one.
    pub fn to_record(&self, defaults: Defaults) -> Result<Record, RecordError> {
        let zone = defaults.zone;
        let moment = |field| filled(field).map(|text| Moment::parse(text, zone)).transpose();
        let captured_at = moment(&self.captured_at)?.map_or(defaults.now, |at| at.start(zone));
        let kind = RecordKind::parse(&self.kind)?;
        let mut record = Record::new(kind, Content::parse(&self.content)?, captured_at);

        if let Some(id) = self.given_id() {
            record.id = RecordId::parse(&id)?;
        }
        if let Some(status) = filled(&self.status) {
            record.status = Some(Status::parse(status)?);
        }
        record.due = moment(&self.due)?;
        record.end = moment(&self.end)?;
        match (record.due, record.end) {
            (None, Some(_)) => return Err(RecordError::Incomplete { field: "end", needs: "due" }),
            (Some(due), Some(end)) if end.start(zone) < due.start(zone) => {
                return Err(TimeError::EndBeforeStart.into());
            }
            _ => {}
        }
        record.repeat = filled(&self.repeat).map(Repeat::parse).transpose()?;
        record.exceptions.skipped =
            self.skipped.iter().flatten().map(|gap| gap.parse()).collect::<Result<_, _>>()?;
        let done_through =
            filled(&self.done_through).map(|wall| Moment::parse(wall, UTC)).transpose()?;
        record.exceptions.done_through = done_through.map(|it| it.wall(UTC));
        record.done_at = moment(&self.done_at)?.map(|at| at.start(zone));
        record.is_standing = self.standing == Some(true) && kind == RecordKind::Note;
        record.remind = filled(&self.remind).map(Alerts::parse).transpose()?;
        record.list = self.list.as_deref().and_then(ListName::parse);
        record.snoozed_until = moment(&self.snoozed_until)?.map(|until| until.start(zone));
        if let Some(amount) = self.amount.as_ref().and_then(scalar_text) {
            let currency = filled(&self.currency).map_or(Ok(defaults.currency), Currency::parse)?;
            record.money = Some(Money::parse(&amount, currency)?);
        }
        record.category = self.category.as_deref().and_then(Category::parse);
        record.refund_of = filled(&self.refund_of).map(RecordId::parse).transpose()?;
        record.people = self.people(record.money.map_or(defaults.currency, |it| it.currency))?;
        record.tags = Tags::parse(self.tags.iter().flatten())?;
        record.keywords = Tags::parse(self.keywords.iter().flatten())?;
        Ok(record)
    }

    fn people(&self, currency: Currency) -> Result<People, RecordError> {
        let [paid_by, said_by, person] = [&self.paid_by, &self.said_by, &self.person]
            .map(|name| name.as_deref().and_then(Person::parse));
        let mut people = People { paid_by, said_by, person, ..People::default() };
        for (name, share) in self.shares.iter().flatten() {
            let unnamed = RecordError::Incomplete { field: "shares", needs: "a name for each" };
            let share = Money::parse(&scalar_text(share).unwrap_or_default(), currency)?;
            people.shares.insert(Person::parse(name).ok_or(unnamed)?, share.major());
        }
        Ok(people)
    }
}

fn filled(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.trim().is_empty())
}

/// The text of a JSON value, without a string's quotes. Null and blank count as absent.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}

/// Builds a record from JSON, as if written in Taipei on 2027-01-31 at 21:10.
#[cfg(test)]
pub fn example(json: Value) -> Record {
    let defaults = Defaults {
        zone: chrono_tz::Asia::Taipei,
        currency: Currency::TWD,
        now: "2027-01-31T21:10:00+08:00".parse().unwrap(),
    };
    let json: RecordJson = serde_json::from_value(json).unwrap();
    json.to_record(defaults).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono_tz::Asia::Taipei;
    use serde_json::json;

    #[test]
    fn every_field_survives_the_round_trip() {
        let full = json!({
            "id": "k7m2xq", "type": "task", "content": "繳電費", "status": "done",
            "due": "2027-02-01T15:00:07+08:00", "end": "2027-02-01T16:00:00+08:00",
            "repeat": "FREQ=MONTHLY", "skipped": ["2027-03-01", "2027-05-01/.."], "list": "家用",
            "done_through": "2027-02-01T15:00:07", "done_at": "2027-02-01T15:30:00+08:00", "remind": "1d, 60m, every 30m",
            "amount": 1280.5, "currency": "TWD", "tags": ["家"],
            "category": "utilities", "refund_of": "p1", "person": "Ann", "paid_by": "Bo", "said_by": "Cy",
            "shares": {"Ann": 12.5, "Bo": 3}, "keywords": ["帳單"], "captured_at": "2027-01-30T08:00:00+08:00",
        });
        assert_eq!(json!(RecordJson::new(&example(full.clone()), Taipei)), full);
    }

    #[test]
    fn empty_fields_are_left_out() {
        let note =
            example(json!({"id": 7, "type": "Note", "content": " hi ", "due": "", "tags": []}));
        let expected = json!({
            "id": "7", "type": "note", "content": "hi", "captured_at": "2027-01-31T21:10:00+08:00",
        });
        assert_eq!(json!(RecordJson::new(&note, Taipei)), expected);
    }
}
