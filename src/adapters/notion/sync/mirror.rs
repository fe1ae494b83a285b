//! What every job works with. None of it is a job's own state.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};

use super::{load_progress::LoadProgress, pace::Pace};
use crate::{
    adapters::{
        notion::{api::Client, schema::Targets},
        sql::{NotionLedger, SqlMemory},
    },
    domain::notebook::{Locale, LocaleDefaults, NotebookId},
    ports::{StoreError, clock::ClockPort, memory::MemoryPort},
};

pub struct Mirror {
    pub client: Client,
    pub target: Targets,
    pub local: Arc<SqlMemory>,
    pub ledger: NotionLedger,
    pub locale: LocaleDefaults,
    pub clock: Arc<dyn ClockPort>,
    pub progress: LoadProgress,
    pub pace: Pace,
    /// The store may be an old backup, so nothing is sent without a pull since this time.
    pub started_at: DateTime<Utc>,
}

impl Mirror {
    pub fn time_until(&self, due: DateTime<Utc>) -> Duration {
        (due - self.clock.now()).to_std().unwrap_or_default()
    }

    /// The owner's locale, where `text` decides the language if nothing else does.
    pub async fn locale(&self, text: &str) -> Result<Locale, StoreError> {
        let chosen = self.local.preferences(&NotebookId::owner()).await?;
        Ok(self.locale.resolve(chosen, text, None))
    }
}
