//! The right to talk to Notion, which one process holds at a time.

use std::time::Duration;

use tokio::time::sleep;

use crate::{adapters::notion::sync::mirror::Mirror, ports::StoreError};

const LEASE: Duration = Duration::from_secs(8);
const RENEW_EVERY: Duration = Duration::from_secs(2);

/// For the length of one pass.
pub struct Lease<'a> {
    mirror: &'a Mirror,
    holder: &'a str,
    pub is_held: bool,
}

impl<'a> Lease<'a> {
    pub fn new(mirror: &'a Mirror, holder: &'a str) -> Self {
        Self { mirror, holder, is_held: false }
    }

    /// Takes or renews it. A new holder also inherits the last holder's use of the rate limit.
    pub async fn hold(&mut self) -> Result<bool, StoreError> {
        let is_ours = self.take().await?;
        if is_ours && !std::mem::replace(&mut self.is_held, true) {
            let settled_at = self.mirror.ledger.rate_settled_at().await?;
            self.mirror.client.limiter.inherit(self.mirror.time_until(settled_at)).await;
        }
        Ok(is_ours)
    }

    /// Returns only when it is lost.
    pub async fn keep(&self) -> Result<(), StoreError> {
        loop {
            sleep(RENEW_EVERY).await;
            if !self.take().await? {
                return Ok(());
            }
        }
    }

    /// Nobody can take it again before `pause` is over.
    pub async fn release(self, pause: Duration) -> Result<(), StoreError> {
        if !self.is_held {
            return Ok(());
        }
        let (now, debt) = (self.mirror.clock.now(), self.mirror.client.limiter.debt().await);
        self.mirror.ledger.release_lease(self.holder, now + pause, now + debt).await
    }

    async fn take(&self) -> Result<bool, StoreError> {
        let now = self.mirror.clock.now();
        self.mirror.ledger.take_lease(self.holder, now, now + LEASE).await
    }
}
