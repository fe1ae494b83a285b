//! Lets readers wait for a load that is moving, and not for one that is stuck.

use std::time::Duration;

use tokio::{
    sync::watch,
    time::{Instant, timeout, timeout_at},
};

const READERS_PATIENCE: Duration = Duration::from_secs(4);
const READERS_LONGEST_WAIT: Duration = Duration::from_secs(15);

/// When the running load last moved, if one is running.
#[derive(Default)]
pub struct LoadProgress(watch::Sender<Option<Instant>>);

impl LoadProgress {
    pub fn moved(&self) {
        self.0.send_replace(Some(Instant::now()));
    }

    /// Like [`Self::moved`], for work that is only sometimes part of a load.
    pub fn moved_if_running(&self) {
        if self.0.borrow().is_some() {
            self.moved();
        }
    }

    pub fn stopped(&self) {
        self.0.send_replace(None);
    }

    pub async fn wait(&self) {
        timeout(READERS_LONGEST_WAIT, self.stopped_or_stuck_for(READERS_PATIENCE)).await.ok();
    }

    pub async fn stopped_or_stuck_for(&self, patience: Duration) {
        let mut progress = self.0.subscribe();
        loop {
            let Some(moved_at) = *progress.borrow_and_update() else { return };
            if timeout_at(moved_at + patience, progress.changed()).await.is_err() {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures_util::FutureExt;

    #[tokio::test(start_paused = true)]
    async fn a_stuck_load_delays_only_the_first_readers() {
        let progress = LoadProgress::default();
        assert!(progress.wait().now_or_never().is_some());
        progress.moved();
        let started = Instant::now();
        progress.wait().await;
        progress.wait().await;
        assert_eq!(started.elapsed(), READERS_PATIENCE);
    }

    #[tokio::test(start_paused = true)]
    async fn an_endless_load_is_not_waited_for_forever() {
        let progress = LoadProgress::default();
        let started = Instant::now();
        let loading = async {
            loop {
                progress.moved();
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        };
        tokio::select! { biased; () = loading => {}, () = progress.wait() => {} }
        assert_eq!(started.elapsed(), READERS_LONGEST_WAIT);
    }
}
