//! Reads a text file as editors save it.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, bail};
use encoding_rs::{Encoding, UTF_8};

/// UTF-8, or UTF-16 with a byte order mark. Nothing is guessed or replaced.
pub fn read(path: &Path, max_bytes: u64) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.len() as u64 > max_bytes {
        bail!("{} is larger than the limit of {} MiB", path.display(), max_bytes >> 20);
    }
    let (encoding, mark_length) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    bytes.drain(..mark_length);
    let text = if encoding == UTF_8 {
        String::from_utf8(bytes).map_err(|error| {
            let valid = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
            valid.filter(|byte| **byte == b'\n').count() + 1
        })
    } else {
        encoding
            .decode_without_bom_handling_and_without_replacement(&bytes)
            .map(Into::into)
            .ok_or(1)
    };
    // UTF-16 without a mark can pass for UTF-8 that is full of NULs.
    match text.and_then(|text: String| if text.contains('\0') { Err(1) } else { Ok(text) }) {
        Ok(text) => Ok(text),
        Err(line) => {
            bail!("{}, line {line}: the text is not UTF-8; save the file as UTF-8", path.display())
        }
    }
}
