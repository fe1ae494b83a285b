//! Tells which encoding a file without a byte order mark is in.

use std::io;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::decoded::{CHUNK_BYTES, Raw};
use crate::domain::text::language::Language;

/// Enough to tell encodings apart.
const SAMPLE_BYTES: usize = 256 * 1024;
/// A file with this many sound bytes beyond ASCII is UTF-8, and damaged if it breaks later.
const PROOF_OF_UTF_8: usize = 12;

/// `None` for UTF-8. JSON is never guessed at, since it must be Unicode.
pub fn older_encoding(raw: &Raw, language: Language) -> io::Result<Option<&'static Encoding>> {
    if matches!(find(raw, 0, |byte| !byte.is_ascii_whitespace())?, Some((_, b'{'))) {
        return Ok(None);
    }
    let Some((first, _)) = find(raw, 0, |byte| !byte.is_ascii())? else { return Ok(None) };
    if begins_as_utf_8(raw, first)? {
        return Ok(None);
    }
    let start = first.saturating_sub(2);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&raw.part(start, SAMPLE_BYTES)?, raw.length - start <= SAMPLE_BYTES as u64);
    let country: Option<&[u8]> = match language {
        Language::Chinese => Some(b"tw"),
        Language::Japanese => Some(b"jp"),
        Language::English => None,
    };
    let general = detector.guess(None, Utf8Detection::Deny);
    Ok(Some(match general.is_single_byte() {
        true => detector.guess(country, Utf8Detection::Deny),
        false => general,
    }))
}

fn begins_as_utf_8(raw: &Raw, mut offset: u64) -> io::Result<bool> {
    let mut sound = 0;
    while sound < PROOF_OF_UTF_8
        && let Some((at, _)) = find(raw, offset, |byte| !byte.is_ascii())?
    {
        let bytes = raw.part(at, char::MAX.len_utf8())?;
        let character = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let Some(length) = character.map(char::len_utf8) else { return Ok(false) };
        (sound, offset) = (sound + length, at + length as u64);
    }
    Ok(true)
}

/// The first byte from `offset` on that fits, and where it is.
fn find(raw: &Raw, offset: u64, fits: impl Fn(u8) -> bool) -> io::Result<Option<(u64, u8)>> {
    for start in (offset..raw.length).step_by(CHUNK_BYTES) {
        let found = (start..).zip(raw.part(start, CHUNK_BYTES)?).find(|(_, byte)| fits(*byte));
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}
