//! Language models behind [`LlmPort`].
//!
//! From the outside in: `chain` tries engines in order; `tool_loop` is the engine for any model
//! that answers one request at a time; `transport` streams one such answer; and a provider's own
//! module adds only its wire format. `turn` is what they all share while a message is answered.

mod anthropic;
mod api_error;
mod budget;
mod chain;
mod claude_agent;
mod failure;
mod gemini;
mod guards;
mod json;
mod learned;
mod model;
mod openai;
mod probe;
mod prompts;
mod retry;
mod sse;
#[cfg(test)]
mod tests;
mod tool_loop;
mod toolbox;
mod transcript;
mod transcription;
mod transport;
mod turn;

use std::{path::PathBuf, sync::Arc, time::Duration};

use secrecy::SecretString;
use strum::{Display, EnumString, VariantNames};

#[cfg(test)]
pub use self::sse::SseReader;
use self::{
    anthropic::Anthropic,
    chain::{Chain, Engine},
    claude_agent::ClaudeAgent,
    gemini::Gemini,
    openai::OpenAi,
    tool_loop::ToolLoop,
};
pub use self::{
    probe::{ProbeError, probe},
    transcription::Transcriber,
};
use crate::ports::llm::LlmPort;

/// `engines` are in fallback order.
pub fn build(client: reqwest::Client, engines: Vec<EngineSettings>) -> Arc<dyn LlmPort> {
    let engines = engines.into_iter().map(|settings| {
        let name = settings.to_string();
        (name, engine(client.clone(), settings))
    });
    Arc::new(Chain::new(engines))
}

fn engine(client: reqwest::Client, settings: EngineSettings) -> Box<dyn Engine> {
    match settings.kind {
        EngineKind::Anthropic => Box::new(ToolLoop(Anthropic::new(client, settings))),
        EngineKind::Gemini => Box::new(ToolLoop(Gemini::new(client, settings))),
        EngineKind::OpenAi => Box::new(ToolLoop(OpenAi::new(client, settings))),
        EngineKind::ClaudeAgent => Box::new(ClaudeAgent(settings)),
    }
}

#[derive(Debug, Clone)]
pub struct EngineSettings {
    pub kind: EngineKind,
    pub model: String,
    /// Without a trailing slash.
    pub base_url: String,
    pub api_key: Option<SecretString>,
    /// How long the engine may send no content. Keep-alives are not content.
    pub stall: Duration,
    /// The Claude CLI, when it is not the `claude` on `PATH`.
    pub command: Option<PathBuf>,
}

/// As in `MISHU_MODEL`.
impl std::fmt::Display for EngineSettings {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.kind, self.model)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantNames)]
pub enum EngineKind {
    /// The Messages API, which llama.cpp and some gateways speak too.
    #[strum(serialize = "anthropic")]
    Anthropic,
    #[strum(serialize = "gemini")]
    Gemini,
    /// Anything that speaks Chat Completions: OpenAI, OpenRouter, Ollama, llama.cpp.
    #[strum(serialize = "openai")]
    OpenAi,
    /// The CLI of the Claude Agent SDK.
    #[strum(serialize = "claude-agent")]
    ClaudeAgent,
}

impl EngineKind {
    /// The settings that hold its key and its base URL.
    pub fn setting_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Anthropic | Self::ClaudeAgent => {
                ("ANTHROPIC_API_KEY", "MISHU_ANTHROPIC__BASE_URL")
            }
            Self::Gemini => ("GEMINI_API_KEY", "MISHU_GEMINI__BASE_URL"),
            Self::OpenAi => ("OPENAI_API_KEY", "MISHU_OPENAI__BASE_URL"),
        }
    }

    pub fn default_base_url(self) -> &'static str {
        match self {
            Self::Anthropic | Self::ClaudeAgent => "https://api.anthropic.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
            Self::OpenAi => "https://api.openai.com/v1",
        }
    }

    pub fn default_model(self) -> &'static str {
        match self {
            Self::Anthropic | Self::ClaudeAgent => "claude-haiku-5-5",
            Self::Gemini => "gemini-3.5-flash-lite",
            Self::OpenAi => "gpt-6-luna",
        }
    }
}
