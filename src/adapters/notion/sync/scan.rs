//! Finds the rows that have left. No query shows the trash, so every row is listed, and those that
//! are missing are looked at one by one. Nothing is deleted until all of that is done.

use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::{
    mirror::{Errand, Mirror},
    pull::Schema,
    reconcile::Whereabouts,
    walk::Walk,
};
use crate::adapters::{
    notion::{
        api::{NotionError, NotionId},
        schema::Layout,
    },
    sql::Deletions,
};

/// So many rows gone at once look like an accident: the first if they are a third of the rows.
const MANY_OF_FEW: usize = 5;
const MANY: usize = 25;

pub struct Scan {
    walk: Walk,
    seen: HashSet<NotionId>,
    /// Present once every row has been listed.
    inquiry: Option<Inquiry>,
}

struct Inquiry {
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
    pub async fn scan_step(&self, layout: &Layout, errand: &mut Errand) -> Result<(), NotionError> {
        let Scan { walk, seen, inquiry } = errand.scan.get_or_insert_with(|| Scan {
            walk: Walk::of_all(self.clock.now()),
            seen: HashSet::new(),
            inquiry: None,
        });
        let began_at = walk.began_at;
        if walk.table(layout).is_some() {
            seen.extend(self.read_page(layout, walk, Schema::Reread).await?);
            return Ok(());
        }
        let inquiry = match inquiry {
            Some(inquiry) => inquiry,
            None => inquiry.insert(self.open_inquiry(seen, began_at).await?),
        };
        if inquiry.deletions != Deletions::Accepted && is_mass(inquiry.gone.len(), inquiry.expected)
        {
            self.ensure_tables_answer(layout).await?;
            let count = inquiry.gone.len() + inquiry.missing.len();
            tracing::warn!(count, "many rows have vanished from Notion, so none is deleted here");
            self.ledger.hold_deletions(began_at, count as u64).await?;
        } else if let Some(page_id) = inquiry.missing.last() {
            // A query that lags leaves out rows that are there.
            if !matches!(self.fetch(layout, page_id).await?, Whereabouts::Live(..)) {
                inquiry.gone.push(page_id.clone());
            }
            inquiry.missing.pop();
            return Ok(());
        } else {
            self.remove_all(layout, &inquiry.gone).await?;
            self.ledger.note_scanned(began_at, inquiry.deletions).await?;
            if inquiry.deletions != Deletions::Followed {
                // Edits to rows that had vanished were parked meanwhile.
                self.ledger.retry_parked().await?;
            }
        }
        (errand.scan, errand.scan_ended_at) = (None, self.clock.now());
        Ok(())
    }

    async fn open_inquiry(
        &self,
        seen: &HashSet<NotionId>,
        began_at: DateTime<Utc>,
    ) -> Result<Inquiry, NotionError> {
        let mut missing = self.ledger.expected_pages(began_at).await?;
        let expected = missing.len();
        missing.retain(|page| !NotionId::parse(page).is_ok_and(|id| seen.contains(&id)));
        let deletions = self.ledger.marks().await?.deletions;
        Ok(Inquiry { expected, missing, gone: Vec::new(), deletions })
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
