//! A record as a row, and back.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    cell::{DateCell, plain_text, rich_text, tag_options},
    client::text_at,
    discovery::is_trashed,
    field::{Field, option_name, option_named},
    link::NotionId,
    table::{Columns, Table},
};
use crate::domain::{
    money::{Currency, Money},
    record::{Content, MAX_CONTENT_UNITS, Record, RecordId, RecordKind, Status},
    record_json::{Defaults, RecordJson},
    tags::{MAX_TAGS, Tags},
    text::{fold, one_line, shorten},
    time::{Moment, Repeat},
};

const MAX_TITLE_UNITS: usize = 200;

/// The `properties` of a request that creates or updates the record's row.
pub fn properties(record: &Record, table: &Table, zone: Tz) -> Value {
    let content = record.content.as_str();
    let title = shorten(content.lines().next().unwrap_or(content), MAX_TITLE_UNITS);
    let option = |word| json!({"name": option_name(word, table.language())});
    let tag = |tag: String| {
        let known = table.tag_options.iter().find(|known| fold(known) == fold(&tag));
        json!({"name": known.unwrap_or(&tag)})
    };
    let cell = |field| match field {
        Field::Title => rich_text(&title),
        Field::FullText => rich_text(if title == content { "" } else { content }),
        Field::Kind => option(record.kind.as_str()),
        Field::Status => json!(record.status.map(|status| option(status.as_str()))),
        Field::Date => json!(date_cell(record, zone).map(|date| date.to_json(zone))),
        Field::Amount => json!(record.money.map(Money::major_units)),
        Field::Currency => json!(record.money.map(|money| json!({"name": money.currency.code()}))),
        Field::Tags => tag_options(&record.tags).into_iter().map(tag).collect(),
        Field::Repeat => rich_text(record.repeat.as_ref().map_or("", Repeat::as_str)),
        Field::Captured => captured_cell(record.captured_at, zone).to_json(zone),
        Field::Key => rich_text(record.id.as_str()),
        Field::Exact => rich_text(&json!(Exact::new(record, table, zone)).to_string()),
    };
    let columns = table.columns.iter();
    columns.map(|(field, id)| (id.clone(), json!({field.column_type(): cell(*field)}))).collect()
}

/// What Notion would round or clean, and the ids of the columns, by which an empty store finds
/// them after they were renamed. A value counts only while its visible cell still agrees with it.
#[derive(Serialize, Deserialize)]
struct Exact {
    record: RecordJson,
    columns: Columns,
}

impl Exact {
    fn new(record: &Record, table: &Table, zone: Tz) -> Self {
        let record = RecordJson {
            id: None,
            content: String::new(),
            repeat: None,
            amount: None,
            currency: None,
            ..RecordJson::new(record, zone)
        };
        Self { record, columns: table.columns.clone() }
    }
}

/// The columns that this row was written to, if it was written by us.
pub fn columns_named_in(page: &Value) -> Option<Columns> {
    let mut texts = cells(page).filter_map(|cell| cell.get("rich_text")).map(plain_text);
    texts.find_map(|text| serde_json::from_str(&text).ok()).map(|exact: Exact| exact.columns)
}

/// The id for a row that has none of its own. It is the same at every load.
pub fn id_for_page(page: NotionId) -> RecordId {
    let digest = Sha256::digest(page.to_string());
    RecordId::from_entropy(&digest.into_iter().take(10).collect::<Vec<u8>>())
}

/// A row as Notion sent it, which anybody may have typed or edited.
pub struct Row<'a> {
    pub id: NotionId,
    page: &'a Value,
    table: &'a Table,
}

impl<'a> Row<'a> {
    pub fn new(page: &'a Value, table: &'a Table) -> Option<Self> {
        let id = NotionId::of(page).filter(|_| text_at(page, "/object") == Some("page"))?;
        (!is_trashed(page)).then_some(Self { id, page, table })
    }

    pub fn key(&self) -> Option<RecordId> {
        RecordId::parse(&self.text(Field::Key)).ok()
    }

