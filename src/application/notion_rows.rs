//! What an answer says about records' rows in Notion. All of it is read from the local store.

use super::{phrases::phrase, receipts::CONTENT_UNITS, turn::Turn};
use crate::{
    domain::{
        outgoing::{Button, ButtonAction},
        query::RecordQuery,
        record::{Record, RecordId},
        search,
        wording::say,
    },
    ports::StoreError,
};

const MAX_DELETED: usize = 3;

/// The records that the query names, by id or by words, and whose rows were deleted in Notion.
pub async fn deleted(turn: &Turn, query: &RecordQuery) -> Result<Vec<Record>, StoreError> {
    if query.ids.is_empty() && query.wordings().next().is_none() {
        return Ok(Vec::new());
    }
    let mut records = turn.memory.deleted_in_notion(&turn.notebook).await?;
    if query.ids.is_empty() {
        records = search::whole_matches(records, query);
    } else {
        records.retain(|record| query.ids.contains(&record.id));
    }
    records.truncate(MAX_DELETED);
    Ok(records)
}

/// Says so, a line for each, if the query names any such record.
pub async fn say_deleted(turn: &Turn, query: &RecordQuery) -> Result<Option<String>, StoreError> {
    let line = |record: &Record| {
        let record = turn.calendar.describe(record, CONTENT_UNITS);
        say!(turn.calendar.locale.language, "mirror.deleted_there", record = record)
    };
    let lines: Vec<String> = deleted(turn, query).await?.iter().map(line).collect();
    Ok((!lines.is_empty()).then(|| lines.join("\n")))
}

pub fn by_ids(ids: &[RecordId]) -> RecordQuery {
    RecordQuery { ids: ids.to_vec(), ..RecordQuery::default() }
}

/// `position` tells the buttons of a list apart.
pub fn link(turn: &Turn, url: String, position: Option<usize>) -> Button {
    let label = match position {
        Some(position) => format!("Notion {position}"),
        None => say!(turn.calendar.locale.language, "mirror.open"),
    };
    Button { label, action: ButtonAction::Open(url) }
}

/// Tells a model why there is no record with the id that it has `given`.
pub async fn why_missing(turn: &Turn, id: &[RecordId], given: &str) -> Result<String, StoreError> {
    let is_unknown = deleted(turn, &by_ids(id)).await?.is_empty();
    Ok(phrase(if is_unknown { "no_such_record" } else { "id_deleted_in_notion" }, &[("id", given)]))
}
