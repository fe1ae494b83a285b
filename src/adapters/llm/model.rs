//! What the shared loop needs from a provider, in terms that belong to none of them.

use async_trait::async_trait;
use serde_json::Value;

use super::{failure::Failure, transcript::Transcript};
use crate::domain::chat::turn::Tokens;

#[async_trait]
pub trait Model: Send + Sync {
    /// Makes one request, with no retry. It changes nothing, so it can be dropped or repeated.
    async fn respond(&self, transcript: &Transcript<'_>) -> Result<Response, Failure>;
}

/// A response that reached its end.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Response {
    /// The assistant turn as the provider wants it back, with the signatures and other fields
    /// that we know nothing of.
    pub raw: Value,
    /// Without any thinking.
    pub text: String,
    pub calls: Vec<Call>,
    pub stop: Stop,
    pub tokens: Tokens,
}

/// A call as the model wrote it, so the name may be wrong and the arguments may not be JSON.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stop {
    #[default]
    Complete,
    Cut,
    Refused,
    /// The provider broke off a turn that has no calls, and goes on if it is sent back.
    Paused,
}

/// Local servers leave a model's thinking at the start of its text.
pub fn without_thinking(mut text: &str) -> &str {
    while let Some(thinking) = text.trim_start().strip_prefix("<think>") {
        text = thinking.split_once("</think>").map_or("", |(_, answer)| answer);
    }
    text.trim()
}
