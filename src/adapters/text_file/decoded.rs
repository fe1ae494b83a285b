//! A file's bytes, and their text, a chunk at a time.

use std::{
    io::{self, BufRead, Read, Seek, SeekFrom},
    sync::{Arc, Mutex, PoisonError},
};

use encoding_rs::{Decoder, DecoderResult, Encoding};

pub const CHUNK_BYTES: usize = 64 * 1024;

trait Rewindable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Rewindable for T {}

/// One open file, up to the length that it had when it was opened.
#[derive(Clone)]
pub struct Raw {
    file: Arc<Mutex<dyn Rewindable>>,
    pub length: u64,
}

impl Raw {
    pub fn new(file: impl Read + Seek + Send + 'static, length: u64) -> Self {
        Self { file: Arc::new(Mutex::new(file)), length }
    }

    /// Short only at the end.
    pub fn part(&self, offset: u64, most: usize) -> io::Result<Vec<u8>> {
        let left = usize::try_from(self.length.saturating_sub(offset)).unwrap_or(usize::MAX);
        let mut bytes = vec![0; most.min(left)];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// Gives UTF-8, or fails with `InvalidData` and the line at which the text is not sound.
pub struct Decoded {
    raw: Raw,
    offset: u64,
    decoder: Decoder,
    text: String,
    consumed: usize,
    line: usize,
}

impl Decoded {
    /// A byte order mark overrides `unmarked`, and is left out.
    pub fn new(raw: Raw, unmarked: &'static Encoding) -> Self {
        let decoder = unmarked.new_decoder();
        Self { raw, offset: 0, decoder, text: String::new(), consumed: 0, line: 1 }
    }

    fn decode_chunk(&mut self) -> io::Result<()> {
        let bytes = self.raw.part(self.offset, CHUNK_BYTES)?;
        self.offset += bytes.len() as u64;
        self.consumed = 0;
        self.text.clear();
        let room = self.decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        self.text.reserve(room.unwrap_or_default());
        let is_last = self.offset == self.raw.length;
        let (result, _) =
            self.decoder.decode_to_string_without_replacement(&bytes, &mut self.text, is_last);
        // UTF-16 without a mark can pass for UTF-8 that is full of NULs.
        let before_nul = self.text.split_once('\0').map(|(before, _)| before);
        self.line += before_nul.unwrap_or(&self.text).matches('\n').count();
        if result == DecoderResult::InputEmpty && before_nul.is_none() {
            return Ok(());
        }
        // A decoder that has had its last chunk must not be used again.
        self.offset = self.raw.length;
        self.text.clear();
        let (line, name) = (self.line, self.decoder.encoding().name());
        let fault = format!("line {line}: the text is not {name}; save the file as UTF-8");
        Err(io::Error::new(io::ErrorKind::InvalidData, fault))
    }
}

impl BufRead for Decoded {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed >= self.text.len() && self.offset < self.raw.length {
            self.decode_chunk()?;
        }
        Ok(self.text.as_bytes().get(self.consumed..).unwrap_or_default())
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for Decoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
