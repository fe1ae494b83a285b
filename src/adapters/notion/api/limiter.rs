//! Keeps all requests together inside Notion's 180 a minute.

use std::time::Duration;

use tokio::{
    sync::Mutex,
    time::{Instant, sleep_until},
};

/// 150 requests a minute, which leaves room for the burst and for other programs.
const INTERVAL: Duration = Duration::from_millis(400);
/// Enough to set up the database and write its first row without a pause.
const BURST: u32 = 10;

#[derive(Default)]
pub struct Limiter {
    /// Each request uses up one `INTERVAL`. This is when those of the requests so far will have
    /// passed.
    settled_at: Mutex<Option<Instant>>,
}

impl Limiter {
    pub async fn wait_turn(&self) {
        let mut settled_at = self.settled_at.lock().await;
        let now = Instant::now();
        let next = settled_at.unwrap_or(now).max(now) + INTERVAL;
        sleep_until(now + (next - now).saturating_sub(INTERVAL * BURST)).await;
        *settled_at = Some(next);
    }

    /// How long until the full burst is available again.
    pub async fn debt(&self) -> Duration {
        let settled_at = *self.settled_at.lock().await;
        settled_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(Instant::now()))
    }

    /// Takes on another process's [`Self::debt`]. More than a burst can only come from a wrong
    /// clock.
    pub async fn inherit(&self, debt: Duration) {
        let mut settled_at = self.settled_at.lock().await;
        *settled_at = (*settled_at).max(Some(Instant::now() + debt.min(INTERVAL * BURST)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn no_minute_holds_more_than_180_requests_even_after_a_long_rest() {
        let limiter = Limiter::default();
        limiter.wait_turn().await;
        tokio::time::sleep(Duration::from_secs(3_600)).await;
        let mut times = Vec::new();
        for _ in 0..400 {
            limiter.wait_turn().await;
            times.push(Instant::now());
        }
        assert!(times[9] - times[0] < INTERVAL);
        assert!(times.windows(181).all(|run| run[180] - run[0] > Duration::from_secs(60)));
    }

    #[tokio::test(start_paused = true)]
    async fn processes_that_take_turns_share_one_rate() {
        let (began, mut debt) = (Instant::now(), Duration::ZERO);
        for _ in 0..181 {
            let limiter = Limiter::default();
            limiter.inherit(debt).await;
            limiter.wait_turn().await;
            debt = limiter.debt().await;
        }
        assert!(began.elapsed() > Duration::from_secs(60));
    }
}
