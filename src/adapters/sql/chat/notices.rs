//! Notices in the database.

use async_trait::async_trait;

use crate::{
    adapters::sql::connection::{Columns, Database, driver},
    ports::{StoreError, notices::NoticePort},
};

#[async_trait]
impl NoticePort for Database {
    async fn is_news(&self, subject: &str, state: &str) -> Result<bool, StoreError> {
        let record = driver::query(
            "INSERT INTO notices (subject, state) VALUES ($1, $2)
             ON CONFLICT (subject) DO UPDATE SET state = excluded.state WHERE notices.state <> excluded.state",
        );
        Ok(record.bind(subject).bind(state).execute(&self.writer).await?.rows_affected() > 0)
    }

    async fn state(&self, subject: &str) -> Result<Option<String>, StoreError> {
        let known = driver::query("SELECT state FROM notices WHERE subject = $1").bind(subject);
        known.fetch_optional(&self.readers).await?.map(|row| row.text("state")).transpose()
    }

    async fn forget(&self, subject: &str) -> Result<(), StoreError> {
        // Every successful turn calls this, so it reads first and takes the write lock only if it
        // must.
        if self.state(subject).await?.is_some() {
            driver::query("DELETE FROM notices WHERE subject = $1")
                .bind(subject)
                .execute(&self.writer)
                .await?;
        }
        Ok(())
    }
}
