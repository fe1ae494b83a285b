//! Reads records from JSON Lines or CSV.

use std::collections::{HashMap, hash_map::Entry};

use chrono::Datelike;
use chrono_tz::UTC;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::domain::{
    record::{Record, RecordError, RecordId},
    record_json::Defaults,
    sheet::{Entry as Row, NoHeader, Options, Sheet},
    text::one_line,
    time::Moment,
};

/// Sixty bits, so that no two rows of anybody's files meet by chance.
const DERIVED_ID_LENGTH: usize = 12;

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct LineError {
    line: usize,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(
        "expected one JSON object a line, such as {{\"type\":\"note\",\"content\":\"…\"}} ({0})"
    )]
    NotAnObject(String),
    #[error("{0}")]
    Shape(String),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("the id {id} is used by a different record on line {first_line}")]
    IdReused { id: RecordId, first_line: usize },
}

/// The records of a file, in order. A row without an id gets one from its fields and from how
/// many equal rows came before it. Equal rows thus stay apart, and a second import of the file
/// yields the same ids.
pub fn records(text: &str, options: Options, defaults: Defaults) -> Result<Records<'_>, NoHeader> {
    let text = text.trim_start_matches('\u{feff}');
    let source = if text.trim_start().chars().next().is_none_or(|first| first == '{') {
        // A lone carriage return ends a line only in a file that has no other line ending.
        Source::Json(text.split(if text.contains('\n') { '\n' } else { '\r' }))
    } else {
        Source::Csv(Box::new(Sheet::open(text, options, defaults)?))
    };
    Ok(Records { source, line: 0, defaults, equal_rows: HashMap::new(), given_ids: HashMap::new() })
}

type RowDigest = [u8; 32];

enum Source<'a> {
    Json(std::str::Split<'a, char>),
    Csv(Box<Sheet<'a>>),
}

pub struct Records<'a> {
    source: Source<'a>,
    line: usize,
    defaults: Defaults,
    equal_rows: HashMap<RowDigest, u64>,
    given_ids: HashMap<RecordId, (usize, RowDigest)>,
}

impl Iterator for Records<'_> {
    type Item = Result<Record, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = match &mut self.source {
            Source::Json(lines) => {
                let lines = lines.inspect(|_| self.line += 1);
                let mut rows = lines.map(|row| row.trim_start_matches('\u{feff}').trim());
                json_row(rows.find(|row| !row.is_empty())?)
            }
            Source::Csv(sheet) => {
                let (line, row) = sheet.next()?;
                self.line = line;
                row.map_err(Fault::Shape)
            }
        };
        let line = self.line;
        Some(row.and_then(|row| self.read(row, line)).map_err(|fault| LineError { line, fault }))
    }
}

fn json_row(row: &str) -> Result<Row, Fault> {
    let object = serde_json::from_str(row).map_err(|error| Fault::NotAnObject(describe(&error)))?;
    let json = serde_json::from_value(Value::Object(object))
        .map_err(|error| Fault::Shape(describe(&error)))?;
    Ok(Row { json, fixed_times: None })
}

impl Records<'_> {
    /// The line of the latest record.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What was left out or assumed so far.
    pub fn remarks(&self) -> Vec<String> {
        match &self.source {
            Source::Json(_) => Vec::new(),
            Source::Csv(sheet) => sheet.remarks(),
        }
    }

    fn read(&mut self, Row { mut json, fixed_times }: Row, line: usize) -> Result<Record, Fault> {
        let mut record = json.to_record(self.defaults)?;
        // A time in the first or last year may fall outside the range in the zones it is kept in.
        let instants =
            [Some(record.captured_at), record.snoozed_until].map(|at| at.map(Moment::Instant));
        for moment in [record.due, record.end].into_iter().chain(instants).flatten() {
            if !(1901..2100).contains(&moment.day(UTC).year()) {
                for zone in [UTC, self.defaults.zone] {
                    Moment::parse(&moment.to_iso(zone), zone).map_err(RecordError::from)?;
                }
            }
        }
        if fixed_times.is_some() {
            (json.due, json.end, json.repeat) = (fixed_times, None, None);
            (json.captured_at, json.snoozed_until) = (None, None);
        }
        let digest: RowDigest = Sha256::digest(serde_json::json!(json).to_string()).into();

        if json.given_id().is_none() {
            let earlier = self.equal_rows.entry(digest).or_default();
            let seed =
                Sha256::new().chain_update(digest).chain_update(earlier.to_be_bytes()).finalize();
            record.id = RecordId::from_entropy(seed.split_at(DERIVED_ID_LENGTH).0);
            *earlier += 1;
            return Ok(record);
        }
        match self.given_ids.entry(record.id.clone()) {
            Entry::Occupied(first) if first.get().1 != digest => {
                Err(Fault::IdReused { id: record.id, first_line: first.get().0 })
            }
            entry => {
                entry.or_insert((line, digest));
                Ok(record)
            }
        }
    }
}

/// Without serde's "at line 1", since each row is parsed on its own.
fn describe(error: &serde_json::Error) -> String {
    one_line(&error.to_string().replace(" at line 1 column", " at column"), 200)
}
