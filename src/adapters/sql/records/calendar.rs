//! Feed tokens, and the records that belong in a calendar.

use async_trait::async_trait;
use chrono::DateTime;

use crate::{
    adapters::sql::{
        connection::{
            Columns, Database,
            driver::{self, Row},
        },
        records,
    },
    domain::{
        formats::{feed::FeedToken, ics::Entry},
        notebook::NotebookId,
    },
    ports::{
        StoreError,
        calendar::{CalendarPort, Outline},
        memory::Cursor,
    },
};

const PAGE_SIZE: i64 = 100;

#[async_trait]
impl CalendarPort for Database {
    async fn feed_token(&self, notebook: &NotebookId) -> Result<Option<FeedToken>, StoreError> {
        let feed = driver::query("SELECT token FROM calendar_feeds WHERE notebook = $1");
        let feed = feed.bind(notebook.as_str()).fetch_optional(&self.readers).await?;
        feed.as_ref().map(token).transpose()
    }

    async fn start_feed(
        &self,
        notebook: &NotebookId,
        fresh: &FeedToken,
    ) -> Result<FeedToken, StoreError> {
        let mut transaction = self.begin().await?;
        // The update changes nothing, but makes the statement return the row that was there.
        let feed = driver::query(
            "INSERT INTO calendar_feeds (notebook, token) VALUES ($1, $2)
             ON CONFLICT (notebook) DO UPDATE SET token = calendar_feeds.token RETURNING token",
        );
        let feed = feed.bind(notebook.as_str()).bind(fresh.expose());
        let feed = feed.fetch_one(&mut transaction).await?;
        transaction.commit().await?;
        token(&feed)
    }

    async fn end_feed(&self, notebook: &NotebookId) -> Result<bool, StoreError> {
        let end = driver::query("DELETE FROM calendar_feeds WHERE notebook = $1");
        Ok(end.bind(notebook.as_str()).execute(&self.writer).await?.rows_affected() > 0)
    }

    async fn outline(&self, notebook: &NotebookId) -> Result<Outline, StoreError> {
        // A deleted record keeps its row, so the sum never falls.
        let row = driver::query(
            "SELECT CAST(COALESCE(SUM(version), 0) AS BIGINT) AS changes,
                    MIN(CASE WHEN repeat_rule IS NOT NULL AND deleted = 0 THEN filed_at END) AS first_series
             FROM records WHERE notebook = $1",
        );
        let row = row.bind(notebook.as_str()).fetch_one(&self.readers).await?;
        let first_series: Option<i64> = row.get("first_series")?;
        Ok(Outline {
            changes: row.number("changes")?,
            first_series: first_series.and_then(DateTime::from_timestamp_millis),
        })
    }

    async fn entries(
        &self,
        notebook: &NotebookId,
        after: Cursor,
    ) -> Result<(Vec<Entry>, Cursor), StoreError> {
        // The `||` keeps SQLite on the primary key, so that it does not sort for every page.
        let page = driver::query(
            "SELECT * FROM records WHERE notebook || '' = $1 AND seq > $2 AND deleted = 0
                 AND kind IN ('task', 'event') AND due IS NOT NULL
             ORDER BY seq LIMIT $3",
        );
        let page = page.bind(notebook.as_str()).bind(after.0).bind(PAGE_SIZE);
        let rows = page.fetch_all(&self.readers).await?;
        let next = rows.last().map_or(Ok(after.0), |row| row.number("seq"))?;
        Ok((rows.iter().map(entry).collect::<Result<_, _>>()?, Cursor(next)))
    }
}

fn token(row: &Row) -> Result<FeedToken, StoreError> {
    row.parsed("token", |text| FeedToken::parse(text).ok_or(()))
}

fn entry(row: &Row) -> Result<Entry, StoreError> {
    let revision = row.number::<u32>("version")?.saturating_sub(1);
    Ok(Entry { record: records::from_row(row)?, revision })
}
