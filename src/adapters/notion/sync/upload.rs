//! Gives a record its row, once. Notion has no idempotent create, so "sending" is committed
//! first, and a record in that state is looked for before it is sent again.

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::json;

use super::{
    adopt, body,
    fetch::{self, RowLocation},
    looks::next_look,
    mirror::Mirror,
    reconcile::SeenRow,
    tables, update,
};
use crate::{
    adapters::{
        notion::{
            api::{NotionError, NotionId},
            row,
            schema::{Field, Layout, Table},
        },
        sql::{SyncAction, TrackedRecord, Written},
    },
    domain::record::Record,
};

/// How often a firewall may turn one row away, while it lets other requests through.
const TRIES_WHEN_BLOCKED: u32 = 6;
const LONGEST_PAUSE_OF_CREATES: TimeDelta = TimeDelta::seconds(30);

#[derive(Default)]
pub struct Uploads {
    /// Notion takes no new rows for now, and why.
    pub creates_from: DateTime<Utc>,
    pub why_no_creates: Option<String>,
    /// The `seq` of the last record whose update failed. Later records go before it is tried again.
    pub failed_seq: i64,
}

impl Uploads {
    pub async fn send(
        &mut self,
        mirror: &Mirror,
        layout: &Layout,
        item: &TrackedRecord,
    ) -> Result<(), NotionError> {
        let id = &item.record.id;
        let outcome = match (&item.page_id, item.sent_at, layout.for_kind(item.record.kind)) {
            (Some(page_id), ..) => update::row(mirror, layout, item, page_id).await,
            // A deleted record is looked for too, since a row that was saved must be trashed.
            (None, Some(sent_at), _) => look_for(mirror, layout, item, sent_at).await,
            (None, None, Some(table)) if !item.is_deleted => {
                match create(mirror, table, item).await {
                    Err(error @ (NotionError::OutOfBlocks | NotionError::Forbidden)) => {
                        return self.pause_creates(mirror, error).await;
                    }
                    outcome => outcome.inspect(|()| self.why_no_creates = None),
                }
            }
            (None, None, Some(_)) => Ok(mirror.ledger.needs_no_row(item).await?),
            (None, None, None) => {
                mirror.ledger.needs_no_row(item).await?;
                Ok(mirror.ledger.keep_local(item.record.kind).await?)
            }
        };
        match outcome {
            // A firewall may object to this row's words, so the others must get their turn.
            Err(error @ NotionError::Blocked(_)) if item.postponed < TRIES_WHEN_BLOCKED => {
                let delay = TimeDelta::seconds(2_i64.pow(item.postponed + 1));
                mirror.ledger.postpone(id, mirror.clock.now() + delay).await?;
                Err(error)
            }
            Err(
                error @ (NotionError::Refused(_) | NotionError::NotFound | NotionError::Blocked(_)),
            ) => park_if_to_blame(mirror, layout, item, &error).await,
            outcome => outcome,
        }
    }

    /// Pauses the creation of rows, which Notion refuses for now. Edits and pulls go on.
    async fn pause_creates(
        &mut self,
        mirror: &Mirror,
        error: NotionError,
    ) -> Result<(), NotionError> {
        let now = mirror.clock.now();
        self.creates_from = (now + mirror.pace.pull_every).min(now + LONGEST_PAUSE_OF_CREATES);
        if self.why_no_creates.replace(error.to_string()).is_none() {
            tracing::warn!("{error}. Records are kept in the local store and reach Notion later");
        }
        if let Some(trouble) = error.trouble() {
            mirror.ledger.note_trouble(trouble).await?;
        }
        Ok(())
    }
}

/// Parks the record whose upload was refused, unless the cause lies elsewhere: a table has
/// changed or vanished, or the row has just been trashed.
async fn park_if_to_blame(
    mirror: &Mirror,
    layout: &Layout,
    item: &TrackedRecord,
    error: &NotionError,
) -> Result<(), NotionError> {
    for table in &layout.tables {
        if tables::refresh(mirror, table).await?.is_some() {
            return Ok(());
        }
    }
    if let Some(page_id) = &item.page_id
        && matches!(fetch::row(mirror, layout, page_id).await, Ok(RowLocation::Trashed))
        && !item.may_be_trashed
    {
        return Ok(());
    }
    tracing::warn!(
        record = %item.record.id,
        "{error}. This record is safe in the local store, but its latest state is not in \
         Notion; it will be tried again by mishu sync, or when the server next starts",
    );
    Ok(mirror.ledger.park(item, &error.to_string()).await?)
}

async fn create(mirror: &Mirror, table: &Table, item: &TrackedRecord) -> Result<(), NotionError> {
    let id = &item.record.id;
    let request = json!({
        "parent": {"type": "data_source_id", "data_source_id": table.data_source},
        "properties": row::properties(&item.record, table, mirror.locale("").await?.zone),
    });
    if !mirror.ledger.begin_sending(item, mirror.clock.now()).await? {
        return Ok(());
    }
    let outcome = mirror.client.post("pages", &request).await;
    let with_id = |page| Ok((NotionId::of(&page).ok_or(NotionError::lacks("an id"))?, page));
    match outcome.and_then(with_id) {
        Ok((page_id, page)) => {
            let shown = SeenRow::new(&page, table, tables::defaults(mirror, table).await?).record;
            let base = Record { id: id.clone(), ..shown.unwrap_or_else(|| item.record.clone()) };
            let (page_id, edit) = (&page_id.to_string(), body::own_edit(mirror, &page));
            let written = Written { page_id, base: &base, edit };
            Ok(mirror
                .ledger
                .mirrored(item, SyncAction::Created, written, mirror.clock.now())
                .await?)
        }
        Err(error) => {
            // The wait for the row counts from the end of the request, which may have been long.
            let now = mirror.clock.now();
            let unknown_since = error.may_have_saved().then_some(now);
            mirror.ledger.set_sent_at(id, unknown_since).await?;
            if let Some(look) = unknown_since.and_then(|since| next_look(since, now)) {
                mirror.ledger.postpone(id, look).await?;
            }
            Err(error)
        }
    }
}

async fn look_for(
    mirror: &Mirror,
    layout: &Layout,
    item: &TrackedRecord,
    sent_at: DateTime<Utc>,
) -> Result<(), NotionError> {
    let id = &item.record.id;
    let looked_at = mirror.clock.now();
    // The record may have been given another kind since it was sent.
    if let Some(table) = layout.for_kind(item.base.as_ref().unwrap_or(&item.record).kind) {
        let key = table.columns.get(&Field::Key);
        let request = json!({"filter": {"property": key, "rich_text": {"equals": id.as_str()}}});
        let pages = mirror.client.query(&table.data_source, &request).await?.results;
        adopt::rows(mirror, layout, table, &pages).await?;
    }
    if mirror.ledger.record(id).await?.is_some_and(|item| item.page_id.is_some()) {
        return Ok(());
    }
    match next_look(sent_at, looked_at) {
        Some(look) => mirror.ledger.postpone(id, look).await?,
        None => mirror.ledger.take_for_lost(id, mirror.clock.now()).await?,
    }
    Ok(())
}
