//! Applies changes made in Notion to the records. Each commits together with its row's sync state,
//! and updates search terms and reminders as a change from the chat does. None is journaled, so
//! "undo" still means the chat's last change.

use chrono::{DateTime, Utc};

use super::{
    NotionLedger,
    bodies::{self, RowEdit},
    marks::{self, SyncAction},
    news,
    tracked::{TrackedRecord, copy_from, copy_of},
};
use crate::{
    adapters::sql::{
        connection::{Columns, Transaction, driver},
        records::{self, categories, reminders},
    },
    domain::{
        chat::news::News,
        record::{Record, RecordId},
    },
    ports::StoreError,
};

/// A row that has no record yet.
pub struct NewRow {
    pub record: Record,
    pub page_id: String,
    pub edit: RowEdit,
    /// We wrote it with the category that it is to have, or with none.
    pub was_categorised: bool,
}

/// The result of merging a record with its row.
pub struct MergedRow<'a> {
    pub record: &'a Record,
    /// The row as it was read.
    pub base: &'a Record,
    /// Whether the record holds nothing that the row lacks.
    pub is_in_sync: bool,
    /// Whether the row was read by its id, and not from a query.
    pub is_confirmed: bool,
    pub news: &'a [News],
    /// The rule that a corrected category teaches.
    pub lesson: Option<Record>,
}

impl NotionLedger {
    pub async fn adopt(&self, rows: &[NewRow], now: DateTime<Utc>) -> Result<(), StoreError> {
        if rows.is_empty() {
            return Ok(());
        }
        let (database, notebook) = (&self.database, &self.notebook);
        let mut transaction = database.begin().await?;
        let mut added = 0;
        let categoriser = categories::categoriser(&mut transaction, notebook).await?;
        for NewRow { record, page_id, edit, was_categorised } in rows {
            if records::insert(database, &mut transaction, notebook, record).await?.is_none() {
                let why = "a record was given the id of a row in Notion meanwhile";
                return Err(StoreError::Unavailable(why.into()));
            }
            reminders::follow_record(&mut transaction, notebook, None, Some(record), now).await?;
            let link = driver::query(
                "INSERT INTO notion_rows (record_id, page_id, base) VALUES ($1, $2, $3)",
            );
            let link = link.bind(record.id.as_str()).bind(page_id).bind(copy_of(record)?);
            transaction.execute(link).await?;
            transaction.execute(bodies::stamp(&record.id, edit)).await?;
            transaction.execute(self.settle(&record.id, 1)).await?;
            if !was_categorised {
                categories::fill_in(&mut transaction, notebook, record, &categoriser).await?;
            }
            added += 1;
        }
        marks::count(&mut transaction, SyncAction::AddedHere, added).await?;
        Ok(transaction.commit().await?)
    }

    /// Gives a record the row that was found for it. `settled` is the version that needs no upload.
    pub async fn link(
        &self,
        id: &RecordId,
        page_id: &str,
        base: Option<&Record>,
        settled: i64,
    ) -> Result<(), StoreError> {
        let row = driver::query(
            "INSERT INTO notion_rows (record_id, page_id, base) VALUES ($1, $2, $3)
             ON CONFLICT (record_id) DO UPDATE SET page_id = $2, base = $3, sent_at = NULL, retry_at = 0",
        );
        let row = row.bind(id.as_str()).bind(page_id).bind(base.map(copy_of).transpose()?);
        let mut transaction = self.database.begin().await?;
        transaction.execute(row).await?;
        transaction.execute(self.settle(id, settled)).await?;
        Ok(transaction.commit().await?)
    }

    /// The record and base copy that the page had when its database was last in use.
    pub async fn former_row(
        &self,
        page_id: &str,
    ) -> Result<Option<(RecordId, Option<Record>)>, StoreError> {
        let query = driver::query("SELECT * FROM notion_former_rows WHERE page_id = $1");
        let row = query.bind(page_id).fetch_optional(&self.database.readers).await?;
        row.map(|row| Ok((row.parsed("record_id", RecordId::parse)?, copy_from(&row, "base")?)))
            .transpose()
    }

