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
use crate::domain::{record::RecordKind, record_json::Defaults};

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
#[error(
    "no header row was found. A CSV file needs one with names such as content, date and amount \
     (see docs/import.md), and JSON Lines needs one object a line"
)]
pub struct NoHeader;

/// Yields each row that is a record, or its fault, with its line.
pub struct Sheet<'a> {
    rows: Rows<'a>,
    header: Header,
    survey: Survey,
    defaults: Defaults,
    /// The Todoist section that the rows are in.
    section: Option<String>,
    remarks: BTreeMap<&'static str, Vec<usize>>,
}

impl<'a> Sheet<'a> {
    pub fn open(text: &'a str, options: Options, defaults: Defaults) -> Result<Self, NoHeader> {
        let mut header = Header::find(text).ok_or(NoHeader)?;
        let survey = Survey::take(header.body(text), &mut header, options);
        let mut remarks = BTreeMap::new();
        if !header.title_lines.is_empty() {
            remarks.insert("left out, as above the header", header.title_lines.clone());
        }
        Ok(Self { rows: header.body(text), header, survey, defaults, section: None, remarks })
    }

    /// What was left out or assumed, among the rows read so far.
    pub fn remarks(&self) -> Vec<String> {
        let of_lines = self.remarks.iter().map(|(remark, lines)| {
            let named: Vec<_> = lines.iter().take(LINES_NAMED).map(usize::to_string).collect();
            let more = match lines.len() - named.len() {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            format!("line {}{more}: {remark}", named.join(", "))
        });
        self.survey.remarks(&self.header).into_iter().chain(of_lines).collect()
    }
}

impl Iterator for Sheet<'_> {
    type Item = (usize, Result<Entry, String>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let row = self.rows.next()?;
            let remark = match self.read(&row) {
                Err(fault) => return Some((row.line, Err(fault))),
                Ok(Outcome::Record(entry, remark)) => {
                    if let Some(remark) = remark {
                        self.remarks.entry(remark).or_default().push(row.line);
                    }
                    return Some((row.line, Ok(*entry)));
                }
                Ok(Outcome::Section(name)) => {
                    self.section = Some(name).filter(|name| !name.is_empty());
                    "a section, kept as a tag on its tasks"
                }
                Ok(Outcome::LeftOut(why)) => why,
            };
            self.remarks.entry(remark).or_default().push(row.line);
        }
    }
}
