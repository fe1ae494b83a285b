//! The wall clock.

use chrono::{DateTime, Utc};

pub trait ClockPort: Send + Sync {
    fn now(&self) -> DateTime<Utc>;
}

/// Sleeps until the clock shows `at`, or for ever if there is no such time.
pub async fn sleep_until(clock: &dyn ClockPort, at: Option<DateTime<Utc>>) {
    match at {
        Some(at) => tokio::time::sleep((at - clock.now()).to_std().unwrap_or_default()).await,
        None => std::future::pending().await,
    }
}
