//! Deletes the records whose rows are gone from Notion, unless that looks like an accident.

use rust_i18n::t;

use super::{mirror::Mirror, tables};
use crate::{
    adapters::{
        notion::{
            api::NotionError,
            schema::{Layout, Table},
        },
        sql::{Deletions, TrackedRecord},
    },
    domain::{chat::news::News, text::language::Language},
    ports::StoreError,
};

/// Deletions look like an accident if `MANY` rows are gone, or if `MANY_OF_FEW` are and they make
/// up a third of all rows.
const MANY_OF_FEW: usize = 5;
const MANY: usize = 25;

/// Deletes a record whose row was seen to be gone. False while deletions are held.
pub async fn follow(
    mirror: &Mirror,
    layout: &Layout,
    item: &TrackedRecord,
) -> Result<bool, NotionError> {
    let (ledger, now) = (&mirror.ledger, mirror.clock.now());
    match ledger.marks().await?.deletions {
        Deletions::Held => return Ok(false),
        Deletions::Accepted => {}
        Deletions::Followed => {
            let lately = ledger.deleted_lately(now).await?;
            if is_mass(lately + 1, ledger.expected_pages(now).await?.len() + lately) {
                // A scan counts them, holds them and tells the owner.
                ledger.request_scan(now).await?;
                return Ok(false);
            }
        }
    }
    tables::ensure_all_answer(mirror, layout).await?;
    remove_here(mirror, layout, item).await?;
    Ok(true)
}

/// Deletes the record whose row is gone. A local edit that was not yet uploaded is lost, and
/// the owner is told.
async fn remove_here(
    mirror: &Mirror,
    layout: &Layout,
    item: &TrackedRecord,
) -> Result<(), StoreError> {
    if item.is_deleted || item.may_be_trashed {
        return Ok(());
    }
    let language = layout.tables.first().map_or(Language::English, Table::language);
    let news = item.is_ahead().then(|| News::Conflict {
        record: Some(item.record.id.clone()),
        content: item.base.as_ref().unwrap_or(&item.record).content.as_str().to_owned(),
        field: t!("notion.trash", locale = language.tag()).into_owned(),
        ours: item.record.content.as_str().to_owned(),
    });
    mirror.ledger.remove_here(item, news.as_ref(), mirror.clock.now()).await
}

pub async fn remove_all(
    mirror: &Mirror,
    layout: &Layout,
    pages: &[String],
) -> Result<(), NotionError> {
    if !pages.is_empty() {
        tables::ensure_all_answer(mirror, layout).await?;
    }
    for page_id in pages {
        if let Some(item) = mirror.ledger.record_at(page_id).await? {
            remove_here(mirror, layout, &item).await?;
        }
    }
    Ok(())
}

pub fn is_mass(gone: usize, of: usize) -> bool {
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