    /// `None` for a row with neither words nor an amount. A cell that cannot be read is left out.
    pub fn to_record(&self, defaults: Defaults) -> Option<Record> {
        let zone = defaults.zone;
        let exact = self.exact(defaults);
        let exact = exact.as_ref();
        let date = self.read(Field::Date, |cell| DateCell::read(cell, zone));
        let money = self.money(defaults.currency);
        let status = self.read(Field::Status, |cell| {
            option_named(text_at(cell, "/name")?).or_else(|| exact?.status)
        });
        let kind = (self.cell(Field::Kind))
            .and_then(|cell| option_named(text_at(cell, "/name")?))
            .or(exact.map(|exact| exact.kind))
            .unwrap_or_else(|| evident_kind(status, date, money));
        let amount = || Content::parse(&money?.display(defaults.currency)).ok();

        let captured_at = self.captured_at(exact, defaults);
        let mut record = Record::new(kind, self.content().or_else(amount)?, captured_at);
        record.id = self.key().unwrap_or_else(|| id_for_page(self.id));
        record.status = status.or(record.status);
        (record.due, record.end) = match exact.filter(|exact| date_cell(exact, zone) == date) {
            Some(exact) => (exact.due, exact.end),
            None => (date.map(|date| date.start), date.and_then(DateCell::end)),
        };
        record.repeat = self.read(Field::Repeat, |cell| Repeat::parse(&plain_text(cell)).ok());
        (record.remind, record.snoozed_until) =
            exact.map_or((None, None), |exact| (exact.remind, exact.snoozed_until));
        record.money = money;
        record.tags = self.tags(exact);
        record.keywords = exact.map(|exact| exact.keywords.clone()).unwrap_or_default();
        Some(record)
    }

    fn exact(&self, defaults: Defaults) -> Option<Record> {
        let Exact { record, .. } = serde_json::from_str(&self.text(Field::Exact)).ok()?;
        // The words are not repeated in that cell, and a record needs some.
        RecordJson { content: "-".to_owned(), ..record }.to_record(defaults).ok()
    }

    fn content(&self) -> Option<Content> {
        let (title, full_text) = (self.text(Field::Title), self.text(Field::FullText));
        let stem = title.strip_suffix('…').unwrap_or(&title).trim_end();
        let text = if full_text.is_empty() || !full_text.starts_with(stem) {
            format!("{title}\n{full_text}")
        } else {
            full_text
        };
        Content::parse(&shorten(text.trim(), MAX_CONTENT_UNITS)).ok()
    }

    fn money(&self, home: Currency) -> Option<Money> {
        self.read(Field::Amount, |amount| {
            let currency = match self.cell(Field::Currency) {
                Some(option) => Currency::parse(text_at(option, "/name")?).ok()?,
                None => home,
            };
            Money::parse(&amount.to_string(), currency).ok()
        })
    }

    fn captured_at(&self, exact: Option<&Record>, defaults: Defaults) -> DateTime<Utc> {
        let zone = defaults.zone;
        let shown = self.read(Field::Captured, |cell| DateCell::read(cell, zone));
        (exact.map(|exact| exact.captured_at))
            .filter(|exact| shown.is_none_or(|shown| shown == captured_cell(*exact, zone)))
            .or(shown.map(|shown| shown.start.start(zone)))
            .or_else(|| text_at(self.page, "/created_time")?.parse().ok())
            .unwrap_or(defaults.now)
    }

    fn tags(&self, exact: Option<&Record>) -> Tags {
        let options = self.cell(Field::Tags).and_then(Value::as_array).into_iter().flatten();
        let names = options.filter_map(|option| text_at(option, "/name"));
        let shown: Vec<String> = names.map(|name| one_line(name, 100)).take(MAX_TAGS).collect();
        let agrees = |exact: &&Record| {
            let written = tag_options(&exact.tags);
            written.iter().map(|tag| fold(tag)).eq(shown.iter().map(|tag| fold(tag)))
        };
        match exact.filter(agrees) {
            Some(exact) => exact.tags.clone(),
            None => Tags::parse(shown).unwrap_or_default(),
        }
    }

    fn text(&self, field: Field) -> String {
        self.cell(field).map(plain_text).unwrap_or_default()
    }

    fn read<T>(&self, field: Field, parse: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let value = parse(self.cell(field)?);
        if value.is_none() {
            tracing::warn!(row = %self.id, ?field, "a cell in Notion cannot be read and is left out");
        }
        value
    }

    /// `None` if the cell is empty.
    fn cell(&self, field: Field) -> Option<&'a Value> {
        let id = self.table.columns.get(&field)?;
        let cell = cells(self.page).find(|cell| text_at(cell, "/id") == Some(id))?;
        let is_empty =
            |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        cell.get(field.column_type()).filter(|value| !is_empty(value))
    }
}

fn evident_kind(
    status: Option<Status>,
    date: Option<DateCell>,
    money: Option<Money>,
) -> RecordKind {
    match (status, money, date) {
        (None, Some(_), _) => RecordKind::Expense,
        (None, None, None) => RecordKind::Note,
        _ => RecordKind::Task,
    }
}

fn cells(page: &Value) -> impl Iterator<Item = &Value> {
    page.get("properties").and_then(Value::as_object).into_iter().flat_map(|cells| cells.values())
}

fn date_cell(record: &Record, zone: Tz) -> Option<DateCell> {
    record.due.map(|due| DateCell::new(due, record.end, zone))
}

fn captured_cell(captured_at: DateTime<Utc>, zone: Tz) -> DateCell {
    DateCell::new(Moment::Instant(captured_at), None, zone)
}

#[cfg(test)]
mod tests;
