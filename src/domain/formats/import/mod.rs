//! Reads the records of a file: JSON, CSV or iCalendar. docs/import.md says what is read.

mod json;
mod summary;

use std::{borrow::Cow, vec};

use chrono::Datelike;
use chrono_tz::UTC;
use encoding_rs::Encoding;
use infer::MatcherType;
use sha2::{Digest, Sha256};

pub use self::summary::{Payment, Summary};
use super::{
    fingerprints::Fingerprints,
    ics,
    record_json::Defaults,
    sheet::{Entry, Numbered, Options, Sheet},
    text,
};
use crate::domain::{
    record::{Record, RecordError, RecordId},
    time::Moment,
};

/// Sixty bits, so that no two rows of anybody's files meet by chance.
const DERIVED_ID_LENGTH: usize = 12;

/// Why a file is not read at all.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unopened(String);

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct LineError {
    line: usize,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{0}")]
    Shape(String),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("the id {id} is used by a different record on line {first_line}")]
    IdReused { id: RecordId, first_line: u32 },
}

/// The text of a file and its encoding, unless it is of a kind that holds no text to read.
pub fn text_of<'b>(
    bytes: &'b [u8],
    stated: Option<&'static Encoding>,
) -> Result<(Cow<'b, str>, &'static Encoding), Unopened> {
    let kind = infer::get(bytes).map(|kind| (kind.extension(), kind.matcher_type()));
    let cause = match kind {
        Some(("sqlite", _)) => {
            "it is a SQLite database. A backup is restored, not imported: see docs/import.md"
        }
        Some(("pdf", _)) => "it is a PDF; download the statement as CSV instead",
        Some(("html" | "xml", _)) => "it is HTML or XML; save it as CSV",
        Some(("zip" | "gz" | "7z" | "msi", _) | (_, MatcherType::Doc)) => {
            "it is a workbook or an archive; save or unpack it as CSV"
        }
        _ => return text::decode(bytes, stated).map_err(|cause| Unopened(cause.to_string())),
    };
    Err(Unopened(cause.to_owned()))
}

/// The records of a file, in order. A row without an id gets one from its fields and from how
/// many equal rows came before it. Equal rows thus stay apart, and a second import of the file
/// yields the same ids.
pub fn records<'t>(
    text: &'t str,
    options: &Options,
    defaults: Defaults,
) -> Result<Records<'t>, Unopened> {
    let text = text.trim_start_matches('\u{feff}');
    let source = if ics::is_calendar(text) {
        let (entries, remarks) = ics::entries(text, defaults).map_err(Unopened)?;
        Source::Calendar(entries.into_iter(), remarks)
    } else if json::is_json(text) {
        Source::Json(json::entries(text).map_err(Unopened)?)
    } else {
        Source::Csv(Box::new(Sheet::open(text, options, defaults).map_err(Unopened)?))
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

enum Source<'t> {
    Json(Box<dyn Iterator<Item = Numbered> + 't>),
    Csv(Box<Sheet<'t>>),
    Calendar(vec::IntoIter<Numbered>, Vec<String>),
}

pub struct Records<'t> {
    source: Source<'t>,
    line: usize,
    defaults: Defaults,
    seen_rows: Fingerprints<()>,
    /// Counts stand apart, since few rows need one.
    repeated_rows: Fingerprints<u32>,
    /// The line on which each first stood, and the start of that row's digest.
    given_ids: Fingerprints<(u32, [u8; 8])>,
}

impl Iterator for Records<'_> {
    type Item = Result<Record, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (line, entry) = match &mut self.source {
            Source::Json(entries) => entries.next(),
            Source::Csv(sheet) => sheet.next(),
            Source::Calendar(entries, _) => entries.next(),
        }?;
        self.line = line;
        let record = entry.map_err(Fault::Shape).and_then(|entry| self.read(entry));
        Some(record.map_err(|fault| LineError { line, fault }))
    }
}

impl Records<'_> {
    /// The line of the latest record.
    pub fn line(&self) -> usize {
        self.line
    }

    /// For a table, each field with the column that it is read from.
    pub fn mapping(&self) -> Vec<(&'static str, String)> {
        if let Source::Csv(sheet) = &self.source { sheet.mapping() } else { Vec::new() }
    }

    /// The format, or the app or bank whose layout it has.
    pub fn source_name(&self) -> &'static str {
        match &self.source {
            Source::Json(_) => "JSON",
            Source::Csv(sheet) => sheet.layout().unwrap_or("CSV"),
            Source::Calendar(..) => "iCalendar",
        }
    }

    /// What was left out or assumed so far.
    pub fn remarks(&self) -> Vec<String> {
        match &self.source {
            Source::Json(_) => Vec::new(),
            Source::Csv(sheet) => sheet.remarks(),
            Source::Calendar(_, remarks) => remarks.clone(),
        }
    }

    /// How many rows so far were no records.
    pub fn left_out(&self) -> usize {
        if let Source::Csv(sheet) = &self.source { sheet.left_out } else { 0 }
    }

    fn read(&mut self, Entry { json, identity, category }: Entry) -> Result<Record, Fault> {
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
        let identity = serde_json::json!(identity.as_ref().unwrap_or(&json)).to_string();
        let digest: [u8; 32] = Sha256::digest(identity).into();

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
