//! Settings that may be faulty or unfinished. Each part can be read while another is broken.

use std::time::Duration;

use super::{Settings, engines, sources, values::Values};
use crate::{
    adapters::{
        line::LineSettings, llm::EngineSettings, notion::NotionSettings, sql::DatabaseLocation,
    },
    domain::notebook::LocaleDefaults,
};

/// Anything shorter would blank out ordinary words, and so give itself away.
const SHORTEST_SECRET: usize = 8;
const ANSWER: &str = "your answer";

#[derive(Clone)]
pub struct Draft(Values);

impl Draft {
    /// What could be read, and why the rest could not.
    pub fn read() -> (Self, Vec<anyhow::Error>) {
        let (values, faults) = sources::read_all();
        (Self(values), faults)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.text(name)
    }

    pub fn set(&mut self, name: &'static str, text: &str) {
        if self.get(name).unwrap_or_default() != text {
            self.0.set(name, text, ANSWER);
        }
    }

    /// Every name that is set, even to nothing, in alphabetical order.
    pub fn entries(&self) -> Vec<(&str, &str)> {
        let mut entries: Vec<_> = self.0.entries().map(|entry| (entry.name, entry.text)).collect();
        entries.sort_unstable();
        entries
    }

    pub fn is_from_toml(&self, name: &str) -> bool {
        self.is_from(name, sources::TOML_FILE)
    }

    /// Whether it was given to [`Self::set`] rather than read.
    pub fn is_answer(&self, name: &str) -> bool {
        self.is_from(name, ANSWER)
    }

    fn is_from(&self, name: &str, source: &str) -> bool {
        self.0.entry(name).is_some_and(|entry| entry.origin.starts_with(source))
    }

    pub fn is_secret(name: &str) -> bool {
        ["_KEY", "_SECRET", "_TOKEN"].iter().any(|end| name.ends_with(end))
    }

    /// Blanks every secret, and every password inside an address.
    pub fn redact(&self, text: &str) -> String {
        let secrets = self.0.entries().filter_map(|entry| match Self::is_secret(entry.name) {
            true => Some(entry.text.to_owned()),
            false => url::Url::parse(entry.text).ok()?.password().map(str::to_owned),
        });
        let secrets = secrets.filter(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.fold(text.to_owned(), |text, secret| text.replace(&secret, "[secret]"))
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        Settings::from_values(self.0.clone())
    }

    pub fn database(&self) -> anyhow::Result<DatabaseLocation> {
        super::database(&self.0)
    }

    pub fn locale(&self) -> anyhow::Result<LocaleDefaults> {
        super::locale(&self.0)
    }

    pub fn line(&self) -> anyhow::Result<Option<LineSettings>> {
        super::line(&self.0)
    }

    pub fn notion(&self) -> anyhow::Result<Option<NotionSettings>> {
        super::notion(&self.0)
    }

    /// With the time that a turn may take.
    pub fn engines(&self) -> anyhow::Result<(Vec<EngineSettings>, Duration)> {
        let engines = engines::read(&self.0)?;
        let deadline = engines::budget(&self.0, &engines)?.deadline;
        Ok((engines, deadline))
    }

    /// Where LINE should send its webhooks, if our address is known.
    pub fn webhook_address(&self) -> anyhow::Result<Option<String>> {
        let base = self.0.base_url("MISHU_PUBLIC_URL", "")?;
        Ok((!base.is_empty()).then(|| format!("{base}/webhook/line")))
    }
}
