//! Photos that were sent together, and arrive as an event each.

use super::inbox;
use crate::{
    adapters::sql::connection::{
        Columns, Database,
        driver::{self, Row},
    },
    domain::chat::{
        event::{Body, Chat},
        media::{Arrivals, Media},
    },
    ports::{StoreError, inbox::Job},
};

pub async fn arrivals(database: &Database, chat: &Chat, set: &str) -> Result<Arrivals, StoreError> {
    let rows =
        driver::query("SELECT body, received_at FROM inbox WHERE photo_set = $1 AND chat = $2");
    let mut arrivals = Arrivals::default();
    for row in rows.bind(set).bind(chat.key()).fetch_all(&database.readers).await? {
        arrivals.last_at = arrivals.last_at.max(row.instant("received_at")?);
        arrivals.places.extend(media(&row).and_then(|media| media.set));
    }
    Ok(arrivals)
}

pub async fn take(database: &Database, job: &Job, set: &str) -> Result<Vec<Media>, StoreError> {
    let query = |statement: &'static str| {
        driver::query(statement).bind(set).bind(job.event.chat.key()).bind(job.event.id.as_str())
    };
    let mut transaction = database.begin().await?;
    inbox::hold_claim(&mut transaction, &job.claim).await?;
    let take = query(
        "UPDATE inbox SET led_by = $3, state = CASE WHEN event_id = $3 THEN state ELSE 'done' END
         WHERE photo_set = $1 AND chat = $2 AND state = 'open' AND led_by IS NULL
           AND EXISTS (SELECT 1 FROM inbox AS own WHERE own.event_id = $3 AND own.led_by IS NULL)",
    );
    take.execute(&mut transaction).await?;
    let taken = query(
        "SELECT body FROM inbox WHERE photo_set = $1 AND chat = $2 AND led_by = $3 ORDER BY occurred_at, seq",
    );
    let taken = taken.fetch_all(&mut transaction).await?;
    transaction.commit().await?;
    Ok(taken.iter().filter_map(media).collect())
}

/// `None` if the photo has been unsent.
fn media(row: &Row) -> Option<Media> {
    match row.json("body") {
        Ok(Body::Media(media)) => Some(media),
        _ => None,
    }
}
