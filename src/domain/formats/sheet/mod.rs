//! Records in CSV, as spreadsheets, banks and other apps save it.
//!
//! The `header` is found and its columns are told by their `names`. A known one of the `layouts`,
//! the user's `options` and each column's `profile` complete the `mapping`, which `checks` may then
//! refuse. A `survey` settles what only a whole column can, and each `row` becomes a record.

mod amounts;
mod balance;
mod checks;
mod dates;
mod header;
mod layouts;
mod left_out;
mod locate;
mod mapping;
mod names;
mod options;
mod profile;
mod row;
mod row_money;
mod row_times;
mod rows;
mod survey;
pub mod write;

use std::collections::BTreeMap;

pub use self::{
    amounts::DecimalMark,
    dates::DateOrder,
    options::{Choice, Negative, Options},
    row::Entry,
    rows::{LONG_ROW, MAX_ROW_BYTES},
};
use self::{
    header::Header,
    row::Outcome,
    rows::{Row, Rows},
    survey::Survey,
};
use crate::domain::formats::record_json::Defaults;

const LINES_NAMED: usize = 10;

/// A row's line, and its record or its fault.
pub type Numbered = (usize, Result<Entry, String>);

pub struct Sheet<'t> {
    rows: Rows<'t>,
    table: Table,
    /// The same by its columns' names alone. That is how release 0.1.0 read it, and where both
    /// agree a row keeps the id that it got then.
    by_names: Option<Table>,
    remarks: BTreeMap<&'static str, Remarked>,
    pub left_out: usize,
}

/// All that is needed to read a row.
struct Table {
    header: Header,
    survey: Survey,
    defaults: Defaults,
    /// The heading that the rows are under.
    section: Option<String>,
}

/// The lines that one remark is about.
#[derive(Default)]
struct Remarked {
    named: Vec<usize>,
    more: usize,
}

impl<'t> Sheet<'t> {
    pub fn open(text: &'t str, options: &Options, defaults: Defaults) -> Result<Self, String> {
        let (by_names, header) = locate::headers(text, options)?;
        let header = mapping::complete(text, header, options)?;
        let table = |mut header: Header| {
            let survey = Survey::take(header.body(text), &mut header, options)?;
            Ok::<_, String>(Table { header, survey, defaults, section: None })
        };
        let is_comparable = |it: &Header| header.goes_by_values && it.starts_as(&header);
        let by_names = by_names.filter(is_comparable).map(table).transpose()?;
        let mut table = table(header)?;
        balance::check(text, &mut table, options)?;

        let (rows, title_lines) = (table.header.body(text), table.header.title_lines.clone());
        let mut sheet = Self { rows, table, by_names, remarks: BTreeMap::new(), left_out: 0 };
        for line in title_lines {
            sheet.remark("left out, as above the header", line);
        }
        Ok(sheet)
    }

    pub fn mapping(&self) -> Vec<(&'static str, String)> {
        self.table.header.mapping()
    }

    pub fn layout(&self) -> Option<&'static str> {
        self.table.header.layout.map(|layout| layout.name)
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
        self.table.survey.remarks(&self.table.header).into_iter().chain(of_lines).collect()
    }

    fn with_former_identity(&self, entry: Entry, row: &Row) -> Entry {
        let former = match self.by_names.as_ref().map(|table| table.read(row)) {
            Some(Ok(Outcome::Record(former, _))) => *former,
            _ => return entry,
        };
        let (old, new) = (&former.json, &entry.json);
        // A whole day was read as its midnight.
        let is_same_day =
            old.due.as_ref().zip(new.due.as_ref()).is_some_and(|(old, new)| old.starts_with(new));
        if (&old.kind, &old.amount) == (&new.kind, &new.amount)
            && (old.due == new.due || is_same_day)
        {
            Entry { identity: former.identity.or(Some(former.json)), ..entry }
        } else {
            entry
        }
    }

    fn remark(&mut self, remark: &'static str, line: usize) {
        let lines = self.remarks.entry(remark).or_default();
        match lines.named.len() < LINES_NAMED {
            true => lines.named.push(line),
            false => lines.more += 1,
        }
    }
}

/// The rows that are records, or are faulty.
impl Iterator for Sheet<'_> {
    type Item = Numbered;

    fn next(&mut self) -> Option<Numbered> {
        loop {
            let row = match self.rows.next()? {
                Ok(row) => row,
                Err(long) => return Some((long.line, Err(LONG_ROW.to_owned()))),
            };
            let remark = match self.table.read(&row) {
                Err(fault) => return Some((row.line, Err(fault))),
                Ok(Outcome::Record(entry, remark)) => {
                    if let Some(remark) = remark {
                        self.remark(remark, row.line);
                    }
                    return Some((row.line, Ok(self.with_former_identity(*entry, &row))));
                }
                Ok(Outcome::Section(name, remark)) => {
                    self.table.section = Some(name).filter(|name| !name.is_empty());
                    remark
                }
                Ok(Outcome::LeftOut(why)) => why,
            };
            self.left_out += 1;
            self.remark(remark, row.line);
        }
    }
}
