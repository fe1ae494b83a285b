//! Binds the store to its tables in Notion, and creates each database at most once.

use chrono::{DateTime, Utc};

use super::{agenda::Scope, discovery::Discovery, looks::next_look, mirror::Mirror, tables};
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

impl Connecting {
    pub async fn connect(&mut self, mirror: &Mirror, scope: Scope) -> Result<(), NotionError> {
        let first = mirror.ledger.first_record().await?;
        let words = first.as_ref().map_or("", |record| record.content.as_str());
        let earlier = mirror.ledger.last_layout().await?;
        let earlier: Option<Layout> = earlier.and_then(|text| serde_json::from_str(&text).ok());
        let discovery = Discovery {
            client: &mirror.client,
            language: mirror.locale(words).await?.language,
            targets: &mirror.target,
            earlier: earlier.as_ref(),
        };

        let looked_at = mirror.clock.now();
        let mut layout = Layout { tables: Vec::new() };
        let mut bare_pages = Vec::new();
        for target in mirror.target.as_slice() {
            match discovery.find(target, &layout).await? {
                Some(table) => layout.add(table, target),
                None => bare_pages.push(target),
            }
        }
        let is_all_new = layout.tables.is_empty();
        if is_all_new
            && (scope == Scope::Load || (first.is_none() && !knows_language(mirror).await?))
        {
            self.page_is_bare = true;
            if earlier.is_none() {
                mirror.ledger.set_load_from(None).await?;
            }
            if scope != Scope::Load {
                tracing::info!("the Notion database will be created with the first record");
            }
            return Ok(());
        }
        if !bare_pages.is_empty() {
            let earlier_attempt = mirror.ledger.creating_since().await?;
            self.next_try = earlier_attempt.and_then(|sent_at| next_look(sent_at, looked_at));
            if self.next_try.is_some() {
                return Ok(());
            }
        }
        for target in bare_pages {
            let Some(table) = create_database(mirror, &discovery, target, &layout).await? else {
                return Ok(());
            };
            layout.add(table, target);
        }

        tables::bind(mirror, &layout).await?;
        tracing::info!("connected to Notion\n{}", layout.describe());
        if is_all_new {
            mirror.ledger.note_fresh_start(mirror.clock.now()).await?;
            mirror.ledger.set_load_from(None).await?;
        }
        Ok(())
    }
}

async fn create_database(
    mirror: &Mirror,
    discovery: &Discovery<'_>,
    target: &Target,
    found: &Layout,
) -> Result<Option<Table>, NotionError> {
    mirror.ledger.set_creating_since(Some(mirror.clock.now())).await?;
    let outcome = discovery.create(target).await;
    let may_exist = outcome.as_ref().err().is_none_or(NotionError::may_have_saved);
    mirror.ledger.set_creating_since(may_exist.then(|| mirror.clock.now())).await?;
    let created = Target { link: Link { id: outcome?, view: None }, ..target.clone() };
    discovery.find(&created, found).await
}

/// A container's zone is merely UTC, and says nothing of its owner's language.
async fn knows_language(mirror: &Mirror) -> Result<bool, StoreError> {
    let chosen = mirror.local.preferences(&NotebookId::owner()).await?;
    Ok(chosen.language.or(mirror.locale.configured.language).is_some()
        || mirror.locale.knows_zone(chosen)
        || zones::language_of(mirror.locale.system_zone).is_some())
}
