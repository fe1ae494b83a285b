//! Text that is too long to hold, and is read from its start once for each pass.

use std::io::{self, BufRead, Read};

/// Room for the longest record, with every character escaped.
pub const MAX_ROW_BYTES: usize = 1 << 20;
const BYTE_ORDER_MARK: char = '\u{feff}';

pub type Reader = Box<dyn BufRead>;

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error(
        "line {0}: the row is longer than {limit} MiB; look for a quote that is never closed or \
         for missing line breaks",
        limit = MAX_ROW_BYTES >> 20
    )]
    LongRow(usize),
    #[error("the file could not be read to its end: {0}")]
    Source(#[from] io::Error),
}

pub struct LongText {
    open: Box<dyn Fn() -> Reader>,
    /// Of the byte order marks that it starts with.
    mark_bytes: u64,
    /// A lone carriage return ends a line only in a file that has no other line ending.
    pub ending: u8,
    pub line_count: usize,
}

impl LongText {
    /// `open` must give the same UTF-8 each time.
    pub fn new(open: impl Fn() -> Reader + 'static) -> io::Result<Self> {
        let (mut reader, mut feeds, mut returns) = (open(), 0, 0);
        while let chunk @ [_, ..] = reader.fill_buf()? {
            feeds += count(chunk, b'\n');
            if feeds == 0 {
                returns += count(chunk, b'\r');
            }
            let length = chunk.len();
            reader.consume(length);
        }
        let (mut reader, mut mark_bytes) = (open(), 0);
        while next_character(&mut reader)? == Some(BYTE_ORDER_MARK) {
            mark_bytes += BYTE_ORDER_MARK.len_utf8() as u64;
        }
        let (ending, line_count) = if feeds > 0 { (b'\n', feeds) } else { (b'\r', returns) };
        Ok(Self { open: Box::new(open), mark_bytes, ending, line_count })
    }

    pub fn reader(&self) -> io::Result<Reader> {
        let mut reader = (self.open)();
        io::copy(&mut reader.by_ref().take(self.mark_bytes), &mut io::sink())?;
        Ok(reader)
    }

    /// The first few characters after those that are to be skipped.
    pub fn opening(&self, is_skipped: impl Fn(char) -> bool, length: usize) -> io::Result<String> {
        let mut reader = self.reader()?;
        std::iter::from_fn(|| next_character(&mut reader).transpose())
            .skip_while(|read| read.as_ref().is_ok_and(|character| is_skipped(*character)))
            .take(length)
            .collect()
    }

    pub fn lines(&self) -> io::Result<Lines> {
        Ok(Lines { reader: self.reader()?, ending: self.ending, line: 0 })
    }
}

/// Each line that is not blank, trimmed, with its number.
pub struct Lines {
    reader: Reader,
    ending: u8,
    line: usize,
}

impl Lines {
    pub fn next_line(&mut self) -> Result<Option<(usize, String)>, Unreadable> {
        loop {
            let mut bytes = Vec::new();
            let mut capped = self.reader.by_ref().take(MAX_ROW_BYTES as u64 + 1);
            if capped.read_until(self.ending, &mut bytes)? == 0 {
                return Ok(None);
            }
            self.line += 1;
            if bytes.len() > MAX_ROW_BYTES {
                return Err(Unreadable::LongRow(self.line));
            }
            let text = str::from_utf8(&bytes).map_err(io::Error::other)?;
            let text = text.trim_start_matches(BYTE_ORDER_MARK).trim();
            if !text.is_empty() {
                return Ok(Some((self.line, text.to_owned())));
            }
        }
    }
}

pub fn count(bytes: &[u8], wanted: u8) -> usize {
    bytes.iter().filter(|byte| **byte == wanted).count()
}

fn next_character(reader: &mut Reader) -> io::Result<Option<char>> {
    let mut bytes = Vec::new();
    for byte in reader.bytes().take(char::MAX.len_utf8()) {
        bytes.push(byte?);
        if let Ok(text) = str::from_utf8(&bytes) {
            return Ok(text.chars().next());
        }
    }
    Ok(None)
}
