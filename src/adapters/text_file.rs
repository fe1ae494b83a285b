//! Reads a text file as editors save it.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::domain::language::Language;

/// Enough to tell encodings apart.
const SAMPLE_BYTES: usize = 256 * 1024;

/// UTF-8, or UTF-16 with a byte order mark. Nothing is guessed or replaced.
pub fn read(path: &Path, max_bytes: u64) -> anyhow::Result<String> {
    decode(path, bytes_of(path, max_bytes)?, UTF_8)
}

/// Also reads the older encodings that Excel and Notepad save in. Returns the encoding if it was
/// guessed, in which `language` breaks a tie. JSON is never guessed at, since it must be Unicode.
pub fn read_any(
    path: &Path,
    max_bytes: u64,
    stated: Option<&'static Encoding>,
    language: Language,
) -> anyhow::Result<(String, Option<&'static Encoding>)> {
    let bytes = bytes_of(path, max_bytes)?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        bail!("{} is a workbook or an archive; save or unpack it as CSV", path.display());
    }
    let start = bytes.trim_ascii_start();
    let is_known =
        stated.is_some() || Encoding::for_bom(&bytes).is_some() || start.starts_with(b"{");
    // A file that is UTF-8 for a good while before it breaks is damaged, not in another encoding.
    let is_legacy = str::from_utf8(&bytes).is_err_and(|error| {
        bytes.iter().take(error.valid_up_to()).filter(|byte| !byte.is_ascii()).count() < 12
    });
    let guessed = (!is_known && is_legacy).then(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let rest = bytes.split_at(Encoding::ascii_valid_up_to(&bytes).saturating_sub(2)).1;
        detector.feed(rest.get(..SAMPLE_BYTES).unwrap_or(rest), rest.len() <= SAMPLE_BYTES);
        let country: Option<&[u8]> = match language {
            Language::Chinese => Some(b"tw"),
            Language::Japanese => Some(b"jp"),
            Language::English => None,
        };
        Some(detector.guess(None, Utf8Detection::Deny))
            .filter(|general| !general.is_single_byte())
            .unwrap_or_else(|| detector.guess(country, Utf8Detection::Deny))
    });
    Ok((decode(path, bytes, stated.or(guessed).unwrap_or(UTF_8))?, guessed))
}

fn bytes_of(path: &Path, max_bytes: u64) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.len() as u64 > max_bytes {
        bail!("{} is larger than the limit of {} MiB", path.display(), max_bytes >> 20);
    }
    Ok(bytes)
}

fn decode(path: &Path, mut bytes: Vec<u8>, unmarked: &'static Encoding) -> anyhow::Result<String> {
    let (encoding, mark_length) = Encoding::for_bom(&bytes).unwrap_or((unmarked, 0));
    bytes.drain(..mark_length);
    let text = if encoding == UTF_8 {
        String::from_utf8(bytes).map_err(|error| {
            let valid = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
            valid.filter(|byte| **byte == b'\n').count() + 1
        })
    } else {
        let (text, has_faults) = encoding.decode_without_bom_handling(&bytes);
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        if has_faults { Err(sound.matches('\n').count() + 1) } else { Ok(text.into_owned()) }
    };
    // UTF-16 without a mark can pass for UTF-8 that is full of NULs.
    let without_nul = |text: String| match text.split_once('\0') {
        Some((before, _)) => Err(before.matches('\n').count() + 1),
        None => Ok(text),
    };
    match text.and_then(without_nul) {
        Ok(text) => Ok(text),
        Err(line) => bail!(
            "{}, line {line}: the text is not {}; save the file as UTF-8",
            path.display(),
            encoding.name()
        ),
    }
}
