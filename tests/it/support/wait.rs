//! Waiting on conditions.

use std::time::{Duration, Instant};

/// Only ever reached by a failing test, so it can be generous to a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until `probe` gives something, and fails the test if it never does.
pub async fn until_some<T>(what: &str, probe: impl AsyncFnMut() -> Option<T>) -> T {
    poll(what, Duration::from_millis(5), probe).await
}

/// For a probe that costs enough to slow down what it waits for.
pub async fn until_some_slowly<T>(what: &str, probe: impl AsyncFnMut() -> Option<T>) -> T {
    poll(what, Duration::from_millis(200), probe).await
}

async fn poll<T>(what: &str, pause: Duration, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(pause).await;
    }
}

pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    until_some(what, async || holds().then_some(())).await;
}
