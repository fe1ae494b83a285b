//! Categorises the expenses that no chat message filed: old ones, imports and rows from Notion.

use std::collections::{HashMap, hash_map::Entry};

use super::{from_row, setup};
use crate::{
    adapters::sql::connection::{Columns, Database, Transaction, driver},
    domain::{notebook::NotebookId, reading::Categoriser, record::Record},
    ports::StoreError,
};

/// Small enough that a message never waits long for the write lock.
const BATCH: i64 = 100;

pub async fn categoriser(
    transaction: &mut Transaction,
    notebook: &NotebookId,
) -> Result<Categoriser, StoreError> {
    Ok(Categoriser::new(&setup(&mut *transaction, notebook).await?))
}

/// Leaves the record's version alone, so that its row in Notion waits until nothing else does.
pub async fn fill_in(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    record: &Record,
    categoriser: &Categoriser,
) -> Result<(), StoreError> {
    let Some(category) = categoriser.missing_from(record) else { return Ok(()) };
    let update = driver::query(
        "UPDATE records SET category = $1,
             category_unsent = (SELECT COUNT(*) FROM notion_rows WHERE record_id = $3 AND $2 = $4)
         WHERE notebook = $2 AND id = $3 AND category IS NULL",
    );
    let update = update.bind(category.as_str()).bind(notebook.as_str()).bind(record.id.as_str());
    update.bind(NotebookId::owner().as_str()).execute(&mut *transaction).await?;
    Ok(())
}

impl Database {
    /// Works through the expenses that an upgrade has listed, the newest first.
    pub async fn categorise_old_expenses(&self) -> Result<(), StoreError> {
        let any_left = || driver::query("SELECT seq FROM uncategorised LIMIT 1");
        while any_left().fetch_optional(&self.readers).await?.is_some() {
            let mut transaction = self.begin().await?;
            let newest = "SELECT seq FROM uncategorised ORDER BY seq DESC LIMIT $1";
            let batch = driver::query(format!("SELECT * FROM records WHERE seq IN ({newest})"));
            let mut categorisers = HashMap::new();
            for row in batch.bind(BATCH).fetch_all(&mut transaction).await? {
                let notebook = NotebookId::new(row.text("notebook")?);
                let categoriser = match categorisers.entry(notebook.clone()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        new.insert(categoriser(&mut transaction, &notebook).await?)
                    }
                };
                fill_in(&mut transaction, &notebook, &from_row(&row)?, categoriser).await?;
            }
            let done = driver::query(format!("DELETE FROM uncategorised WHERE seq IN ({newest})"));
            done.bind(BATCH).execute(&mut transaction).await?;
            transaction.commit().await?;
            tokio::task::yield_now().await;
        }
        Ok(())
    }
}
