//! What a tick does.

use std::time::Duration;

use async_trait::async_trait;
use tokio::time::{sleep, timeout};

use super::IdleExit;
use crate::ports::{
    StoreError,
    wake::{Tick, TickPort},
};

/// Within the 30 seconds that cron services commonly wait. The workers carry on afterwards.
const LIMIT: Duration = Duration::from_secs(15);
const PULL_LIMIT: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

#[async_trait]
impl TickPort for IdleExit {
    async fn tick(&self, tick: Tick) -> Result<(), StoreError> {
        let in_hand = self.ticks.in_hand.token();
        self.ticks.first_at.get_or_init(|| self.clock.now());
        self.mirror.iter().for_each(|mirror| mirror.pull_soon());
        self.wake_workers();
        let finished = timeout(LIMIT, self.finish_what_is_due(tick)).await;
        drop(in_hand);
        self.wakers.idle_exit.notify_one();
        finished.unwrap_or_else(|_| {
            tracing::warn!("a tick is answered with sends still pending");
            Ok(())
        })
    }
}

impl IdleExit {
    async fn finish_what_is_due(&self, tick: Tick) -> Result<(), StoreError> {
        if tick != Tick::Heartbeat || self.settings.heartbeat.is_some() {
            self.log.note_tick(tick, self.clock.now()).await?;
        }
        self.scheduler.queue_due().await?;
        // Some hosts stop the CPU with the answer, and the pull may bring a reminder that is due.
        if let Some(mirror) = &self.mirror {
            timeout(PULL_LIMIT, mirror.pulled()).await.ok();
            self.scheduler.queue_due().await?;
        }
        // The store is asked, not the outbox sender, since another instance may be the one to send.
        let mut pause = FIRST_PAUSE;
        while self.has_sends().await? {
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        Ok(())
    }
}
