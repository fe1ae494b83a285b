//! The right to talk to Notion, which one process holds at a time.

use std::time::Duration;

use tokio::time::sleep;

use super::Worker;
use crate::ports::StoreError;

const LEASE: Duration = Duration::from_secs(8);
const RENEW_EVERY: Duration = Duration::from_secs(2);

impl Worker {
    /// Takes or renews the lease. A new holder also inherits the last holder's use of the rate
    /// limit.
    pub(super) async fn hold_lease(&self, holds_lease: &mut bool) -> Result<bool, StoreError> {
        let is_ours = self.take_lease().await?;
        if is_ours && !std::mem::replace(holds_lease, true) {
            let settled_at = self.mirror.ledger.rate_settled_at().await?;
            self.mirror.client.limiter.inherit(self.time_until(settled_at)).await;
        }
        Ok(is_ours)
    }

    async fn take_lease(&self) -> Result<bool, StoreError> {
        let now = self.mirror.clock.now();
        self.mirror.ledger.take_lease(&self.name, now, now + LEASE).await
    }

    /// Returns only when the lease is lost.
    pub(super) async fn keep_lease(&self) -> Result<(), StoreError> {
        loop {
            sleep(RENEW_EVERY).await;
            if !self.take_lease().await? {
                return Ok(());
            }
        }
    }
}
