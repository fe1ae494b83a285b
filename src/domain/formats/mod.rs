//! Records as files: JSON Lines, CSV, iCalendar and the cases of `mishu eval`.

pub mod column_words;
pub mod eval;
pub mod feed;
pub mod fingerprints;
pub mod ics;
pub mod import;
pub mod record_json;
pub mod report_json;
pub mod sheet;
pub mod text;
