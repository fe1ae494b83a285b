//! Tells whether the file at the store's path is still the one that was opened. SQLite would go on
//! writing to the old one, and all of that would be lost at the next start.

use std::{
    fs,
    io::ErrorKind,
    mem,
    path::Path,
    sync::{Mutex, PoisonError},
};

#[derive(Default)]
pub struct Identity(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    number: Option<u64>,
    length: u64,
    replacement: Option<Replacement>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Replacement {
    /// The path names another file, or none. The open one may still be somewhere.
    Moved,
    /// A store never shrinks, so one that has was copied over.
    Overwritten,
}

impl Identity {
    /// The first call notes the file. It is not opened, since closing it would drop SQLite's locks.
    pub fn replacement(&self, path: &Path) -> Option<Replacement> {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if seen.replacement.is_none() {
            seen.replacement = match fs::metadata(path) {
                Ok(file) if *seen.number.get_or_insert(number(&file)) != number(&file) => {
                    Some(Replacement::Moved)
                }
                Ok(file) => (file.len() < mem::replace(&mut seen.length, file.len()))
                    .then_some(Replacement::Overwritten),
                Err(error) => (error.kind() == ErrorKind::NotFound).then_some(Replacement::Moved),
            };
        }
        seen.replacement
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
