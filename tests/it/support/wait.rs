//! Waiting on conditions.

use std::time::{Duration, Instant};

/// Only ever reached by a failing test, so it can be generous to a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until `probe` gives something, and fails the test if it never does.
pub async fn until_some<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    until_some(what, async || holds().then_some(())).await;
}
