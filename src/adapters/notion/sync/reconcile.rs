//! Brings a record in line with what its row is seen to hold.

use std::borrow::Cow;

use chrono::{DateTime, TimeDelta};
use chrono_tz::UTC;
use serde_json::Value;
use strum::VariantArray;

use super::{
    body, deletion,
    fetch::{self, RowLocation},
    mirror::Mirror,
    tables,
};
use crate::{
    adapters::{
        notion::{
            api::NotionError,
            row::{HIDDEN, Merged, Part, Row, differences, known_from, merge, overlay, with_saved},
            schema::{Field, Layout, Table},
        },
        sql::{MergedRow, TrackedRecord},
    },
    domain::{
        chat::news::News,
        formats::record_json::{Defaults, RecordJson},
        reading::Categoriser,
        record::{Record, RecordId},
    },
    ports::StoreError,
};

/// Notion names no bound on how long a query may show a row as it was.
const LONGEST_LAG: TimeDelta = TimeDelta::minutes(10);

/// A row as Notion sent it, with the record that it reads as.
pub struct SeenRow<'a> {
    page: &'a Value,
    table: &'a Table,
    defaults: Defaults,
    /// `None` for a row with neither words nor an amount.
    pub record: Option<Record>,
}

impl<'a> SeenRow<'a> {
    pub fn new(page: &'a Value, table: &'a Table, defaults: Defaults) -> Self {
        let read = Row::new(page, table).and_then(|row| row.to_record(defaults));
        // In the form that the store gives back, or it would never equal its own copy.
        let stored = |read| RecordJson::new(&read, UTC).to_record(defaults).unwrap_or(read);
        Self { page, table, defaults, record: read.map(stored) }
    }

    /// The row as a state of this record. Blanking it, or clearing `mishu data`, changes nothing.
    fn as_state_of(&self, item: &TrackedRecord) -> Record {
        let last = item.base.as_ref().unwrap_or(&item.record);
        let theirs = match &self.record {
            Some(theirs) if known_from(self.page).is_some() => theirs.clone(),
            Some(theirs) => overlay(theirs, last, HIDDEN),
            None => last.clone(),
        };
        Record { id: item.record.id.clone(), ..theirs }
    }

    /// The rule that it teaches, if somebody has corrected the row's category. A category that is
    /// merely seen for the first time teaches nothing.
    fn lesson(&self, item: &TrackedRecord, merged: &Record) -> Option<Record> {
        let was_known = item.base.as_ref()?.category.is_some()
            || Row::new(self.page, self.table)?.was_given_category();
        let is_corrected = was_known && merged.category != item.record.category && !item.is_deleted;
        Categoriser::rule_from(merged, self.defaults.now).filter(|_| is_corrected)
    }

    /// The parts whose cells are blank only because their columns are new.
    fn unfilled(&self, item: &TrackedRecord) -> Vec<Part> {
        let row = Row::new(self.page, self.table);
        let is_blank = |field: &Field| row.as_ref().is_some_and(|row| row.is_blank(*field));
        // A blank type or status is inferred from the other cells, and would change with them.
        let is_affected = |field: &Field| match field {
            Field::Kind | Field::Status => !item.replaced.is_empty(),
            _ => item.replaced.iter().any(|name| name == field.setting()),
        };
        let is_unfilled = |field: &Field| is_affected(field) && is_blank(field);
        let parts = Part::VARIANTS.iter().copied();
        parts.filter(|part| part.fields().iter().any(is_unfilled)).collect()
    }
}

/// Reads one record's row, as before its reminder or after a webhook.
pub async fn reread(mirror: &Mirror, id: &RecordId) -> Result<(), NotionError> {
    let (Some(layout), Some(item)) =
        (tables::layout(mirror).await?, mirror.ledger.record(id).await?)
    else {
        return Ok(());
    };
    let Some(page_id) = item.page_id.as_deref().filter(|_| !item.owes_trashing()) else {
        return Ok(());
    };
    match fetch::row(mirror, &layout, page_id).await? {
        RowLocation::Live(page, table) => take_fetched(mirror, &item, &page, table).await.map(drop),
        _ if item.is_deleted || item.may_be_trashed => Ok(()),
        _ => deletion::follow(mirror, &layout, &item).await.map(drop),
    }
}

