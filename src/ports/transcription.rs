//! Speech to text.

use async_trait::async_trait;

use super::BoxError;
use crate::domain::{chat::media::File, text::language::Language};

#[async_trait]
pub trait TranscriptionPort: Send + Sync {
    /// `likely` is only a hint. The text is empty if nothing was said. The caller limits the time.
    async fn transcribe(&self, sound: &File, likely: Language) -> Result<String, BoxError>;
}
