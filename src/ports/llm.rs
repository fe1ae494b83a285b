//! A language model that can use tools.

use async_trait::async_trait;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::tool::ToolDefinition;
use crate::domain::chat::{
    media::File,
    turn::{ExitReason, Usage},
};

/// The tool loop lives behind this port, because some engines run it themselves.
#[async_trait]
pub trait LlmPort: Send + Sync {
    /// Runs the model and the tools that it calls until the turn ends. It cannot fail: every
    /// failure is an exit reason. Calls run one at a time, in order, and a call that has started
    /// is allowed to finish, whatever the deadline.
    async fn llm(&self, prompt: Prompt, tools: &[ToolDefinition]) -> LlmOutcome;
}

#[derive(Debug, Clone)]
pub struct Prompt {
    /// The same bytes on every turn, so that providers can cache it.
    pub system: String,
    /// The user message, in order.
    pub parts: Vec<Part>,
    pub max_rounds: u32,
    pub deadline: Instant,
    pub cancel: CancellationToken,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    /// Background, which may be left out when the model's context is too small for it.
    History(String),
    Text(String),
    /// A picture or a PDF. Files are shown in order, before the text.
    File(File),
}

impl Part {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::History(text) | Self::Text(text) => Some(text),
            Self::File(_) => None,
        }
    }

    pub fn file(&self) -> Option<&File> {
        match self {
            Self::File(file) => Some(file),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LlmOutcome {
    /// The model's closing words.
    pub text: String,
    /// What it wrote beside each round of actions that all succeeded, such as a caveat. Words beside
    /// a look-up or a failed call were written without knowing the result, and are left out.
    pub asides: Vec<String>,
    pub exit: ExitReason,
    pub usage: Usage,
    /// What the turn showed about the engines that it tried.
    pub engines: Vec<EngineReport>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EngineReport {
    /// As in `MISHU_MODEL`.
    pub engine: String,
    pub health: EngineHealth,
}

/// Passing faults are left out, since the owner can do nothing about them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EngineHealth {
    Working,
    BadKey,
    NoCredit,
    /// It will turn every request down: the model is unknown, say, or takes no tools.
    Refusing,
}
