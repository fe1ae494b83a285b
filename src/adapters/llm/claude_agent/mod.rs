//! The Claude Agent SDK, which is a CLI that runs the tool loop itself.
//!
//! The CLI cannot go on until we answer its tool calls, so the shared loop can pace it like any
//! model, and every budget and guard holds. One process serves the turn. Only what the CLI has no
//! way to be told (a retry, a nudge, the grace call) takes another, which gets the rounds as text.

mod child;
mod conversation;
mod errors;
mod launch;
mod mcp;
mod round;

use async_trait::async_trait;
use serde_json::Value;
use tokio::sync::Mutex;

use self::conversation::Conversation;
use super::{
    EngineSettings,
    chain::Engine,
    failure::Failure,
    model::{Model, Response, Stop},
    tool_loop::ToolLoop,
    transcript::{Entry, Transcript},
    turn::{Ending, Halt, Turn},
};

pub struct ClaudeAgent(pub EngineSettings);

#[async_trait]
impl Engine for ClaudeAgent {
    async fn run(&self, turn: &mut Turn<'_>) -> Result<Ending, Halt> {
        let max_rounds = turn.budget.left().max(1) + super::budget::MAX_FREE_ROUNDS;
        let paced = ToolLoop(Cli { settings: &self.0, max_rounds, running: Mutex::default() });
        let ending = paced.run(turn).await;
        if let Some(conversation) = paced.0.running.into_inner() {
            conversation.end().await;
        }
        ending
    }
}

/// The CLI of one turn.
struct Cli<'a> {
    settings: &'a EngineSettings,
    /// Stops a CLI that has outlived us.
    max_rounds: u32,
    /// Between responses, only a CLI that is waiting for the results of its calls.
    running: Mutex<Option<Conversation>>,
}

#[async_trait]
impl Model for Cli<'_> {
    async fn respond(&self, transcript: &Transcript<'_>) -> Result<Response, Failure> {
        let mut running = self.running.lock().await;
        let conversation = match (running.take(), transcript.entries.last()) {
            (Some(mut waiting), Some(Entry::Round { results, .. })) => {
                waiting.tools.set_results(results);
                waiting
            }
            (stale, _) => {
                if let Some(stale) = stale {
                    stale.end().await;
                }
                Conversation::start(self.settings, transcript, self.max_rounds)?
            }
        };
        let response =
            running.insert(conversation).next_response(transcript.stall(self.settings.stall)).await;
        let waits =
            response.as_ref().is_ok_and(|it| it.stop == Stop::Complete && !it.calls.is_empty());
        // Left alone, the CLI would retry, or ask again after a refusal, on our bill.
        if let Some(finished) = running.take_if(|_| !waits) {
            finished.end().await;
        }
        response
    }
}

/// Empty where there is no string.
fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}
