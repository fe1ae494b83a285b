//! Reads a text file as editors save it.

mod decoded;
mod guess;
mod unchanging;

use std::{
    fs::File,
    io::{self, BufRead, Cursor, Read},
    path::Path,
};

use anyhow::{Context, bail};
use encoding_rs::{Encoding, UTF_8};

use self::{
    decoded::{Decoded, Raw},
    unchanging::Unchanging,
};
use crate::domain::text::language::Language;

/// Text that has been found sound, and can be read again and again without being held in memory.
pub struct TextFile {
    raw: Raw,
    encoding: &'static Encoding,
    /// The encoding, if nothing stated it.
    pub guessed: Option<&'static Encoding>,
}

/// UTF-8, or UTF-16 with a byte order mark. Nothing is guessed or replaced.
pub fn read(path: &Path, max_bytes: u64) -> anyhow::Result<String> {
    TextFile::checked(path, in_memory(path, max_bytes)?, UTF_8, None)?.whole()
}

/// For small files, in any encoding that [`TextFile::open`] reads. No copy touches the disk.
pub fn read_any(path: &Path, max_bytes: u64) -> anyhow::Result<String> {
    TextFile::in_any_encoding(path, in_memory(path, max_bytes)?, None, Language::English)?.whole()
}

impl TextFile {
    /// Also reads the older encodings that Excel and Notepad save in. `language` breaks a tie
    /// between them.
    pub fn open(
        path: &Path,
        max_bytes: u64,
        stated: Option<&'static Encoding>,
        language: Language,
    ) -> anyhow::Result<Self> {
        let (file, length) = rewindable(path, max_bytes).with_context(|| cannot_read(path))?;
        ensure_within(path, length, max_bytes)?;
        Self::in_any_encoding(path, Raw::new(file, length), stated, language)
    }

    /// The text from its start, as UTF-8.
    pub fn reader(&self) -> impl BufRead + use<> {
        Decoded::new(self.raw.clone(), self.encoding)
    }

    fn in_any_encoding(
        path: &Path,
        raw: Raw,
        stated: Option<&'static Encoding>,
        language: Language,
    ) -> anyhow::Result<Self> {
        let start = raw.part(0, 4).with_context(|| cannot_read(path))?;
        if start == b"PK\x03\x04" || start == b"\xd0\xcf\x11\xe0" {
            bail!("{} is a workbook or an archive; save or unpack it as CSV", path.display());
        }
        let guessed = match stated.is_some() || Encoding::for_bom(&start).is_some() {
            true => None,
            false => guess::older_encoding(&raw, language).with_context(|| cannot_read(path))?,
        };
        Self::checked(path, raw, stated.or(guessed).unwrap_or(UTF_8), guessed)
    }

    fn checked(
        path: &Path,
        raw: Raw,
        unmarked: &'static Encoding,
        guessed: Option<&'static Encoding>,
    ) -> anyhow::Result<Self> {
        let file = Self { raw, encoding: unmarked, guessed };
        match io::copy(&mut file.reader(), &mut io::sink()) {
            Ok(_) => Ok(file),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                bail!("{}, {error}", path.display())
            }
            Err(error) => Err(error).with_context(|| cannot_read(path)),
        }
    }

    fn whole(&self) -> anyhow::Result<String> {
        Ok(io::read_to_string(self.reader())?)
    }
}

/// A pipe can be read only once, so it is copied to a temporary file that has no name.
fn rewindable(path: &Path, max_bytes: u64) -> io::Result<(Unchanging, u64)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() && metadata.len() > 0 {
        return Ok((Unchanging::new(file, &metadata), metadata.len()));
    }
    let mut copy = tempfile::tempfile().map_err(|error| {
        io::Error::other(format!("no temporary copy can be made; set TMPDIR ({error})"))
    })?;
    let length = io::copy(&mut file.take(max_bytes + 1), &mut copy)?;
    let metadata = copy.metadata()?;
    Ok((Unchanging::new(copy, &metadata), length))
}

fn in_memory(path: &Path, max_bytes: u64) -> anyhow::Result<Raw> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .with_context(|| cannot_read(path))?;
    let length = bytes.len() as u64;
    ensure_within(path, length, max_bytes)?;
    Ok(Raw::new(Cursor::new(bytes), length))
}

fn ensure_within(path: &Path, length: u64, max_bytes: u64) -> anyhow::Result<()> {
    if length > max_bytes {
        bail!("{} is larger than the limit of {} MiB", path.display(), max_bytes >> 20);
    }
    Ok(())
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
