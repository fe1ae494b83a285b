//! Other calendars, which are read and never written.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use super::StoreError;
use crate::domain::formats::ics::Plan;

#[async_trait]
pub trait SubscriptionsPort: Send + Sync {
    /// A copy of each calendar. An old one is fetched again first, for no longer than `patience`.
    /// Times that name no zone are in `zone`.
    async fn copies(&self, zone: Tz, patience: Duration) -> Result<Vec<CalendarCopy>, StoreError>;
}

#[async_trait]
pub trait CalendarCopiesPort: Send + Sync {
    /// The last good copy of a calendar, and when it was fetched.
    async fn last_copy(&self, key: &str) -> Result<Option<(String, DateTime<Utc>)>, StoreError>;

    /// Also drops the copies of all calendars but the `subscribed`.
    async fn keep_copy(
        &self,
        key: &str,
        text: &str,
        at: DateTime<Utc>,
        subscribed: &[String],
    ) -> Result<(), StoreError>;
}

#[derive(Debug, Clone)]
pub struct CalendarCopy {
    pub plans: Arc<[Plan]>,
    pub flaw: Option<Flaw>,
}

/// Why an answer from a copy may be wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// When it was last fetched.
    Stale(DateTime<Utc>),
    NeverRead,
    /// How many of its events could not be read.
    Partial(usize),
}
