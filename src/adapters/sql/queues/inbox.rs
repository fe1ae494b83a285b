//! The inbox of incoming events. Each chat has a lane, which one worker at a time claims, so that
//! its events are handled in order.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::{outbox, photo_sets, shared_commit};
use crate::{
    adapters::sql::{
        chat::{deleted_records, erasure, history, page, quotes},
        connection::{
            Columns, Database, LULL, Transaction,
            driver::{self, Row},
            ensure_matched, to_json,
        },
    },
    domain::{
        chat::{
            delivery::Purpose,
            event::{Body, ChannelName, Chat, EventId, InboundEvent, ReplyToken},
            group::Member,
            media::{Arrivals, Media},
            outgoing::Outgoing,
            turn::{ExitReason, TurnRecord},
        },
        notebook::NotebookId,
        record::journal::Claim,
    },
    ports::{
        StoreError,
        inbox::{Admitted, InboxPort, Job, Next},
    },
};

/// If the server dies while handling several events, any of them may be the cause, so the attempt
/// is not counted. This caps how often, or an event that crashes a busy server would be retried for
/// ever.
const MAX_PARDONS: i64 = 5;

#[async_trait]
impl InboxPort for Database {
    async fn add(&self, events: &[Admitted], now: DateTime<Utc>) -> Result<(), StoreError> {
        if self.is_sqlite() {
            return shared_commit::add(self, events, now).await;
        }
        // An unsend waits for the write lock, or it could miss a message that is just being
        // finished.
        let is_urgent = matches!(events, [only] if !matches!(only.event.body, Body::Unsent { .. }));
        let mut transaction =
            if is_urgent { self.begin_urgent().await? } else { self.begin().await? };
        for admitted in events {
            insert(&mut transaction, admitted, now).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn claim_next(
        &self,
        now: DateTime<Utc>,
        until: DateTime<Utc>,
    ) -> Result<Next, StoreError> {
        // Looking first spares an idle worker the write lock.
        let lane = driver::query(
            "SELECT chat, free_at FROM lanes
             WHERE EXISTS (SELECT 1 FROM inbox WHERE inbox.chat = lanes.chat AND state = 'open')
             ORDER BY free_at LIMIT 1",
        );
        let Some(lane) = lane.fetch_optional(&self.readers).await? else {
            return Ok(Next::Empty);
        };
        let free_at = lane.instant("free_at")?;
        if free_at > now {
            return Ok(Next::NotBefore(free_at));
        }
        if !self.batcher.lets_a_turn_start() {
            return Ok(Next::NotBefore(now + LULL));
        }

        let lane = lane.text("chat")?;
        let mut transaction = self.begin_replayable().await?;
        let claimed = driver::query(
            "UPDATE lanes SET claim = claim + 1, free_at = $3, holder = $4
             WHERE chat = $1 AND free_at <= $2 RETURNING claim, has_company",
        )
        .bind(&lane)
        .bind(now.timestamp_millis())
        .bind(until.timestamp_millis())
        .bind(self.holder.to_string())
        .fetch_optional(&mut transaction)
        .await?;
        let Some(claimed) = claimed else {
            return Ok(Next::NotBefore(now));
        };
        // `has_company` marks a lane that was handled alongside others. Ending a claim clears it,
        // so if it is still set, the last holder died.
        let pardons_allowed = if claimed.flag("has_company")? { MAX_PARDONS } else { 0 };
        let event = driver::query(
            "UPDATE inbox SET
                 attempts = attempts + CASE WHEN attempts > 0 AND pardons < $2 THEN 0 ELSE 1 END,
                 pardons = pardons + CASE WHEN attempts > 0 AND pardons < $2 THEN 1 ELSE 0 END
             WHERE seq =
                 (SELECT seq FROM inbox WHERE chat = $1 AND state = 'open' ORDER BY occurred_at, seq LIMIT 1)
             RETURNING *",
        );
        let Some(event) =
            event.bind(&lane).bind(pardons_allowed).fetch_optional(&mut transaction).await?
        else {
            return Ok(Next::NotBefore(now));
        };
        let job = job_from_row(&event, Claim { lane, number: claimed.number("claim")? })?;
        mark_concurrent_lanes(&mut transaction, &self.holder.to_string()).await?;
        transaction.commit().await?;
        Ok(Next::Claimed(Box::new(job)))
    }

    async fn renew(&self, claim: &Claim, until: DateTime<Utc>) -> Result<(), StoreError> {
        let lease = driver::query("UPDATE lanes SET free_at = $3 WHERE chat = $1 AND claim = $2");
        let lease = lease.bind(&claim.lane).bind(claim.number).bind(until.timestamp_millis());
        let mut transaction = self.begin_urgent().await?;
        ensure_matched(lease.execute(&mut transaction).await?)?;
        Ok(transaction.commit().await?)
    }

    async fn arrivals(&self, chat: &Chat, set: &str) -> Result<Arrivals, StoreError> {
        photo_sets::arrivals(self, chat, set).await
    }

    async fn take_set(&self, job: &Job, set: &str) -> Result<Vec<Media>, StoreError> {
        photo_sets::take(self, job, set).await
    }

    async fn finish(
        &self,
        job: &Job,
        turn: &TurnRecord,
        reply: &[Outgoing],
        now: DateTime<Utc>,
    ) -> Result<(), StoreError> {
        // The page shows the answer as soon as it is stored.
        let is_for_page = job.event.chat.channel == ChannelName::Page;
        let mut transaction =
            if is_for_page { self.begin().await? } else { self.begin_replayable().await? };
        end_claim(&mut transaction, &job.claim, now).await?;
        driver::query("UPDATE inbox SET state = $2 WHERE event_id = $1")
            .bind(job.event.id.as_str())
            .bind(if turn.exit == ExitReason::Parked { "parked" } else { "done" })
            .execute(&mut transaction)
            .await?;
        history::insert(&mut transaction, &job.notebook, turn).await?;
        erasure::follow_unsend(&mut transaction, &job.notebook, &job.event.body).await?;
        let InboundEvent { chat, id, member, .. } = &job.event;
        for person in member.iter().flat_map(Member::people) {
            let known = driver::query(
                "INSERT INTO members (notebook, id, name) VALUES ($1, $2, $3)
                 ON CONFLICT (notebook, id) DO UPDATE SET name = excluded.name",
            );
            let known = known.bind(job.notebook.as_str()).bind(person.id).bind(person.name);
            known.execute(&mut transaction).await?;
        }
        if is_for_page {
            page::keep(&mut transaction, turn, reply).await?;
        } else {
            outbox::queue(&mut transaction, chat, id, reply, Purpose::Answer, now).await?;
        }
        deleted_records::follow_turn(&mut transaction, &job.notebook, turn).await?;
        Ok(transaction.commit().await?)
    }

    async fn postpone(&self, job: &Job, retry_at: DateTime<Utc>) -> Result<(), StoreError> {
        end_claim(&self.writer, &job.claim, retry_at).await
    }

    async fn release(&self, job: &Job) -> Result<(), StoreError> {
        let mut transaction = self.begin().await?;
        match end_claim(&mut transaction, &job.claim, DateTime::UNIX_EPOCH).await {
            Ok(()) | Err(StoreError::ClaimLost) => {}
            Err(error) => return Err(error),
        }
        driver::query(
            "UPDATE inbox SET attempts = attempts - 1 WHERE event_id = $1 AND attempts > 0",
        )
        .bind(job.event.id.as_str())
        .execute(&mut transaction)
        .await?;
        Ok(transaction.commit().await?)
    }
}

pub async fn insert(
    transaction: &mut Transaction,
    admitted: &Admitted,
    now: DateTime<Utc>,
) -> Result<(), StoreError> {
    let Admitted { event, notebook } = admitted;
    driver::query("INSERT INTO lanes (chat) VALUES ($1) ON CONFLICT DO NOTHING")
        .bind(event.chat.key())
        .execute(&mut *transaction)
        .await?;
    driver::query(
        "INSERT INTO inbox (event_id, chat, notebook, occurred_at, body, reply_token, received_at, state,
                            member, photo_set)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
         ON CONFLICT (event_id) DO UPDATE SET received_at = excluded.received_at
             WHERE inbox.reply_token IS NOT NULL",
    )
    .bind(event.id.as_str())
    .bind(event.chat.key())
    .bind(notebook.as_str())
    .bind(event.occurred_at.timestamp_millis())
    .bind(to_json(&event.body)?)
    .bind(event.reply_token.as_ref().map(ReplyToken::expose))
    .bind(now.timestamp_millis())
    .bind(if event.body.is_silent() { "done" } else { "open" })
    .bind(event.member.as_ref().map(to_json).transpose()?)
    .bind(event.body.photo_set())
    .execute(&mut *transaction)
    .await?;
    quotes::note_received(transaction, admitted).await?;
    erasure::follow_unsend(transaction, notebook, &event.body).await
}

async fn mark_concurrent_lanes(
    transaction: &mut Transaction,
    holder: &str,
) -> Result<(), StoreError> {
    let note = driver::query(
        "WITH held AS (SELECT CASE WHEN COUNT(*) > 1 THEN 1 ELSE 0 END AS many FROM lanes WHERE holder = $1)
         UPDATE lanes SET has_company = (SELECT many FROM held)
         WHERE holder = $1 AND has_company <> (SELECT many FROM held)",
    );
    note.bind(holder).execute(&mut *transaction).await?;
    Ok(())
}

/// Checks the claim by writing its row, so that nobody can take it over before the commit.
pub async fn hold_claim(transaction: &mut Transaction, claim: &Claim) -> Result<(), StoreError> {
    let hold = driver::query("UPDATE lanes SET claim = claim WHERE chat = $1 AND claim = $2");
    ensure_matched(hold.bind(&claim.lane).bind(claim.number).execute(&mut *transaction).await?)
}

/// Raises the claim number, so that a late renewal cannot take the lane again.
async fn end_claim(
    executor: impl Into<driver::On<'_>>,
    claim: &Claim,
    free_at: DateTime<Utc>,
) -> Result<(), StoreError> {
    let end = driver::query(
        "UPDATE lanes SET claim = claim + 1, free_at = $3, holder = '', has_company = 0
         WHERE chat = $1 AND claim = $2",
    );
    let end = end.bind(&claim.lane).bind(claim.number).bind(free_at.timestamp_millis());
    ensure_matched(end.execute(executor).await?)
}

fn job_from_row(row: &Row, claim: Claim) -> Result<Job, StoreError> {
    let event = InboundEvent {
        id: EventId::new(row.text("event_id")?),
        chat: row.chat()?,
        member: row.optional("member", |text| serde_json::from_str(text))?,
        occurred_at: row.instant("occurred_at")?,
        // The outbox decides which answer spends which token.
        reply_token: None,
        // An unreadable body must not block its lane.
        body: row.json("body").unwrap_or(Body::Unsupported),
    };
    let notebook = NotebookId::new(row.text("notebook")?);
    let (attempt, received_at) = (row.number("attempts")?, row.instant("received_at")?);
    Ok(Job { event, notebook, claim, attempt, received_at })
}
