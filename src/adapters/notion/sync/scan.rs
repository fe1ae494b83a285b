//! Finds the rows that were deleted in Notion. No query shows the trash, so every row is listed,
//! and those that are missing are fetched one by one. No record is deleted until all of that is
//! done.

use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::{
    mirror::{Mirror, SyncState},
    pull::SchemaCheck,
    reconcile::RowLocation,
    walk::Walk,
};
use crate::adapters::{
    notion::{
        api::{NotionError, NotionId},
        schema::Layout,
    },
    sql::Deletions,
};

/// Deletions look like an accident if `MANY` rows are gone, or if `MANY_OF_FEW` are and they make
/// up a third of all rows.
const MANY_OF_FEW: usize = 5;
const MANY: usize = 25;

pub struct Scan {
    walk: Walk,
    seen: HashSet<NotionId>,
    /// Present once every row has been listed.
    missing_rows: Option<MissingRows>,
}

struct MissingRows {
    expected: usize,
    missing: Vec<String>,
    gone: Vec<String>,
    deletions: Deletions,
}

impl Scan {
    pub fn began_at(&self) -> DateTime<Utc> {
        self.walk.began_at
    }
}

impl Mirror {
    pub async fn scan_step(
        &self,
        layout: &Layout,
        state: &mut SyncState,
    ) -> Result<(), NotionError> {
        let Scan { walk, seen, missing_rows } = state.scan.get_or_insert_with(|| Scan {
            walk: Walk::of_all(self.clock.now()),
            seen: HashSet::new(),
            missing_rows: None,
        });
        let began_at = walk.began_at;
        if walk.table(layout).is_some() {
            seen.extend(self.read_page(layout, walk, SchemaCheck::Reread).await?);
            return Ok(());
        }
        let missing_rows = match missing_rows {
            Some(missing_rows) => missing_rows,
            None => missing_rows.insert(self.find_missing_rows(seen, began_at).await?),
        };
        if missing_rows.deletions != Deletions::Accepted
            && is_mass(missing_rows.gone.len(), missing_rows.expected)
        {
            self.ensure_tables_answer(layout).await?;
            let count = missing_rows.gone.len() + missing_rows.missing.len();
            tracing::warn!(count, "many rows have vanished from Notion, so none is deleted here");
            self.ledger.hold_deletions(began_at, count as u64).await?;
        } else if let Some(page_id) = missing_rows.missing.last() {
            // A query that lags leaves out rows that are there.
            if !matches!(self.fetch(layout, page_id).await?, RowLocation::Live(..)) {
                missing_rows.gone.push(page_id.clone());
            }
            missing_rows.missing.pop();
            return Ok(());
        } else {
            self.remove_all(layout, &missing_rows.gone).await?;
            self.ledger.note_scanned(began_at, missing_rows.deletions).await?;
            if missing_rows.deletions != Deletions::Followed {
                // Edits to rows that had vanished were parked meanwhile.
                self.ledger.retry_parked().await?;
            }
        }
        (state.scan, state.scan_ended_at) = (None, self.clock.now());
        Ok(())
    }

    async fn find_missing_rows(
        &self,
        seen: &HashSet<NotionId>,
        began_at: DateTime<Utc>,
    ) -> Result<MissingRows, NotionError> {
        let mut missing = self.ledger.expected_pages(began_at).await?;
        let expected = missing.len();
        missing.retain(|page| !NotionId::parse(page).is_ok_and(|id| seen.contains(&id)));
        let deletions = self.ledger.marks().await?.deletions;
        Ok(MissingRows { expected, missing, gone: Vec::new(), deletions })
    }

    async fn remove_all(&self, layout: &Layout, pages: &[String]) -> Result<(), NotionError> {
        if !pages.is_empty() {
            self.ensure_tables_answer(layout).await?;
        }
        for page_id in pages {
            if let Some(item) = self.ledger.record_at(page_id).await? {
                self.remove_here(layout, &item).await?;
            }
        }
        Ok(())
    }
}

fn is_mass(gone: usize, of: usize) -> bool {
    gone >= MANY || (gone >= MANY_OF_FEW && gone * 3 >= of)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidying_up_is_no_mass_disappearance() {
        assert!(!is_mass(2, 2) && !is_mass(5, 16) && !is_mass(24, 500));
        assert!(is_mass(5, 5) && is_mass(10, 30) && is_mass(25, 10_000));
    }
}