/// Takes in a row from a query, which may be older than what is known of it.
pub async fn take_listed(
    mirror: &Mirror,
    layout: &Layout,
    item: &TrackedRecord,
    seen: &SeenRow<'_>,
) -> Result<(), NotionError> {
    let Some(page_id) = item.page_id.as_deref().filter(|_| !item.owes_trashing()) else {
        return Ok(());
    };
    let theirs = seen.as_state_of(item);
    let is_as_known = item.base.as_ref().is_some_and(|it| differences(it, &theirs).is_empty());
    // A row that was found for a record may settle it, even if it is as it was sent.
    let may_settle = item.synced_version == 0 && item.confirmed_at == DateTime::UNIX_EPOCH;
    if is_as_known && item.replaced.is_empty() && !item.is_deleted && !may_settle {
        return Ok(body::note_edit(mirror, item, seen.page).await?);
    }
    let may_be_stale = item.is_deleted
        || item.may_be_trashed
        || item.attempt.is_some()
        || mirror.clock.now() - item.confirmed_at < LONGEST_LAG;
    if !may_be_stale {
        return Ok(take(mirror, item, seen, false).await.map(drop)?);
    }
    match fetch::row(mirror, layout, page_id).await? {
        RowLocation::Live(page, table) => take_fetched(mirror, item, &page, table).await.map(drop),
        _ => Ok(()),
    }
}

/// Returns the merged record's version, or `None` if a change in the chat came first.
pub async fn take_fetched(
    mirror: &Mirror,
    item: &TrackedRecord,
    page: &Value,
    table: &Table,
) -> Result<Option<i64>, NotionError> {
    let table = tables::for_rows(mirror, table, std::slice::from_ref(page)).await?;
    // A replaced column changes every record's sync state, so this one is read again.
    let noted = match table {
        Cow::Owned(_) => mirror.ledger.record(&item.record.id).await?,
        Cow::Borrowed(_) => None,
    };
    let item = noted.as_ref().filter(|noted| noted.version == item.version).unwrap_or(item);
    let seen = SeenRow::new(page, &table, tables::defaults(mirror, &table).await?);
    Ok(take(mirror, item, &seen, true).await?)
}

async fn take(
    mirror: &Mirror,
    item: &TrackedRecord,
    seen: &SeenRow<'_>,
    is_confirmed: bool,
) -> Result<Option<i64>, StoreError> {
    let theirs = seen.as_state_of(item);
    let Merged { record, conflicts } = reconcile(item, &theirs, seen.unfilled(item));
    let tell = |part: Part| {
        let field = part.fields().first().filter(|field| **field != Field::Captured)?;
        Some(News::Conflict {
            record: Some(item.record.id.clone()),
            content: record.content.as_str().to_owned(),
            field: seen.table.column_name(*field),
            ours: part.text(&item.record, seen.defaults.zone, seen.table.language()),
        })
    };
    let news: Vec<News> = conflicts.into_iter().filter_map(tell).collect();
    let is_in_sync = differences(&record, &theirs).is_empty();
    let lesson = seen.lesson(item, &record);
    let intake =
        MergedRow { record: &record, base: &theirs, is_in_sync, is_confirmed, news: &news, lesson };
    let version = mirror.ledger.take_in(item, intake, mirror.clock.now()).await?;
    body::note_edit(mirror, item, seen.page).await?;
    Ok(version)
}

fn reconcile(item: &TrackedRecord, theirs: &Record, unfilled: Vec<Part>) -> Merged {
    let ours = &item.record;
    let base = item.base.as_ref().map(|base| overlay(base, theirs, unfilled));
    let mut merged = match (&base, &item.attempt) {
        _ if item.is_deleted => return Merged { record: theirs.clone(), conflicts: Vec::new() },
        (Some(base), Some(attempt)) => merge(&with_saved(base, attempt, theirs), ours, theirs),
        (Some(base), None) => merge(base, ours, theirs),
        // The row was linked before base copies were kept, and the record has changed since.
        (None, _) if item.is_ahead() && item.synced_version > 0 => merge(theirs, ours, theirs),
        // The record and the row have no common base, as after a backup is restored.
        (None, _) => Merged { record: theirs.clone(), conflicts: differences(ours, theirs) },
    };
    let was_edited_here = item.version > 1 && (item.is_ahead() || item.is_parked);
    merged.conflicts.retain(|_| was_edited_here);
    merged
}
