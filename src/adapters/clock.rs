//! The system's clock.

use chrono::{DateTime, Utc};

use crate::ports::clock::ClockPort;

pub struct SystemClock;

impl ClockPort for SystemClock {
    fn now(&self) -> DateTime<Utc> {
        Utc::now()
    }
}
