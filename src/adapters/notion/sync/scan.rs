//! Finds the rows that were deleted in Notion. No query shows the trash, so every row is listed,
//! and those that are missing are fetched one by one. No record is deleted until all of that is
//! done.

use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::{
    deletion::{self, is_mass},
    fetch::{self, RowLocation},
    mirror::Mirror,
    pull::{self, SchemaCheck},
    tables,
    walk::Walk,
};
use crate::adapters::{
    notion::{
        api::{NotionError, NotionId},
        schema::Layout,
    },
    sql::{Deletions, ScanStep},
};

pub struct Scan {
    walk: Walk,
    seen: HashSet<NotionId>,
    /// Present once every row has been listed.
    missing_rows: Option<MissingRows>,
}

struct MissingRows {
    expected: usize,
    /// Those deleted within the last day count too, or a few at a time could empty the notebook.
    lately: usize,
    missing: Vec<String>,
    gone: Vec<String>,
    deletions: Deletions,
}

impl Scan {
    pub fn began_at(&self) -> DateTime<Utc> {
        self.walk.began_at
    }
}

#[derive(Default)]
pub struct Scans {
    pub current: Option<Scan>,
    /// The pause counts from here, so that a slow scan leaves time for other work.
    pub ended_at: DateTime<Utc>,
}

impl Scans {
    pub async fn step(&mut self, mirror: &Mirror, layout: &Layout) -> Result<(), NotionError> {
        let Scan { walk, seen, missing_rows } = match &mut self.current {
            Some(scan) => scan,
            none => none.insert(resumed_scan(mirror).await?),
        };
        let began_at = walk.began_at;
        if walk.table(layout).is_some() {
            let listed = pull::read_page(mirror, layout, walk, SchemaCheck::Reread).await?;
            let page_ids = listed.iter().map(ToString::to_string).collect();
            seen.extend(listed);
            let step = ScanStep { began_at, bookmark: walk.bookmark(), page_ids };
            return Ok(mirror.ledger.note_scan_step(&step).await?);
        }
        let missing_rows = match missing_rows {
            Some(missing_rows) => missing_rows,
            None => missing_rows.insert(find_missing_rows(mirror, seen, began_at).await?),
        };
        if missing_rows.deletions != Deletions::Accepted
            && !missing_rows.gone.is_empty()
            && is_mass(
                missing_rows.gone.len() + missing_rows.lately,
                missing_rows.expected + missing_rows.lately,
            )
        {
            tables::ensure_all_answer(mirror, layout).await?;
            let count = missing_rows.gone.len() + missing_rows.missing.len();
            tracing::warn!(count, "many rows have vanished from Notion, so none is deleted here");
            mirror.ledger.hold_deletions(began_at, count as u64).await?;
        } else if let Some(page_id) = missing_rows.missing.last() {
            // A query that lags leaves out rows that are there.
            if !matches!(fetch::row(mirror, layout, page_id).await?, RowLocation::Live(..)) {
                missing_rows.gone.push(page_id.clone());
            }
            missing_rows.missing.pop();
            return Ok(());
        } else {
            deletion::remove_all(mirror, layout, &missing_rows.gone).await?;
            mirror.ledger.note_scanned(began_at, missing_rows.deletions).await?;
            if missing_rows.deletions != Deletions::Followed {
                // Edits to rows that had vanished were parked meanwhile.
                mirror.ledger.retry_parked().await?;
            }
        }
        (self.current, self.ended_at) = (None, mirror.clock.now());
        Ok(mirror.ledger.forget_scan().await?)
    }
}

/// The scan that an earlier process left, or else a new one. One from before the last was asked
/// for, or was finished, would miss what has been deleted since.
async fn resumed_scan(mirror: &Mirror) -> Result<Scan, NotionError> {
    let (now, steps, marks) =
        (mirror.clock.now(), mirror.ledger.scan_steps().await?, mirror.ledger.marks().await?);
    let is_of_use = |step: &&ScanStep| {
        (marks.scanned_at.max(marks.scan_wanted_at)..=now).contains(&step.began_at)
    };
    let Some(last) = steps.last().filter(is_of_use) else {
        mirror.ledger.forget_scan().await?;
        return Ok(Scan { walk: Walk::of_all(now), seen: HashSet::new(), missing_rows: None });
    };
    let seen =
        steps.iter().flat_map(|step| &step.page_ids).filter_map(|id| NotionId::parse(id).ok());
    Ok(Scan {
        walk: Walk::resume(&last.bookmark, last.began_at),
        seen: seen.collect(),
        missing_rows: None,
    })
}

async fn find_missing_rows(
    mirror: &Mirror,
    seen: &HashSet<NotionId>,
    began_at: DateTime<Utc>,
) -> Result<MissingRows, NotionError> {
    let mut missing = mirror.ledger.expected_pages(began_at).await?;
    let expected = missing.len();
    missing.retain(|page| !NotionId::parse(page).is_ok_and(|id| seen.contains(&id)));
    let deletions = mirror.ledger.marks().await?.deletions;
    let lately = mirror.ledger.deleted_lately(mirror.clock.now()).await?;
    Ok(MissingRows { expected, lately, missing, gone: Vec::new(), deletions })
}
