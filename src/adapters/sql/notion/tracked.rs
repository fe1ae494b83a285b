//! A record together with what is known of its row in Notion.

use chrono::{DateTime, Utc};
use chrono_tz::UTC;

use crate::{
    adapters::sql::{
        connection::{Columns, driver::Row, to_json},
        records::{self, UNUSED_DEFAULTS},
    },
    domain::{record::Record, record_json::RecordJson},
    ports::StoreError,
};

/// A record, and where it stands with its row.
#[derive(Debug, PartialEq, Eq)]
pub struct TrackedRecord {
    pub record: Record,
    /// Its place in the order of uploads.
    pub seq: i64,
    pub version: i64,
    /// The last version that needs no upload, or 0.
    pub synced_version: i64,
    pub is_deleted: bool,
    pub is_deleted_there: bool,
    pub page_id: Option<String>,
    /// Whether the row went to the trash with its record, and has not been seen out of it since.
    pub may_be_trashed: bool,
    /// The time of a create whose outcome is unknown.
    pub sent_at: Option<DateTime<Utc>>,
    /// When a create was taken for lost.
    pub lost_at: Option<DateTime<Utc>>,
    pub postponed: u32,
    pub is_parked: bool,
    /// The row as it was last read, or as its create was sent.
    pub base: Option<Record>,
    /// The fields whose columns have been replaced since then.
    pub replaced: Vec<String>,
    /// What an update of unknown outcome held.
    pub attempt: Option<Record>,
    /// When the row was last written, or read by its id.
    pub confirmed_at: DateTime<Utc>,
    /// That of the row's last edit.
    pub stamp: String,
}

impl TrackedRecord {
    pub fn is_ahead(&self) -> bool {
        self.version > self.synced_version
    }

    /// Whether it was deleted in the chat, and its row has yet to follow.
    pub fn owes_trashing(&self) -> bool {
        self.is_deleted && (self.is_ahead() || self.is_parked)
    }
}

/// A record in the form of a base copy.
pub fn copy_of(record: &Record) -> Result<String, StoreError> {
    to_json(&RecordJson::new(record, UTC))
}

/// A copy that cannot be read is as good as none.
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