    /// Stores the merged record, and revives it if it was deleted. Returns its version, or `None`
    /// if it has changed since `item` was read. Nothing is written then, since the upload of that
    /// change reads the row again.
    pub async fn take_in(
        &self,
        item: &TrackedRecord,
        intake: MergedRow<'_>,
        now: DateTime<Utc>,
    ) -> Result<Option<i64>, StoreError> {
        let id = &item.record.id;
        let Some(mut transaction) = self.begin_at(item).await? else { return Ok(None) };
        let mut version = item.version;
        if item.is_deleted || item.record != *intake.record {
            self.change(&mut transaction, item, Some(intake.record), now).await?;
            let kind =
                if item.is_deleted { SyncAction::AddedHere } else { SyncAction::ChangedHere };
            marks::count(&mut transaction, kind, 1).await?;
            version += 1;
        }
        let row = driver::query(
            "UPDATE notion_rows SET base = $1, attempt = NULL, replaced = '', trashed = 0,
                 parked = parked * $2, postponed = postponed * $2, confirmed_at = COALESCE($3, confirmed_at)
             WHERE record_id = $4",
        )
        .bind(copy_of(intake.base)?)
        .bind(i64::from(!intake.is_in_sync))
        .bind(intake.is_confirmed.then(|| now.timestamp_millis()))
        .bind(id.as_str());
        transaction.execute(row).await?;
        if intake.is_in_sync || !item.is_ahead() {
            transaction.execute(self.settle(id, version)).await?;
        }
        if let Some(rule) = &intake.lesson {
            records::insert(&self.database, &mut transaction, &self.notebook, rule).await?;
        }
        for news in intake.news {
            news::add(&mut transaction, news).await?;
        }
        transaction.commit().await?;
        Ok(Some(version))
    }

    /// Leaves a tombstone that keeps its link, so that restoring the row revives the record. Like
    /// [`Self::take_in`], it gives way to a change that came meanwhile.
    pub async fn remove_here(
        &self,
        item: &TrackedRecord,
        news: Option<&News>,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        let id = item.record.id.as_str();
        let Some(mut transaction) = self.begin_at(item).await? else { return Ok(()) };
        self.change(&mut transaction, item, None, now).await?;
        let record = driver::query(
            "UPDATE records SET deleted = 2, notion_version = version WHERE notebook = $1 AND id = $2",
        );
        transaction.execute(record.bind(self.notebook.as_str()).bind(id)).await?;
        let row = driver::query(
            "UPDATE notion_rows SET trashed = 1, parked = 0, attempt = NULL, body_due = NULL, stamp = ''
             WHERE record_id = $1",
        );
        transaction.execute(row.bind(id)).await?;
        marks::count(&mut transaction, SyncAction::RemovedHere, 1).await?;
        if let Some(news) = news {
            news::add(&mut transaction, news).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn note_column_replaced(&self, field: &str) -> Result<(), StoreError> {
        let rows = driver::query("UPDATE notion_rows SET replaced = replaced || ' ' || $1");
        rows.bind(field).execute(&self.database.writer).await?;
        Ok(())
    }

    /// The pages that a scan which began at `began_at` ought to have seen.
    pub async fn expected_pages(&self, began_at: DateTime<Utc>) -> Result<Vec<String>, StoreError> {
        let query = driver::scalar(
            "SELECT page_id FROM notion_rows JOIN records ON notebook = $1 AND id = record_id
             WHERE page_id IS NOT NULL AND deleted = 0 AND trashed = 0 AND confirmed_at <= $2",
        );
        let query = query.bind(self.notebook.as_str()).bind(began_at.timestamp_millis());
        Ok(query.fetch_all(&self.database.readers).await?)
    }

    /// `None` if the record is no longer at the item's version.
    async fn begin_at(&self, item: &TrackedRecord) -> Result<Option<Transaction>, StoreError> {
        let mut transaction = self.database.begin().await?;
        let same =
            driver::query("SELECT 1 FROM records WHERE notebook = $1 AND id = $2 AND version = $3");
        let same = same.bind(self.notebook.as_str()).bind(item.record.id.as_str());
        let row = same.bind(item.version).fetch_optional(&mut transaction).await?;
        Ok(row.map(|_| transaction))
    }

    async fn change(
        &self,
        transaction: &mut Transaction,
        item: &TrackedRecord,
        after: Option<&Record>,
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        let before = (!item.is_deleted).then_some(&item.record);
        if !records::replace(&self.database, transaction, &self.notebook, before, after).await? {
            return Err(StoreError::ClaimLost);
        }
        reminders::follow_record(transaction, &self.notebook, before, after, now).await
    }
}
