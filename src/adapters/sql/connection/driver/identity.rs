//! Tells whether the file at the store's path is still the one that was opened. SQLite would go on
//! writing to the old one, and all of that would be lost at the next start.

use std::{
    fs,
    path::Path,
    sync::{Mutex, PoisonError},
};

#[derive(Default)]
pub struct Identity(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    number: Option<u64>,
    length: u64,
    is_replaced: bool,
}

impl Identity {
    /// The first call notes the file. A store never shrinks, so one that has was copied over. The
    /// file is not opened, since closing it would drop SQLite's locks.
    pub fn is_replaced(&self, path: &Path) -> bool {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = fs::metadata(path).map(|file| (number(&file), file.len()));
        match now {
            Ok((number, length))
                if *seen.number.get_or_insert(number) == number && length >= seen.length =>
            {
                seen.length = length;
            }
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => {}
            _ => seen.is_replaced = true,
        }
        seen.is_replaced
    }
}

#[cfg(unix)]
fn number(file: &fs::Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(file)
}

/// Windows lets nobody replace a file that is open.
#[cfg(not(unix))]
fn number(_: &fs::Metadata) -> u64 {
    0
}
