//! Finds the delimiter and the header row, or where the rows begin in a file without one.

use std::{cmp::Reverse, sync::LazyLock};

use regex::Regex;

use super::{
    header::Header,
    layouts::LAYOUTS,
    options::Options,
    profile::is_date,
    rows::{LongRow, Row, Rows},
};
use crate::domain::text::fold;

const ROWS_SEARCHED: usize = 30;
/// As in Excel. Every name is tried against every word, so a wider row is not searched.
const MAX_COLUMNS: usize = 16_384;
const NO_HEADER: &str = "no header row was found. A CSV file needs one with names such as content, \
    date and amount, or else --column content=1 and the like (see docs/import.md)";

static YEAR_AND_MONTH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[^0-9/-])(20[0-9]{2}|1[0-9]{2}) ?[-/.年] ?([0-9]{1,2})(?:[^0-9]|$)")
        .expect("the pattern is fixed")
});

/// The first rows of a file, as one delimiter cuts them.
struct Opening {
    delimiter: u8,
    rows: Vec<Row>,
    /// The wrong delimiter can open a quote that the right one does not.
    long_row: Option<LongRow>,
}

/// The header that its names alone would give, if any, and the one to go by.
pub fn headers(text: &str, options: &Options) -> Result<(Option<Header>, Header), String> {
    let stated = text.trim_start_matches('"').strip_prefix("sep=").and_then(|it| it.bytes().next());
    let delimiters = stated.filter(u8::is_ascii).map_or(b",\t;|".to_vec(), |only| vec![only]);
    let first_line = usize::from(stated.is_some());
    let openings = Vec::from_iter(delimiters.iter().map(|it| Opening::read(text, *it, first_line)));

    let by_names = openings.iter().flat_map(Opening::named_rows).min_by_key(rank);
    let by_values =
        || openings.iter().filter_map(Opening::by_values).max_by_key(|it| it.names.len());
    let usual = || match &by_names {
        // One known word in a title line does not make it the header of wider rows.
        Some(weak) if weak.known() < 2 => {
            by_values().filter(|it| it.names.len() > weak.names.len()).or(by_names.clone())
        }
        Some(header) => Some(header.clone()),
        None => by_values(),
    };
    let numbered = || {
        let opening = openings.iter().max_by_key(|it| (it.width(), it.delimiter == b','))?;
        let header = Header::absent(opening.rows.first()?, opening.width(), opening.delimiter);
        (!options.columns.is_empty()).then_some(header)
    };
    let header = (openings.iter().find_map(|it| it.with_chosen_names(options)))
        .or_else(|| openings.iter().find_map(Opening::of_layout))
        .or_else(usual)
        .or_else(numbered);
    let long_row = openings.iter().find_map(|it| it.long_row);
    let header = header.ok_or_else(|| long_row.map_or(NO_HEADER.to_owned(), String::from))?;

    let finish = |mut header: Header| {
        let opening = openings.iter().filter(|it| it.delimiter == header.delimiter);
        let has_names = header.names.iter().any(|name| !name.is_empty());
        let above = opening
            .flat_map(|it| &it.rows)
            .filter(|it| it.line < header.line + usize::from(!has_names));
        let above = Vec::from_iter(above);
        header.title_lines = above.iter().map(|row| row.line).collect();
        header.month =
            above.iter().flat_map(|row| row.filled()).flat_map(|(_, it)| months(it)).max();
        header.fill_gaps();
        header
    };
    Ok((by_names.map(finish), finish(header)))
}

/// The lowest wins. A title may be one column's name, and so may a cell below the header.
fn rank(header: &Header) -> impl Ord + use<> {
    let is_wide = header.names.iter().filter(|name| !name.is_empty()).count() > 1;
    (Reverse(header.known().min(2)), !is_wide, header.line, Reverse(header.known()))
}

/// 2026/11, 2026年11月 and, in Taiwan's era, 115/11.
fn months(title: &str) -> Vec<(i32, u32)> {
    let month = |found: regex::Captures| {
        let (year, month): (i32, u32) =
            (found.get(1)?.as_str().parse().ok()?, found.get(2)?.as_str().parse().ok()?);
        (1..=12).contains(&month).then_some((if year < 1911 { year + 1911 } else { year }, month))
    };
    YEAR_AND_MONTH.captures_iter(&fold(title)).filter_map(month).collect()
}

impl Opening {
    fn read(text: &str, delimiter: u8, after_line: usize) -> Self {
        let mut opening = Self { delimiter, rows: Vec::new(), long_row: None };
        for row in Rows::new(text, delimiter).after(after_line).take(ROWS_SEARCHED) {
            match row {
                Ok(row) if row.cells.len() > MAX_COLUMNS => break,
                Ok(row) => opening.rows.push(row),
                Err(long) => opening.long_row = Some(long),
            }
        }
        opening
    }

    fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    fn named_rows(&self) -> impl Iterator<Item = Header> {
        let headers = self.rows.iter().map(|row| (row, Header::new(row, self.delimiter)));
        let is_header = |(row, header): &(&Row, Header)| {
            header.known() > 1 || (header.known() == 1 && !has_date(row))
        };
        headers.filter(is_header).map(|(_, header)| header)
    }

    fn with_chosen_names(&self, options: &Options) -> Option<Header> {
        let names = Vec::from_iter(options.columns.iter().filter(|it| !it.is_number()));
        let has_all =
            |row: &&Row| names.iter().all(|it| row.cells.iter().any(|name| it.is_named(name)));
        let row =
            self.rows.iter().find(has_all).filter(|_| !names.is_empty() && self.width() > 1)?;
        let layout = LAYOUTS.iter().find(|layout| layout.is_headed_by(row));
        Some(Header { layout, ..Header::new(row, self.delimiter) })
    }

    fn of_layout(&self) -> Option<Header> {
        let named = self.rows.iter().find_map(|row| {
            let layout = LAYOUTS.iter().find(|layout| layout.is_headed_by(row))?;
            Some(Header { layout: Some(layout), ..Header::new(row, self.delimiter) })
        });
        named.or_else(|| {
            let [first, second, ..] = self.rows.as_slice() else { return None };
            let layout = LAYOUTS.iter().find(|layout| layout.opens_with(first, second))?;
            Some(Header {
                layout: Some(layout),
                ..Header::absent(second, self.width(), self.delimiter)
            })
        })
    }

    /// The rows begin with the first of full width that has a date. One just above it is a header
    /// if it is as wide and has no figures.
    fn by_values(&self) -> Option<Header> {
        let is_values =
            |row: &Row| has_date(row) && row.cells.len() > 1 && row.cells.len() + 1 >= self.width();
        let (above, [first, ..]) = self.rows.split_at(self.rows.iter().position(is_values)?) else {
            return None;
        };
        let is_names = |row: &&Row| {
            row.filled().count() >= first.filled().count()
                && !row.filled().any(|(_, cell)| cell.starts_with(|c: char| c.is_ascii_digit()))
        };
        Some(match above.iter().rev().take(2).find(is_names) {
            Some(names) => Header::new(names, self.delimiter),
            None => Header::absent(first, self.width(), self.delimiter),
        })
    }
}

fn has_date(row: &Row) -> bool {
    row.filled().any(|(_, cell)| is_date(cell))
}
