//! Binds the store to its tables in Notion, and creates each database at most once.

use chrono::{DateTime, Utc};
use serde_json::json;

use super::{
    discovery::Discovery,
    mirror::{Mirror, Scope, next_look},
};
use crate::{
    adapters::notion::{
        api::{Link, NotionError},
        schema::{Layout, Table, Target},
    },
    domain::{notebook::NotebookId, time::zones},
    ports::{StoreError, memory::MemoryPort},
};

#[derive(Default)]
pub struct Connecting {
    /// The linked page holds no database, and it is too early to create one.
    pub page_is_bare: bool,
    pub next_try: Option<DateTime<Utc>>,
}

impl Mirror {
    pub async fn connect(
        &self,
        scope: Scope,
        connecting: &mut Connecting,
    ) -> Result<(), NotionError> {
        let first = self.ledger.first_record().await?;
        let words = first.as_ref().map_or("", |record| record.content.as_str());
        let earlier = self.ledger.last_layout().await?;
        let earlier: Option<Layout> = earlier.and_then(|text| serde_json::from_str(&text).ok());
        let discovery = Discovery {
            client: &self.client,
            language: self.locale(words).await?.language,
            targets: &self.target,
            earlier: earlier.as_ref(),
        };

        let looked_at = self.clock.now();
        let mut layout = Layout { tables: Vec::new() };
        let mut bare_pages = Vec::new();
        for target in self.target.as_slice() {
            match discovery.find(target, &layout).await? {
                Some(table) => layout.add(table, target),
                None => bare_pages.push(target),
            }
        }
        let is_all_new = layout.tables.is_empty();
        if is_all_new
            && (scope == Scope::Load || (first.is_none() && !self.knows_language().await?))
        {
            connecting.page_is_bare = true;
            if earlier.is_none() {
                self.ledger.set_load_from(None).await?;
            }
            if scope != Scope::Load {
                tracing::info!("the Notion database will be created with the first record");
            }
            return Ok(());
        }
        if !bare_pages.is_empty() {
            let earlier_attempt = self.ledger.creating_since().await?;
            connecting.next_try = earlier_attempt.and_then(|sent_at| next_look(sent_at, looked_at));
            if connecting.next_try.is_some() {
                return Ok(());
            }
        }
        for target in bare_pages {
            let Some(table) = self.create_database(&discovery, target, &layout).await? else {
                return Ok(());
            };
            layout.add(table, target);
        }

        self.bind(&layout).await?;
        tracing::info!("connected to Notion\n{}", layout.describe());
        if is_all_new {
            self.ledger.note_fresh_start(self.clock.now()).await?;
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
        let (client, targets) = (&self.client, &self.target);
        let discovery = Discovery { client, language: table.language(), targets, earlier: None };
        let fresh = discovery.refresh(table).await?;
        if fresh == *table {
            return Ok(None);
        }
        for (field, id) in &table.columns {
            if fresh.columns.get(field) != Some(id) {
                self.ledger.note_column_replaced(field.setting()).await?;
            }
        }
        if let Some(mut layout) = self.layout().await? {
            let stored = layout.tables.iter_mut();
            for stored in stored.filter(|stored| stored.data_source == fresh.data_source) {
                stored.clone_from(&fresh);
            }
            self.bind(&layout).await?;
        }
        Ok(Some(fresh))
    }

    async fn create_database(
        &self,
        discovery: &Discovery<'_>,
        target: &Target,
        found: &Layout,
    ) -> Result<Option<Table>, NotionError> {
        self.ledger.set_creating_since(Some(self.clock.now())).await?;
        let outcome = discovery.create(target).await;
        let may_exist = outcome.as_ref().err().is_none_or(NotionError::may_have_saved);
        self.ledger.set_creating_since(may_exist.then(|| self.clock.now())).await?;
        let created = Target { link: Link { id: outcome?, view: None }, ..target.clone() };
        discovery.find(&created, found).await
    }

    async fn bind(&self, layout: &Layout) -> Result<(), StoreError> {
        let sources: Vec<&str> = layout.tables.iter().map(|table| &*table.data_source).collect();
        self.ledger.bind(&self.target.to_string(), &sources, &json!(layout).to_string()).await
    }

    /// A container's zone is merely UTC, and says nothing of its owner's language.
    async fn knows_language(&self) -> Result<bool, StoreError> {
        let chosen = self.local.preferences(&NotebookId::owner()).await?;
        Ok(chosen.language.or(self.locale.configured.language).is_some()
            || self.locale.knows_zone(chosen)
            || zones::language_of(self.locale.system_zone).is_some())
    }
}
