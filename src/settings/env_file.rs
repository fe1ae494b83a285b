//! Changes values in `.env`, and leaves every other line as it is.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};

use super::sources::{ENV_FILE, read_if_present};

pub struct EnvFile {
    /// A comment, a blank line or an assignment, which may span lines.
    entries: Vec<String>,
}

impl EnvFile {
    pub fn read() -> anyhow::Result<Self> {
        let text = read_if_present(ENV_FILE)?.unwrap_or_default();
        let lines: Vec<&str> = text.lines().collect();
        let (mut rest, mut entries) = (lines.as_slice(), Vec::new());
        while !rest.is_empty() {
            let first = |count: usize| rest.split_at(count).0.join("\n");
            let is_whole = |count: &usize| parse(&first(*count)).iter().all(Option::is_some);
            let count = (1..=rest.len().min(200)).find(is_whole).unwrap_or(1);
            entries.push(first(count));
            rest = rest.split_at(count).1;
        }
        Ok(Self { entries })
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| assigns(entry, name))
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let whole = self.entries.join("\n");
        let last = parse(&whole).into_iter().flatten().rfind(|(it, _)| it == name);
        if last.is_some_and(|(_, old)| old.trim() == value) {
            return;
        }
        let line = format!("{name}={}", quote(value));
        if !self.has(name) {
            return self.entries.push(line);
        }
        for entry in self.entries.iter_mut().filter(|entry| assigns(entry, name)) {
            let export = if entry.trim_start().starts_with("export ") { "export " } else { "" };
            *entry = format!("{export}{line}{}", comment(entry));
        }
    }

    /// Replaces the file in one step, with one that only its owner can read.
    pub fn write(&self) -> anyhow::Result<()> {
        let path = fs::canonicalize(ENV_FILE).unwrap_or_else(|_| PathBuf::from(".").join(ENV_FILE));
        ensure!(!path.is_dir(), "{ENV_FILE} is a folder here; run mishu from another folder");
        let replace = || {
            // A temporary file is made with mode 0600.
            let mut file =
                tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
            self.entries.iter().try_for_each(|entry| writeln!(file, "{entry}"))?;
            file.as_file().sync_all()?;
            anyhow::Ok(file.persist(&path).map(drop)?)
        };
        replace().with_context(|| format!("cannot write {ENV_FILE}"))
    }
}

/// `None` for each assignment that cannot be read.
fn parse(text: &str) -> Vec<Option<(String, String)>> {
    dotenvy::from_read_iter(text.as_bytes()).map(Result::ok).collect()
}

fn assigns(entry: &str, name: &str) -> bool {
    let left = entry.split_once('=').map(|(left, _)| left.trim().trim_start_matches("export "));
    left.is_some_and(|left| left.trim() == name)
}

/// What follows the value on its line.
fn comment(entry: &str) -> &str {
    let mut cuts = entry.match_indices(" #").map(|(at, _)| entry.split_at(at));
    cuts.find(|(before, _)| parse(before) == parse(entry)).map_or("", |(_, comment)| comment)
}

fn quote(value: &str) -> String {
    if value.chars().all(|c| c.is_ascii_alphanumeric() || "_-+/=.,:@%".contains(c)) {
        value.to_owned()
    } else if !value.contains(['\'', '\\', '\n']) {
        format!("'{value}'")
    } else {
        let escaped = value.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$");
        format!("\"{}\"", escaped.replace('\n', "\\n"))
    }
}
