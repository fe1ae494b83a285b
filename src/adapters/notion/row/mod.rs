//! Converts between records and Notion rows, and merges edits from both sides, with no I/O. This
//! file reads a row as a record.

mod cell;
mod merge;
mod repeat_cell;
mod write;

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use serde_json::Value;
use sha2::{Digest, Sha256};

use self::{
    cell::{DateCell, tag_options},
    write::Exact,
};
pub use self::{
    merge::{HIDDEN, Merged, Part, differences, merge, overlay, with_saved},
    write::properties,
};
use crate::{
    adapters::notion::{
        api::{NotionId, is_trashed, plain_text, text_at},
        schema::{DoneAs, Field, Table, TableHints, vocabulary::TRANSFER},
    },
    domain::{
        formats::record_json::{Defaults, RecordJson},
        ledger::{
            category::Category,
            money::{Currency, Money},
        },
        reading::category_named,
        record::{
            Content, MAX_CONTENT_UNITS, Record, RecordId, RecordKind, Status,
            tags::{MAX_TAGS, Tags},
        },
        text::{fold, one_line, shorten},
        time::Moment,
    },
};

/// What was known of the table when this row was written, if it was written by us.
pub fn known_from(page: &Value) -> Option<TableHints> {
    let mut texts = cells(page).filter_map(|cell| cell.get("rich_text")).map(plain_text);
    texts.find_map(|text| serde_json::from_str(&text).ok()).map(|exact: Exact| exact.table)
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

    pub fn is_blank(&self, field: Field) -> bool {
        self.cell(field).is_none()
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
        let status = self.status(exact);
        let kind = (self.named_kind())
            .or(exact.map(|exact| exact.kind))
            .unwrap_or_else(|| self.evident_kind(status, date, money));
        // A checkbox or a status column is never empty, so there "open" says nothing of a note.
        let can_be_open = self.table.done_as() == DoneAs::Select
            || exact.is_some_and(|exact| exact.status.is_some());
        let status = status.filter(|status| can_be_open || *status == Status::Done);
        let amount = || Content::parse(&money?.display(defaults.currency)).ok();

        let captured_at = self.captured_at(exact, defaults);
        let mut record = Record::new(kind, self.content().or_else(amount)?, captured_at);
        record.id = self.key().unwrap_or_else(|| id_for_page(self.id));
        record.status = status.or(record.status);
        let unmoved = exact.filter(|exact| date_cell(exact, zone) == date);
        (record.due, record.end) = match unmoved {
            Some(exact) => (exact.due, exact.end),
            None => (date.map(|date| date.start), date.and_then(DateCell::end)),
        };
        if let Some((repeat, skipped)) =
            self.read(Field::Repeat, |cell| repeat_cell::read(&plain_text(cell)))
        {
            (record.repeat, record.exceptions.skipped) = (Some(repeat), skipped);
        }
        record.exceptions.done_through = unmoved.and_then(|exact| exact.exceptions.done_through);
        record.remind = exact.and_then(|exact| exact.remind.clone());
        record.done_at = exact.and_then(|exact| match (exact.status, record.status) {
            (was, is) if was == is => exact.done_at,
            (_, Some(Status::Done)) => text_at(self.page, "/last_edited_time")?.parse().ok(),
            _ => None,
        });
        record.is_standing =
            kind == RecordKind::Note && exact.is_some_and(|exact| exact.is_standing);
        record.list = exact.and_then(|exact| exact.list.clone());
        record.snoozed_until = unmoved.and_then(|exact| exact.snoozed_until);
        record.money = money;
        record.category = self.category(exact).filter(|_| {
            kind.is_spending() || kind.is_setup() || exact.is_some_and(|it| it.category.is_some())
        });
        record.people = exact.map(|exact| exact.people.clone()).unwrap_or_default();
        record.refund_of = exact.and_then(|exact| exact.refund_of.clone());
        record.tags = self.tags(exact);
        record.keywords = exact.map(|exact| exact.keywords.clone()).unwrap_or_default();
        if let Some(exact) = exact {
            self.restore_lost_cells(&mut record, exact);
        }
        Some(record)
    }

    /// Deleting a column is not clearing its cells, though its successor starts out empty.
    fn restore_lost_cells(&self, record: &mut Record, exact: &Record) {
        let written_to = known_from(self.page).unwrap_or_default().columns;
        let is_lost = |field| {
            self.is_blank(field)
                && written_to.get(&field).is_some_and(|id| !self.still_holds(field, id))
        };
        if is_lost(Field::Status) {
            record.status = exact.status.or(record.status);
        }
        if is_lost(Field::Date) {
            (record.due, record.end) = (exact.due, exact.end);
        }
        if is_lost(Field::Repeat) {
            record.repeat.clone_from(&exact.repeat);
            record.exceptions.clone_from(&exact.exceptions);
        }
        if is_lost(Field::Tags) {
            record.tags = exact.tags.clone();
        }
        if is_lost(Field::Amount) {
            record.money = exact.money;
        } else if let Some(written) = exact.money.filter(|_| is_lost(Field::Currency)) {
            let amount = self.cell(Field::Amount).map(Value::to_string);
            record.money = amount.and_then(|amount| Money::parse(&amount, written.currency).ok());
        }
    }

    /// Whether the column is the field's, and is on the row with the type that it had.
    fn still_holds(&self, field: Field, id: &str) -> bool {
        let cell = cells(self.page).find(|cell| text_at(cell, "/id") == Some(id));
        self.table.columns.get(&field).is_some_and(|present| present == id)
            && cell.is_some_and(|cell| cell.get(self.table.column_type(field)).is_some())
    }

    /// Whether the row shows that the schema has changed: a column of ours is gone or of another
    /// type, or its status is an option whose group is not known.
    pub fn outdates_table(&self) -> bool {
        let is_new = |option| self.table.meaning_of(Field::Status, option).is_none();
        self.table.columns.iter().any(|(field, id)| !self.still_holds(*field, id))
            || (self.table.done_as() == DoneAs::Status
                && self.cell(Field::Status).is_some_and(is_new))
    }

    fn status(&self, exact: Option<&Record>) -> Option<Status> {
        let cell = self.cell(Field::Status)?;
        if let Some(is_ticked) = cell.as_bool() {
            return Some(if is_ticked { Status::Done } else { Status::Open });
        }
        match self.table.meaning_of(Field::Status, cell) {
            Some(word) => Status::parse(word).ok(),
            None if self.table.has_option_for(Field::Status, Status::Done.as_str()) => {
                Some(Status::Open)
            }
            // The option for done has been given a name that says nothing to us.
            None => exact?.status,
        }
    }

    fn named_kind(&self) -> Option<RecordKind> {
        let option = self.cell(Field::Kind)?;
        match self.table.meaning_of(Field::Kind, option) {
            Some(word) => RecordKind::parse(word).ok(),
            // It must count towards neither total.
            None => TRANSFER.has(text_at(option, "/name")?).then_some(RecordKind::Note),
        }
    }

    fn evident_kind(
        &self,
        status: Option<Status>,
        date: Option<DateCell>,
        money: Option<Money>,
    ) -> RecordKind {
        let is_mixed = self.table.takes_the_rest();
        match (self.table.usual_kind(), status, money, date) {
            (Some(RecordKind::Note | RecordKind::Event), None, Some(_), _) if is_mixed => {
                RecordKind::Expense
            }
            (Some(RecordKind::Note), Some(_), _, Some(_)) if is_mixed => RecordKind::Task,
            (Some(RecordKind::Event), _, _, None) if is_mixed => RecordKind::Note,
            (Some(usual), ..) => usual,
            (None, None, Some(_), _) => RecordKind::Expense,
            (None, None, None, None) => RecordKind::Note,
            (None, ..) => RecordKind::Task,
        }
    }

    fn exact(&self, defaults: Defaults) -> Option<Record> {
        let Exact { record, .. } = serde_json::from_str(&self.text(Field::Exact)).ok()?;
        // The words are not repeated in that cell, and a record needs some.
        RecordJson { content: "-".to_owned(), ..record }.to_record(defaults).ok()
    }

    fn content(&self) -> Option<Content> {
        let joined = || joined(&self.text(Field::Title), &self.text(Field::FullText));
        let text = self.with_first_line_edited().unwrap_or_else(joined);
        Content::parse(&shorten(text.trim(), MAX_CONTENT_UNITS)).ok()
    }

    /// The content, if we wrote its first line in two cells and somebody has edited one of them.
    pub fn with_first_line_edited(&self) -> Option<String> {
        let Exact { title: written, .. } = serde_json::from_str(&self.text(Field::Exact)).ok()?;
        let (written, title, text) =
            (written?, self.text(Field::Title), self.text(Field::FullText));
        let first_line = text.lines().next()?;
        match [&title, first_line].map(|line| fingerprint(line) == written) {
            [false, true] => Some(format!("{title}{}", text.strip_prefix(first_line)?)),
            [true, false] => Some(text),
            _ => None,
        }
    }

    fn money(&self, home: Currency) -> Option<Money> {
        self.read(Field::Amount, |amount| {
            let currency = match self.cell(Field::Currency) {
                Some(option) => {
                    Currency::parse(self.table.meaning_of(Field::Currency, option)?).ok()?
                }
                None => self.table.currency(home),
            };
            Money::nearest(amount.as_f64()?, currency).ok()
        })
    }

    /// Whether we have written the row's category, so that a change to the cell is somebody's doing.
    pub fn was_given_category(&self) -> bool {
        let written_to = known_from(self.page).unwrap_or_default().columns;
        written_to.get(&Field::Category).is_some_and(|id| self.still_holds(Field::Category, id))
    }

    fn category(&self, exact: Option<&Record>) -> Option<Category> {
        let written = exact.and_then(|exact| exact.category.clone());
        let Some(option) = self.cell(Field::Category) else {
            return written.filter(|_| !self.was_given_category());
        };
        let name = text_at(option, "/name")?;
        let is_shown = |it: &Category| fold(it.as_str()) == fold(name);
        written.filter(is_shown).or_else(|| category_named(name))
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
            tracing::debug!(row = %self.id, ?field, "a cell in Notion cannot be read and is left out");
        }
        value
    }

    /// `None` if the cell is empty.
    fn cell(&self, field: Field) -> Option<&'a Value> {
        let id = self.table.columns.get(&field)?;
        let cell = cells(self.page).find(|cell| text_at(cell, "/id") == Some(id))?;
        let is_empty =
            |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        cell.get(self.table.column_type(field)).filter(|value| !is_empty(value))
    }
}

/// The text column holds either all of the words, or those after the title.
fn joined(title: &str, text: &str) -> String {
    let stem = title.strip_suffix('…').unwrap_or(title).trim_end();
    match !text.is_empty() && text.starts_with(stem) {
        true => text.to_owned(),
        false => format!("{title}\n{text}"),
    }
}

fn fingerprint(line: &str) -> String {
    Sha256::digest(line).iter().take(4).map(|byte| format!("{byte:02x}")).collect()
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
