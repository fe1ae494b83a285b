//! Mends what was stored while the clock was ahead. A lease, a retry or a reminder's mark that lies
//! in the future would otherwise hold its work up until the clock got there again.

use std::{convert::Infallible, time::Duration};

use chrono::{DateTime, TimeDelta, Utc};
use tokio::time::{Instant, sleep};

use super::connection::{Database, driver};
use crate::ports::{StoreError, clock::ClockPort};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A smaller step is over before anybody would notice. Instances' clocks may differ by as much.
const SLACK: TimeDelta = TimeDelta::seconds(5);
/// Longer than any pause that the Notion sync sets itself. A longer one that Notion asked for is asked for again.
const LONGEST_PAUSE: TimeDelta = TimeDelta::minutes(2);
/// A reminder that went out earlier than this is owed again. After a smaller step it would be a double.
const MUCH_TOO_EARLY: TimeDelta = TimeDelta::hours(12);

impl Database {
    /// Mends the marks now, and whenever the clock steps back, and then calls `wake`. It uses the
    /// store at no other time.
    pub async fn follow_clock(
        &self,
        clock: &dyn ClockPort,
        lease: TimeDelta,
        wake: &(dyn Fn() + Sync),
    ) -> Infallible {
        let mut is_owed = true;
        loop {
            let (wall, steady) = (clock.now(), Instant::now());
            if is_owed {
                match self.pull_back_marks(wall, lease).await {
                    Ok(()) => {
                        is_owed = false;
                        wake();
                    }
                    Err(error) => tracing::warn!(%error, "cannot look for marks in the future yet"),
                }
            }
            sleep(LOOK_EVERY).await;
            if clock.now() + SLACK < wall + steady.elapsed() {
                tracing::warn!("the clock has stepped back");
                is_owed = true;
            }
        }
    }

    async fn pull_back_marks(
        &self,
        now: DateTime<Utc>,
        lease: TimeDelta,
    ) -> Result<(), StoreError> {
        let none = TimeDelta::zero();
        // Each with how far ahead its mark may rightly lie. `$1` is now, and `$2` is that limit.
        let statements = [
            (none, "UPDATE lanes SET free_at = $1 WHERE holder = '' AND free_at > $2"),
            (lease, "UPDATE lanes SET free_at = $1 WHERE free_at > $2"),
            (lease.max(LONGEST_PAUSE), "UPDATE sends SET retry_at = $1 WHERE retry_at > $2"),
            (none, "UPDATE inbox SET received_at = $1 WHERE has_text = 1 AND received_at > $2"),
            (none, "UPDATE outbox SET queued_at = $1 WHERE queued_at > $2"),
            (none, "UPDATE turns SET answered_at = $1 WHERE text_since > $2"),
            (
                none,
                "UPDATE reminders SET through = $1, next_at = 0, revision = revision + 1,
                     armed_at = CASE WHEN armed_at < $1 THEN armed_at ELSE $1 END
                 WHERE through > $2",
            ),
            (LONGEST_PAUSE, "UPDATE notion_mirror SET free_at = $1 WHERE free_at > $2"),
            (
                LONGEST_PAUSE,
                "UPDATE notion_mirror SET rate_settled_at = $1 WHERE rate_settled_at > $2",
            ),
            (none, "UPDATE notion_mirror SET creating_since = $1 WHERE creating_since > $2"),
        ];
        let sent_too_early = [
            (
                MUCH_TOO_EARLY,
                "INSERT INTO reminders (notebook, record_id, armed_at, through, revision)
                 SELECT DISTINCT sent.notebook, record_id, CAST($1 AS BIGINT), CAST($1 AS BIGINT), 0
                 FROM turns JOIN reminders_sent AS sent ON sent.event_id = turns.event_id
                     JOIN records ON records.notebook = sent.notebook AND id = record_id
                 WHERE text_since > $2 AND deleted = 0 ON CONFLICT DO NOTHING",
            ),
            (
                MUCH_TOO_EARLY,
                "DELETE FROM reminders_sent WHERE event_id IN
                     (SELECT event_id FROM turns WHERE text_since > $2 AND text_since > $1)",
            ),
        ];
        let of_rows = [
            (none, "UPDATE notion_rows SET confirmed_at = $1 WHERE confirmed_at > $2"),
            (none, "UPDATE notion_rows SET sent_at = $1 WHERE sent_at > $2"),
            (LONGEST_PAUSE, "UPDATE notion_rows SET retry_at = $1 WHERE retry_at > $2"),
            (LONGEST_PAUSE, "UPDATE notion_rows SET body_due = $1 WHERE body_due > $2"),
            (LONGEST_PAUSE, "UPDATE attachments SET notion_due = $1 WHERE notion_due > $2"),
        ];
        let mut transaction = self.begin().await?;
        let mut lies_ahead = async |query: &'static str| {
            let limit = (now + LONGEST_PAUSE).timestamp_millis();
            driver::query(query)
                .bind(limit)
                .fetch_optional(&mut transaction)
                .await
                .map(|it| it.is_some())
        };
        let mut statements = Vec::from(statements);
        // A channel dates its events by its own clock. If the last lies ahead, ours is behind now.
        let last_event = "SELECT 1 FROM inbox WHERE occurred_at > $1 AND seq =
            (SELECT seq FROM inbox WHERE event_id NOT LIKE 'prompt-%' ORDER BY seq DESC LIMIT 1)";
        if !lies_ahead(last_event).await? {
            statements.extend(sent_too_early);
        }
        // These read every row, so they wait for a sign that the sync has run under a wrong clock.
        if lies_ahead("SELECT 1 FROM notion_mirror WHERE pulled_at > $1 OR free_at > $1").await? {
            statements.extend(of_rows);
        }
        for (ahead, statement) in statements {
            let [now, limit] = [now, now + ahead + SLACK].map(|it| it.timestamp_millis());
            transaction.execute(driver::query(statement).bind(now).bind(limit)).await?;
        }
        Ok(transaction.commit().await?)
    }
}
