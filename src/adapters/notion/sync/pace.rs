//! How often Notion is read. The pauses grow while nothing happens on either side, so that an idle
//! day costs few requests and lets a serverless database sleep.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::Instant;

/// For so many pulls after anything has happened, the pauses are the usual ones.
const ALERT_PULLS: u32 = 15;
const SLOWEST_PULL: u32 = 16;
/// A scan lists every row.
const SLOWEST_SCAN: u32 = 32;

pub struct Pace {
    pub pull_every: Duration,
    scan_every: Duration,
    /// When something last happened, and how many rows had moved by then.
    last: Mutex<(Instant, u64)>,
}

impl Pace {
    pub fn new(pull_every: Duration, scan_every: Duration) -> Self {
        Self { pull_every, scan_every, last: Mutex::new((Instant::now(), 0)) }
    }

    pub fn quicken(&self) {
        self.last().0 = Instant::now();
    }

    /// The pauses after a pull and after a scan. `moved` counts the rows that have ever been synced.
    pub fn pauses(&self, moved: u64) -> (Duration, Duration) {
        let mut last = self.last();
        if last.1 != moved {
            *last = (Instant::now(), moved);
        }
        // A pause that is half of the quiet at its end is as long as the quiet before it.
        let quiet =
            last.0.elapsed().saturating_sub(self.pull_every.saturating_mul(ALERT_PULLS)) / 2;
        let pause = |usual: Duration, slowest| quiet.clamp(usual, usual.saturating_mul(slowest));
        (pause(self.pull_every, SLOWEST_PULL), pause(self.scan_every, SLOWEST_SCAN))
    }

    fn last(&self) -> MutexGuard<'_, (Instant, u64)> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_idle_day_at_ten_thousand_rows_costs_a_tenth_and_a_change_ends_that() {
        let minute = Duration::from_mins(1);
        let pace = Pace::new(minute, 15 * minute);
        let (mut pulled, mut scanned, mut requests) = (Instant::now(), Instant::now(), 0);
        for _ in 0..24 * 60 {
            tokio::time::advance(minute).await;
            let (pull, scan) = pace.pauses(0);
            for (last, pause, cost) in [(&mut pulled, pull, 1), (&mut scanned, scan, 101)] {
                if last.elapsed() >= pause {
                    (*last, requests) = (Instant::now(), requests + cost);
                }
            }
        }
        assert!(requests <= 1_100, "{requests}");
        assert_eq!(pace.pauses(1), (minute, 15 * minute));
    }
}
