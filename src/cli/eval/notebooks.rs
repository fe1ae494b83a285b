//! The files of records that cases start from.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::MAX_FILE_BYTES;
use crate::{
    adapters::text_file,
    domain::{
        formats::{eval::Case, import, sheet::Options},
        record::Record,
    },
};

pub struct Notebooks {
    folder: PathBuf,
}

impl Notebooks {
    /// Reads each notebook that the cases name, so that a faulty one is found before a model call
    /// has been paid for.
    pub fn beside(cases_file: &Path, cases: &[Case]) -> anyhow::Result<Self> {
        let notebooks = Self { folder: cases_file.with_file_name("notebooks") };
        let mut checked = HashSet::new();
        for case in cases.iter().filter(|case| checked.insert(case.notebook.clone())) {
            notebooks.records(case)?;
        }
        Ok(notebooks)
    }

    /// The case's notebook as `mishu import` would read it, at the case's time and in its zone.
    pub fn records(&self, case: &Case) -> anyhow::Result<Vec<Record>> {
        let Some(name) = &case.notebook else { return Ok(Vec::new()) };
        let path = self.folder.join(name);
        let text = text_file::read(&path, MAX_FILE_BYTES)?;
        let read = || -> anyhow::Result<Vec<Record>> {
            let records = import::records(&text, &Options::default(), case.defaults())?;
            Ok(records.collect::<Result<_, _>>()?)
        };
        read().with_context(|| path.display().to_string())
    }
}
