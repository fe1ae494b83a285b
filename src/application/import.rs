//! Reads records from JSON Lines.

use std::collections::{HashMap, hash_map::Entry};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::domain::{
    record::{Record, RecordError, RecordId},
    record_json::{Defaults, RecordJson},
    text::one_line,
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
pub fn records(text: &str, defaults: Defaults) -> impl Iterator<Item = Result<Record, LineError>> {
    let mut reader = Reader { defaults, equal_rows: HashMap::new(), given_ids: HashMap::new() };
    // A lone carriage return ends a line only in a file that has no other line ending.
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let rows = (1..).zip(text.split(ending).map(|row| row.trim_start_matches('\u{feff}').trim()));
    rows.filter(|(_, row)| !row.is_empty())
        .map(move |(line, row)| reader.read(row, line).map_err(|fault| LineError { line, fault }))
}

type RowDigest = [u8; 32];

struct Reader {
    defaults: Defaults,
    equal_rows: HashMap<RowDigest, u64>,
    given_ids: HashMap<RecordId, (usize, RowDigest)>,
}

impl Reader {
    fn read(&mut self, row: &str, line: usize) -> Result<Record, Fault> {
        let object =
            serde_json::from_str(row).map_err(|error| Fault::NotAnObject(describe(&error)))?;
        let json: RecordJson = serde_json::from_value(Value::Object(object))
            .map_err(|error| Fault::Shape(describe(&error)))?;
        let mut record = json.to_record(self.defaults)?;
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
