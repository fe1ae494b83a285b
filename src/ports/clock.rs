//! The wall clock.

use std::time::Duration;

use chrono::{DateTime, Utc};

/// A timer does not notice when the machine was suspended or its clock was set.
const LONGEST_NAP: Duration = Duration::from_secs(30);

pub trait ClockPort: Send + Sync {
    fn now(&self) -> DateTime<Utc>;
}

/// Sleeps until the clock shows `at`, or for ever if there is no such time.
pub async fn sleep_until(clock: &dyn ClockPort, at: Option<DateTime<Utc>>) {
    let Some(at) = at else { return std::future::pending().await };
    loop {
        let rest = (at - clock.now()).to_std().unwrap_or_default();
        tokio::time::sleep(rest.min(LONGEST_NAP)).await;
        if rest <= LONGEST_NAP {
            return;
        }
    }
}
