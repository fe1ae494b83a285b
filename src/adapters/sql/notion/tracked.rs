//! A record together with what is known of its row in Notion.

use chrono::{DateTime, Utc};
use chrono_tz::UTC;

use crate::{
    adapters::sql::{
        connection::{Columns, driver::Row, to_json},
        records::{self, UNUSED_DEFAULTS},
    },
    domain::{formats::record_json::RecordJson, record::Record},
    ports::StoreError,
};

/// A record, with the sync state of its Notion row.
#[derive(Debug, PartialEq, Eq)]
pub struct TrackedRecord {
    pub record: Record,
    /// The record's place in the order of uploads.
    pub seq: i64,
    pub version: i64,
    /// The last version that needs no upload, or 0.
    pub synced_version: i64,
    pub is_deleted: bool,
    pub is_deleted_there: bool,
    pub page_id: Option<String>,
    /// Whether the row went to the trash with its record, and has not been seen out of it since.
    pub may_be_trashed: bool,
    /// When a request to create the row was sent, while its outcome is unknown.
    pub sent_at: Option<DateTime<Utc>>,
    /// When we concluded that a request to create the row had not been saved.
    pub lost_at: Option<DateTime<Utc>>,
    pub postponed: u32,
    pub is_parked: bool,
    /// The base of the three-way merge: the row as it was last read, or as it was sent to be
    /// created.
    pub base: Option<Record>,
    /// The fields whose columns have been replaced since `base` was taken.
    pub replaced: Vec<String>,
    /// The record as it was sent in an update whose outcome is unknown.
    pub attempt: Option<Record>,
    /// When the row was last written, or read by its id.
    pub confirmed_at: DateTime<Utc>,
    /// When Notion says that the row was last edited, and by whom: see [`super::RowEdit::stamp`].
    pub stamp: String,
}

impl TrackedRecord {
    pub fn is_ahead(&self) -> bool {
        self.version > self.synced_version
    }

    /// Whether the record was deleted in the chat, and its row has yet to be trashed.
    pub fn owes_trashing(&self) -> bool {
        self.is_deleted && (self.is_ahead() || self.is_parked)
    }
}

/// The record as JSON, for the `base` and `attempt` columns.
pub fn copy_of(record: &Record) -> Result<String, StoreError> {
    to_json(&RecordJson::new(record, UTC))
}

/// Reads what [`copy_of`] wrote. A copy that is not a valid record counts as absent.
pub fn copy_from(row: &Row, column: &str) -> Result<Option<Record>, StoreError> {
    let json = row.optional(column, |text| serde_json::from_str::<RecordJson>(text))?;
    Ok(json.and_then(|json| json.to_record(UNUSED_DEFAULTS).ok()))
}

pub fn from_row(row: &Row) -> Result<TrackedRecord, StoreError> {
    let instant = |column: &str| {
        let millis = row.get::<Option<i64>>(column);
        millis.map(|millis| millis.and_then(DateTime::from_timestamp_millis))
    };
    Ok(TrackedRecord {
        record: records::from_row(row)?,
        seq: row.number("seq")?,
        version: row.number("version")?,
        synced_version: row.number("notion_version")?,
        is_deleted: row.flag("deleted")?,
        is_deleted_there: row.number::<i64>("deleted")? == 2,
        page_id: row.get("page_id")?,
        may_be_trashed: row.flag("trashed")?,
        sent_at: instant("sent_at")?,
        lost_at: instant("lost_at")?,
        postponed: row.number("postponed")?,
        is_parked: row.flag("parked")?,
        base: copy_from(row, "base")?,
        replaced: row.text("replaced")?.split_whitespace().map(str::to_owned).collect(),
        attempt: copy_from(row, "attempt")?,
        confirmed_at: row.instant("confirmed_at")?,
        stamp: row.text("stamp")?,
    })
}
