//! Binds the store to a table in Notion, and creates the database at most once.

use serde_json::json;

use super::{
    discovery::Discovery,
    error::NotionError,
    mirror::{Errand, Mirror, Scope, next_look},
    table::{Layout, Table},
};
use crate::{
    domain::{notebook::NotebookId, zones},
    ports::{StoreError, memory::MemoryPort},
};

impl Mirror {
    pub async fn connect(&self, errand: &mut Errand) -> Result<(), NotionError> {
        let first = self.ledger.first_record().await?;
        let words = first.as_ref().map_or("", |record| record.content.as_str());
        let discovery =
            Discovery { client: &self.client, language: self.locale(words).await?.language };

        let looked_at = self.clock.now();
        if let Some(table) = discovery.find(self.target).await? {
            tracing::info!(data_source = table.data_source, "found the Notion database");
            return Ok(self.bind(&table).await?);
        }
        if errand.scope == Scope::Load || (first.is_none() && !self.knows_language().await?) {
            errand.page_is_bare = true;
            if errand.scope != Scope::Load {
                tracing::info!("the Notion database will be created with the first record");
            }
            return Ok(());
        }
        let earlier_attempt = self.ledger.creating_since().await?;
        errand.next_connect = earlier_attempt.and_then(|sent_at| next_look(sent_at, looked_at));
        if errand.next_connect.is_some() {
            return Ok(());
        }

        self.ledger.set_creating_since(Some(self.clock.now())).await?;
        let outcome = discovery.create(self.target).await;
        let may_exist = outcome.as_ref().err().is_none_or(NotionError::may_have_saved);
        self.ledger.set_creating_since(may_exist.then(|| self.clock.now())).await?;
        if let Some(table) = discovery.find(outcome?).await? {
            tracing::info!(data_source = table.data_source, "created the Notion database");
            self.bind(&table).await?;
            self.ledger.set_load_from(None).await?;
        }
        Ok(())
    }

    /// `None` until the present settings have been bound.
    pub async fn layout(&self) -> Result<Option<Layout>, StoreError> {
        let binding = self.ledger.binding(&self.target.to_string()).await?;
        Ok(binding.and_then(|binding| serde_json::from_str(&binding.layout).ok()))
    }

    /// The table as it is now, if that differs from what was known.
    pub async fn refresh(&self, table: &Table) -> Result<Option<Table>, NotionError> {
        let discovery = Discovery { client: &self.client, language: table.language() };
        let fresh = discovery.refresh(table).await?;
        if fresh == *table {
            return Ok(None);
        }
        self.bind(&fresh).await?;
        Ok(Some(fresh))
    }

    async fn bind(&self, table: &Table) -> Result<(), StoreError> {
        let layout = json!(table).to_string();
        self.ledger.bind(&self.target.to_string(), &table.data_source, &layout).await
    }

    /// A container's zone is merely UTC, and says nothing of its owner's language.
    async fn knows_language(&self) -> Result<bool, StoreError> {
        let chosen = self.local.preferences(&NotebookId::owner()).await?;
        Ok(chosen.language.or(self.locale.configured.language).is_some()
            || self.locale.knows_zone(chosen)
            || zones::language_of(self.locale.system_zone).is_some())
    }
}
