//! Whether reminders will fire, as `doctor` and the page both tell it.

use chrono::{DateTime, TimeDelta, Utc};

#[derive(Debug, Clone, Copy)]
pub struct Arrangement {
    pub has_qstash: bool,
    pub heartbeat: Option<TimeDelta>,
    pub exits_when_idle: bool,
    /// The host stops the server whatever it is waiting for, as Cloud Run does.
    pub is_stopped_by_host: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    CallBooked(DateTime<Utc>),
    Beating,
    HeartbeatMissing,
    QstashUntried,
    StoppedWithoutWaker,
    KeptAwake,
    NeverSleeps,
}

impl Arrangement {
    pub fn outlook(
        self,
        next_call: Option<DateTime<Utc>>,
        since_heartbeat: Option<TimeDelta>,
    ) -> Outlook {
        match (next_call, self.heartbeat) {
            (Some(at), _) => Outlook::CallBooked(at),
            (_, Some(period)) if since_heartbeat.is_some_and(|gap| gap <= period * 2) => {
                Outlook::Beating
            }
            (_, Some(_)) => Outlook::HeartbeatMissing,
            _ if self.has_qstash => Outlook::QstashUntried,
            _ if self.is_stopped_by_host => Outlook::StoppedWithoutWaker,
            _ if self.exits_when_idle => Outlook::KeptAwake,
            _ => Outlook::NeverSleeps,
        }
    }
}
