//! What the owner has already been told, so that it is said once, across restarts.

use async_trait::async_trait;

use super::StoreError;

#[async_trait]
pub trait NoticePort: Send + Sync {
    /// Records that `subject` is in `state`, and says whether it was not before.
    async fn is_news(&self, subject: &str, state: &str) -> Result<bool, StoreError>;

    async fn state(&self, subject: &str) -> Result<Option<String>, StoreError>;

    /// The trouble is over, so it would be news again.
    async fn forget(&self, subject: &str) -> Result<(), StoreError>;
}
