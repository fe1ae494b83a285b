//! Reads rows into the store, a page at a time: all of them in a load, and in a pull those that
//! were edited lately.

use chrono::{DateTime, TimeDelta, Utc};

use super::{adopt, mirror::Mirror, tables, walk::Walk};
use crate::adapters::notion::{
    api::{NotionError, NotionId},
    schema::Layout,
};

/// Notion rounds its times down to the minute, and its queries lag.
const OVERLAP: TimeDelta = TimeDelta::minutes(3);

/// Whether to read the schema before each query.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SchemaCheck {
    Reread,
    Trusted,
}

#[derive(Default)]
pub struct Load {
    walk: Option<Walk>,
}

#[derive(Default)]
pub struct Pulls {
    pub walk: Option<Walk>,
    /// Present until a pull that began after this time is complete.
    pub wanted_at: Option<DateTime<Utc>>,
    /// The pause counts from here, so that a slow pull leaves time for other work.
    pub ended_at: DateTime<Utc>,
    /// A database was found in the trash, and has not been seen out of it.
    pub saw_trash: bool,
}

impl Load {
    /// `bookmark` is where the store says that the load stands.
    pub async fn step(
        &mut self,
        mirror: &Mirror,
        layout: &Layout,
        bookmark: &str,
    ) -> Result<(), NotionError> {
        let now = mirror.clock.now();
        if bookmark.is_empty() {
            mirror.ledger.note_fresh_start(now).await?;
        }
        // Another process may have moved the load on, or begun it anew.
        let stored = Walk::resume(bookmark, now);
        self.walk.take_if(|walk| walk.bookmark() != stored.bookmark());
        let walk = self.walk.get_or_insert(stored);
        // An empty store can have been bound long ago, to columns that have changed since.
        read_page(mirror, layout, walk, SchemaCheck::Reread).await?;
        let bookmark = walk.table(layout).map(|_| walk.bookmark());
        if bookmark.is_none() {
            self.walk = None;
            tracing::info!("finished loading from Notion");
        }
        Ok(mirror.ledger.set_load_from(bookmark.as_deref()).await?)
    }
}

impl Pulls {
    /// The mark moves only after the last page, so a pull that is cut short misses nothing.
    pub async fn step(
        &mut self,
        mirror: &Mirror,
        layout: &Layout,
        pulled_at: DateTime<Utc>,
    ) -> Result<(), NotionError> {
        let since = (pulled_at - OVERLAP - mirror.client.clock_lag()).max(DateTime::UNIX_EPOCH);
        let walk = self.walk.get_or_insert_with(|| Walk::of_edited(since, mirror.clock.now()));
        // A database in the trash may still answer queries.
        // And a table that an earlier release has bound lacks the newer columns.
        let is_doubtful = self.saw_trash || !layout.is_complete();
        let schema = if is_doubtful { SchemaCheck::Reread } else { SchemaCheck::Trusted };
        read_page(mirror, layout, walk, schema).await?;
        if walk.table(layout).is_none() {
            mirror.ledger.note_pulled(walk.began_at).await?;
            (self.walk, self.saw_trash) = (None, false);
            self.ended_at = mirror.clock.now();
        }
        Ok(())
    }
}

/// Takes in the walk's next page, and returns the ids of its rows.
pub async fn read_page(
    mirror: &Mirror,
    layout: &Layout,
    walk: &mut Walk,
    schema: SchemaCheck,
) -> Result<Vec<NotionId>, NotionError> {
    let Some(table) = walk.table(layout) else { return Ok(Vec::new()) };
    let mut fresh = None;
    if schema == SchemaCheck::Reread && walk.begins_a_query() {
        fresh = tables::refresh(mirror, table).await?;
    }
    let table = fresh.as_ref().unwrap_or(table);
    let batch = walk.read(&mirror.client, table).await?;
    adopt::rows(mirror, layout, table, &batch.pages).await?;
    let ids = batch.pages.iter().filter_map(NotionId::of).collect();
    walk.pass(batch);
    Ok(ids)
}
