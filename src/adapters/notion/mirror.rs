//! Derives the next piece of work from the store, and does it.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    client::Client, error::NotionError, load::Scan, load_progress::LoadProgress, table::Table,
};
use crate::{
    adapters::sql::{NotionLedger, SqlMemory, TrackedRecord},
    domain::notebook::{Locale, LocaleDefaults, NotebookId},
    ports::{StoreError, clock::ClockPort, memory::MemoryPort},
};

/// Seconds after a create of unknown outcome at which it is looked for. Notion's queries lag its
/// writes, so only the last look can show that nothing was saved.
const LOOKS: [i64; 3] = [2, 10, 30];

pub struct Mirror {
    pub client: Client,
    pub target: super::Targets,
    pub local: Arc<SqlMemory>,
    pub ledger: NotionLedger,
    pub locale: LocaleDefaults,
    pub clock: Arc<dyn ClockPort>,
    pub progress: LoadProgress,
}

/// How much a caller wants done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Load,
    Upload,
    Everything,
}

/// What one caller remembers between jobs. Losing it costs requests, and nothing else.
pub struct Errand {
    pub scope: Scope,
    /// The page was seen to hold no database, and it was not the time to create one.
    pub page_is_bare: bool,
    pub next_connect: Option<DateTime<Utc>>,
    pub scan: Scan,
    pub jobs_done: u64,
}

pub enum Next {
    Now(Job),
    At(DateTime<Utc>),
    Nothing,
}

pub enum Job {
    Connect,
    Load { table: Table, from: String },
    Upload { table: Table, item: Box<TrackedRecord> },
}

impl Errand {
    pub fn new(scope: Scope) -> Self {
        Self { scope, page_is_bare: false, next_connect: None, scan: Scan::default(), jobs_done: 0 }
    }
}

impl Mirror {
    /// A load comes before any upload, since it may find the rows that would be doubled.
    pub async fn next(&self, errand: &Errand) -> Result<Next, StoreError> {
        let now = self.clock.now();
        let binding = self.ledger.binding(&self.target.to_string()).await?;
        let bound = binding.and_then(|binding| {
            Some((serde_json::from_str(&binding.layout).ok()?, binding.load_from))
        });
        let Some((table, load_from)) = bound else {
            let is_pointless = match errand.scope {
                Scope::Load => errand.page_is_bare,
                Scope::Upload => self.ledger.first_record().await?.is_none(),
                Scope::Everything => {
                    errand.page_is_bare && self.ledger.first_record().await?.is_none()
                }
            };
            return Ok(match errand.next_connect {
                _ if is_pointless => Next::Nothing,
                Some(later) if later > now => Next::At(later),
                _ => Next::Now(Job::Connect),
            });
        };
        if let Some(from) = load_from {
            let is_pointless =
                errand.scope == Scope::Upload && self.ledger.next_upload(now).await?.is_none();
            return Ok(if is_pointless {
                Next::Nothing
            } else {
                Next::Now(Job::Load { table, from })
            });
        }
        if errand.scope == Scope::Load {
            return Ok(Next::Nothing);
        }
        Ok(match self.ledger.next_upload(now).await? {
            Some(item) => Next::Now(Job::Upload { table, item: Box::new(item) }),
            None => self.ledger.next_retry().await?.map_or(Next::Nothing, Next::At),
        })
    }

    /// The caller must hold the lease.
    pub async fn perform(&self, job: Job, errand: &mut Errand) -> Result<(), NotionError> {
        match job {
            Job::Connect => self.connect(errand).await,
            Job::Load { table, from } => self.load_page(&table, from, &mut errand.scan).await,
            Job::Upload { table, item } => self.upload(table, &item).await,
        }
    }

    /// The owner's locale, where `text` decides the language if nothing else does.
    pub async fn locale(&self, text: &str) -> Result<Locale, StoreError> {
        let chosen = self.local.preferences(&NotebookId::owner()).await?;
        Ok(self.locale.resolve(chosen, text, None))
    }
}

/// When to look again for what was sent at `sent_at` and not seen at `looked_at`. `None` means
/// that it can be taken for lost.
pub fn next_look(sent_at: DateTime<Utc>, looked_at: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let mut looks = LOOKS.into_iter().map(|seconds| sent_at + TimeDelta::seconds(seconds));
    looks.find(|look| *look > looked_at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_create_is_taken_for_lost_only_after_the_last_look() {
        let at = |seconds| DateTime::from_timestamp(seconds, 0).unwrap();
        assert_eq!(next_look(at(0), at(0)), Some(at(2)));
        assert_eq!(next_look(at(0), at(29)), Some(at(30)));
        assert_eq!(next_look(at(0), at(30)), None);
    }
}
