//! Splits text into rows that know their line.

use std::io::{self, Read};

use csv::{ReaderBuilder, StringRecord};

use super::write::unguarded;

/// Room for the longest record, with every character escaped.
pub const MAX_ROW_BYTES: usize = 1 << 20;
pub const LONG_ROW: &str = "the row is longer than 1 MiB; look for a quote that is never closed or for missing line breaks";

/// Nothing after it is read.
#[derive(Debug, Clone, Copy)]
pub struct LongRow {
    pub line: usize,
}

impl From<LongRow> for String {
    fn from(LongRow { line }: LongRow) -> Self {
        format!("line {line}: {LONG_ROW}")
    }
}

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
pub struct Rows<'t> {
    reader: csv::Reader<Tap<'t>>,
    delimiter: u8,
    /// The rows up to this line are passed over.
    last_skipped: usize,
    has_ended: bool,
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, LongRow>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_ended {
            let mut cells = StringRecord::new();
            self.has_ended = !self.reader.read_record(&mut cells).unwrap_or(false);
            let end = self.reader.position().byte();
            let tap = self.reader.get_mut();
            tap.pass_blank_lines();
            let (line, raw) = (tap.line, tap.pass(end.saturating_sub(tap.offset)));
            if raw.len() > MAX_ROW_BYTES {
                self.has_ended = true;
                return Some(Err(LongRow { line }));
            }
            let row = Row { line, cells, has_open_quote: !self.are_quotes_closed(&raw) };
            if line > self.last_skipped && row.filled().next().is_some() {
                return Some(Ok(row));
            }
        }
        None
    }
}

impl<'t> Rows<'t> {
    pub fn new(text: &'t str, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        // A lone carriage return ends a line only in a file that has no other line ending.
        let ending = if text.contains('\n') { b'\n' } else { b'\r' };
        let tap = Tap { text: text.as_bytes(), ending, held: Vec::new(), offset: 0, line: 1 };
        Self { reader: builder.from_reader(tap), delimiter, last_skipped: 0, has_ended: false }
    }

    pub fn after(self, line: usize) -> Self {
        Self { last_skipped: line, ..self }
    }

    /// Whether every cell that opens with a quote also ends with one.
    fn are_quotes_closed(&self, raw: &[u8]) -> bool {
        let (mut bytes, mut at_start) = (raw.iter().copied().peekable(), true);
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

/// Holds what the parser has been given since the last row, which it does not keep itself.
struct Tap<'t> {
    text: &'t [u8],
    ending: u8,
    held: Vec<u8>,
    /// Where `held` begins.
    offset: u64,
    line: usize,
}

impl Tap<'_> {
    fn pass(&mut self, length: u64) -> Vec<u8> {
        let length = usize::try_from(length).unwrap_or(usize::MAX).min(self.held.len());
        let passed: Vec<u8> = self.held.drain(..length).collect();
        self.offset += length as u64;
        self.line += passed.iter().filter(|byte| **byte == self.ending).count();
        passed
    }

    fn pass_blank_lines(&mut self) {
        let blank = self.held.iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        self.pass(blank as u64);
    }
}

impl Read for Tap<'_> {
    /// The parser asks for more only when it has used all it has, so `held` is part of one row.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.pass_blank_lines();
        if self.held.len() > MAX_ROW_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let length = self.text.read(buffer)?;
        self.held.extend_from_slice(buffer.get(..length).unwrap_or_default());
        Ok(length)
    }
}
