//! Reads records from JSON Lines or CSV.

use chrono::Datelike;
use chrono_tz::UTC;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::domain::{
    formats::{
        fingerprints::Fingerprints,
        long_text::{Lines, LongText, Unreadable},
        record_json::Defaults,
        sheet::{Entry as Row, Options, Sheet, Unopened},
    },
    record::{Record, RecordError, RecordId},
    text::one_line,
    time::Moment,
};

/// Sixty bits, so that no two rows of anybody's files meet by chance.
const DERIVED_ID_LENGTH: usize = 12;

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("line {line}: {fault}")]
    Faulty { line: usize, fault: Fault },
    /// Nothing after it is read.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(
        "expected one JSON object a line, such as {{\"type\":\"note\",\"content\":\"…\"}} ({0})"
    )]
    NotAnObject(String),
    #[error("{0}")]
    Shape(String),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("the id {id} is used by a different record on line {first_line}")]
    IdReused { id: RecordId, first_line: u32 },
}

/// The records of a file, in order. A row without an id gets one from its fields and from how
/// many equal rows came before it. Equal rows thus stay apart, and a second import of the file
/// yields the same ids.
pub fn records(text: &LongText, options: Options, defaults: Defaults) -> Result<Records, Unopened> {
    let opening = text.opening(char::is_whitespace, 1).map_err(Unreadable::from)?;
    let source = match opening.as_str() {
        "" | "{" => Source::Json(text.lines().map_err(Unreadable::from)?),
        _ => Source::Csv(Box::new(Sheet::open(text, options, defaults)?)),
    };
    Ok(Records {
        source,
        line: 0,
        defaults,
        seen_rows: Fingerprints::default(),
        repeated_rows: Fingerprints::default(),
        given_ids: Fingerprints::default(),
    })
}

enum Source {
    Json(Lines),
    Csv(Box<Sheet>),
    Broken,
}

pub struct Records {
    source: Source,
    line: usize,
    defaults: Defaults,
    seen_rows: Fingerprints<()>,
    /// Counts stand apart, since few rows need one.
    repeated_rows: Fingerprints<u32>,
    /// The line on which each first stood, and the start of that row's digest.
    given_ids: Fingerprints<(u32, [u8; 8])>,
}

impl Iterator for Records {
    type Item = Result<Record, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match &mut self.source {
            Source::Json(lines) => {
                lines.next_line().transpose()?.map(|(line, text)| (line, json_row(&text)))
            }
            Source::Csv(sheet) => {
                sheet.next_entry().transpose()?.map(|(line, row)| (line, row.map_err(Fault::Shape)))
            }
            Source::Broken => return None,
        };
        Some(match next {
            Ok((line, row)) => {
                self.line = line;
                row.and_then(|row| self.read(row))
                    .map_err(|fault| LineError::Faulty { line, fault })
            }
            Err(unreadable) => {
                self.source = Source::Broken;
                Err(unreadable.into())
            }
        })
    }
}

fn json_row(row: &str) -> Result<Row, Fault> {
    let object = serde_json::from_str(row).map_err(|error| Fault::NotAnObject(describe(&error)))?;
    let json = serde_json::from_value(Value::Object(object))
        .map_err(|error| Fault::Shape(describe(&error)))?;
    Ok(Row { json, fixed_times: None, category: None })
}

impl Records {
    /// The line of the latest record.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What was left out or assumed so far.
    pub fn remarks(&self) -> Vec<String> {
        match &self.source {
            Source::Json(_) | Source::Broken => Vec::new(),
            Source::Csv(sheet) => sheet.remarks(),
        }
    }

    fn read(&mut self, Row { mut json, fixed_times, category }: Row) -> Result<Record, Fault> {
        let mut record = json.to_record(self.defaults)?;
        record.category = record.category.or(category);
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
        let digest: [u8; 32] = Sha256::digest(serde_json::json!(json).to_string()).into();

        if json.given_id().is_none() {
            let earlier = u64::from(self.count_row(digest));
            let seed =
                Sha256::new().chain_update(digest).chain_update(earlier.to_be_bytes()).finalize();
            record.id = RecordId::from_entropy(seed.split_at(DERIVED_ID_LENGTH).0);
            return Ok(record);
        }
        let line = u32::try_from(self.line).unwrap_or(u32::MAX);
        let fields = digest.first_chunk().copied().unwrap_or_default();
        match self.given_ids.get_or_add(record.id.as_str(), (line, fields)) {
            Some(&mut (first_line, first)) if first != fields => {
                Err(Fault::IdReused { id: record.id, first_line })
            }
            _ => Ok(record),
        }
    }

    /// Returns how many equal rows came before.
    fn count_row(&mut self, digest: [u8; 32]) -> u32 {
        if self.seen_rows.get_or_add(digest, ()).is_none() {
            return 0;
        }
        self.repeated_rows.get_or_add(digest, 1).map_or(1, |earlier| {
            *earlier += 1;
            *earlier
        })
    }
}

/// Without serde's "at line 1", since each row is parsed on its own.
fn describe(error: &serde_json::Error) -> String {
    one_line(&error.to_string().replace(" at line 1 column", " at column"), 200)
}
