//! Watches that each worker gets on with its work, and starts it over when it does not.

use std::{
    panic::AssertUnwindSafe,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use futures_util::FutureExt;
use tokio::time::{Instant, timeout};

use crate::ports::StoreError;

/// A worker that has not finished a pass for this long is reported.
const STALLED_AFTER: Duration = Duration::from_secs(30);
/// A pass is given up after this long. Each of its steps is a transaction, so none is lost.
const LONGEST_PASS: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Pulses {
    pub inbox: Pulse,
    pub outbox: Pulse,
    pub reminders: Pulse,
}

/// Since when the worker has been trying in vain, if it has.
#[derive(Default)]
pub struct Pulse(Mutex<Option<Instant>>);

impl Pulses {
    /// The name of a worker that makes no progress.
    pub fn stalled(&self) -> Option<&'static str> {
        let all = [
            ("reminders", &self.reminders),
            ("the inbox", &self.inbox),
            ("the outbox", &self.outbox),
        ];
        let is_stalled =
            |pulse: &Pulse| pulse.trying_since().is_some_and(|it| it.elapsed() > STALLED_AFTER);
        all.into_iter().find(|(_, pulse)| is_stalled(pulse)).map(|(name, _)| name)
    }
}

impl Pulse {
    /// One look at the store. If it hangs or panics it fails, and the worker's loop begins again.
    pub async fn pass<T>(
        &self,
        pass: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        self.trying_since().get_or_insert_with(Instant::now);
        let done = match timeout(LONGEST_PASS, AssertUnwindSafe(pass).catch_unwind()).await {
            Ok(Ok(outcome)) => outcome?,
            _ => return Err(StoreError::Unavailable("it hung or crashed, and starts over".into())),
        };
        *self.trying_since() = None;
        Ok(done)
    }

    fn trying_since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_pass_that_hangs_is_given_up_and_shows_until_one_succeeds() {
        let pulses = Pulses::default();

        assert!(pulses.reminders.pass::<()>(std::future::pending()).await.is_err());
        assert_eq!(pulses.stalled(), Some("reminders"));

        pulses.reminders.pass(async { Ok(()) }).await.unwrap();
        assert_eq!(pulses.stalled(), None);
    }
}
