//! Reads a file whole, up to a size.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, ensure};

use crate::domain::formats::text;

pub fn read(path: &Path, max_bytes: u64) -> anyhow::Result<String> {
    let bytes = read_bytes(path, max_bytes)?;
    let (text, _) = text::decode(&bytes, None).with_context(|| path.display().to_string())?;
    Ok(text.into_owned())
}

pub fn read_bytes(path: &Path, max_bytes: u64) -> anyhow::Result<Vec<u8>> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let read = File::open(path).and_then(|file| {
        bytes.reserve_exact(file.metadata()?.len().min(max_bytes) as usize + 1);
        file.take(max_bytes + 1).read_to_end(&mut bytes)
    });
    let length = read.with_context(|| format!("cannot read {name}"))? as u64;
    ensure!(length <= max_bytes, "{name} is larger than the limit of {} MiB", max_bytes >> 20);
    Ok(bytes)
}
