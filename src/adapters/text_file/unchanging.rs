//! A file that is read in several passes, which must all see the same text.

use std::{
    fs::{File, Metadata},
    io::{self, Read, Seek, SeekFrom},
    time::SystemTime,
};

/// Every read fails once the file has been written to.
pub struct Unchanging {
    file: File,
    stamp: Stamp,
}

type Stamp = (u64, Option<SystemTime>);

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}

impl Unchanging {
    pub fn new(file: File, when_opened: &Metadata) -> Self {
        Self { file, stamp: stamp(when_opened) }
    }
}

impl Read for Unchanging {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        if stamp(&self.file.metadata()?) != self.stamp {
            return Err(io::Error::other(
                "the file was changed while it was being read; try again",
            ));
        }
        Ok(length)
    }
}

impl Seek for Unchanging {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

#[cfg(test)]
mod tests {
    use crate::{adapters::text_file::TextFile, domain::text::language::Language};

    #[test]
    fn a_file_that_is_saved_again_between_passes_is_not_read() {
        let saved = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&saved, "lunch,12").unwrap();
        let file = TextFile::open(saved.path(), 100, None, Language::English).unwrap();

        std::fs::write(&saved, "lunch,3400").unwrap();

        let error = std::io::read_to_string(file.reader()).unwrap_err();
        assert!(error.to_string().contains("was changed"), "{error}");
    }
}
