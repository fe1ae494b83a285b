//! Records in CSV, as spreadsheets and other apps save it. docs/import.md lists what is read.

mod amounts;
mod dates;
mod header;
mod row;
mod row_money;
mod row_times;
mod rows;
mod survey;
pub mod write;

use std::collections::BTreeMap;

pub use self::{amounts::DecimalMark, dates::DateOrder, row::Entry, survey::Negative};
use self::{header::Header, row::Outcome, rows::Rows, survey::Survey};
use crate::domain::{
    formats::{
        long_text::{LongText, Unreadable},
        record_json::Defaults,
    },
    record::RecordKind,
};

const LINES_NAMED: usize = 10;

/// What the user says where a file cannot.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub kind: Option<RecordKind>,
    pub date_order: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    pub negative: Option<Negative>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unopened {
    #[error(
        "no header row was found. A CSV file needs one with names such as content, date and \
         amount (see docs/import.md), and JSON Lines needs one object a line"
    )]
    NoHeader,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

/// A row's line, and its record or its fault.
pub type Numbered = (usize, Result<Entry, String>);

pub struct Sheet {
    rows: Rows,
    header: Header,
    survey: Survey,
    defaults: Defaults,
    /// The Todoist section that the rows are in.
    section: Option<String>,
    remarks: BTreeMap<&'static str, Remarked>,
}

/// The lines that one remark is about.
#[derive(Default)]
struct Remarked {
    named: Vec<usize>,
    more: usize,
}

impl Sheet {
    pub fn open(text: &LongText, options: Options, defaults: Defaults) -> Result<Self, Unopened> {
        let mut header = Header::find(text)?.ok_or(Unopened::NoHeader)?;
        let survey = Survey::take(header.body(text)?, &mut header, options)?;
        let (rows, title_lines) = (header.body(text)?, header.title_lines.clone());
        let mut sheet =
            Self { rows, header, survey, defaults, section: None, remarks: BTreeMap::new() };
        for line in title_lines {
            sheet.remark("left out, as above the header", line);
        }
        Ok(sheet)
    }

    /// What was left out or assumed, among the rows read so far.
    pub fn remarks(&self) -> Vec<String> {
        let of_lines = self.remarks.iter().map(|(remark, lines)| {
            let named: Vec<_> = lines.named.iter().map(usize::to_string).collect();
            let more = match lines.more {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            format!("line {}{more}: {remark}", named.join(", "))
        });
        self.survey.remarks(&self.header).into_iter().chain(of_lines).collect()
    }

    /// The next row that is a record, or is faulty.
    pub fn next_entry(&mut self) -> Result<Option<Numbered>, Unreadable> {
        while let Some(row) = self.rows.next_row()? {
            let remark = match self.read(&row) {
                Err(fault) => return Ok(Some((row.line, Err(fault)))),
                Ok(Outcome::Record(entry, remark)) => {
                    if let Some(remark) = remark {
                        self.remark(remark, row.line);
                    }
                    return Ok(Some((row.line, Ok(*entry))));
                }
                Ok(Outcome::Section(name)) => {
                    self.section = Some(name).filter(|name| !name.is_empty());
                    "a section, kept as a tag on its tasks"
                }
                Ok(Outcome::LeftOut(why)) => why,
            };
            self.remark(remark, row.line);
        }
        Ok(None)
    }

    fn remark(&mut self, remark: &'static str, line: usize) {
        let lines = self.remarks.entry(remark).or_default();
        match lines.named.len() < LINES_NAMED {
            true => lines.named.push(line),
            false => lines.more += 1,
        }
    }
}
