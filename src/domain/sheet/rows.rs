//! Splits text into rows that know their line.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::write::unguarded;

pub struct Row {
    pub line: usize,
    pub cells: StringRecord,
    /// The parser runs an unclosed quote on through later rows without complaint.
    pub has_open_quote: bool,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        unguarded(self.cells.get(column).unwrap_or_default().trim())
    }

    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = (0..self.cells.len()).map(|column| (column, self.cell(column)));
        cells.filter(|(_, cell)| !cell.is_empty())
    }
}

/// Leaves out empty rows.
pub struct Rows<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    delimiter: u8,
    ending: char,
    offset: usize,
    line: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let ending = if text.contains('\n') { '\n' } else { '\r' };
        Self {
            text,
            reader: builder.from_reader(text.as_bytes()),
            delimiter,
            ending,
            offset: 0,
            line: 1,
        }
    }

    /// Whether every cell that opens with a quote also ends with one.
    fn are_quotes_closed(&self, raw: &str) -> bool {
        let (mut bytes, mut at_start) = (raw.bytes().peekable(), true);
        while let Some(byte) = bytes.next() {
            if at_start && byte == b'"' {
                loop {
                    if !bytes.any(|byte| byte == b'"') {
                        return false;
                    }
                    if bytes.next_if_eq(&b'"').is_none() {
                        break;
                    }
                }
                if bytes
                    .peek()
                    .is_some_and(|next| *next != self.delimiter && !next.is_ascii_whitespace())
                {
                    return false;
                }
            }
            at_start = byte == self.delimiter;
        }
        true
    }
}

impl Iterator for Rows<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        loop {
            let mut cells = StringRecord::new();
            // Valid text in memory, in rows of any length, cannot fail to be read.
            self.reader.read_record(&mut cells).ok().filter(|is_read| *is_read)?;
            let end = usize::try_from(self.reader.position().byte()).ok()?;
            let raw = self.text.get(self.offset..end).unwrap_or_default();
            let own = raw.trim_start_matches(['\r', '\n']);
            self.line += raw.matches(self.ending).count();
            self.offset = end;
            let line = self.line - own.matches(self.ending).count();
            let row = Row { line, cells, has_open_quote: !self.are_quotes_closed(own) };
            if row.filled().next().is_some() {
                return Some(row);
            }
        }
    }
}
