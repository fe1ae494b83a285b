//! A cap on what outsiders can make us do.

use std::sync::{Mutex, PoisonError};

use chrono::{DateTime, TimeDelta, Utc};

pub struct Ration {
    a_minute: u32,
    /// Since when, and how many.
    taken: Mutex<(DateTime<Utc>, u32)>,
}

impl Ration {
    pub const fn a_minute(a_minute: u32) -> Self {
        Self { a_minute, taken: Mutex::new((DateTime::UNIX_EPOCH, 0)) }
    }

    pub fn take(&self, now: DateTime<Utc>) -> bool {
        let (since, count) = &mut *self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        if (now - *since).abs() >= TimeDelta::minutes(1) {
            (*since, *count) = (now, 0);
        }
        *count = count.saturating_add(1);
        *count <= self.a_minute
    }
}
