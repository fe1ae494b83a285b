//! The state of one `llm()` call. It outlives any one engine, so a fallback starts with the rounds,
//! the time and the finished calls that the engine before it left.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::{
    budget::IterationBudget,
    failure::Failure,
    toolbox::Toolbox,
    transcript::{Entry, Transcript},
};
use crate::{
    domain::chat::turn::{ExitReason, Tokens, Usage},
    ports::{
        llm::{EngineReport, LlmOutcome, Prompt},
        tool::ToolDefinition,
    },
};

pub struct Turn<'a> {
    prompt: &'a Prompt,
    pub toolbox: Toolbox<'a>,
    pub budget: IterationBudget,
    pub retries: u32,
    pub tokens: Tokens,
    pub engines: Vec<EngineReport>,
    pub asides: Vec<String>,
    /// Whether another engine will be tried if this one fails.
    pub has_fallback: bool,
}

/// How a turn ended. There is no way to make one without a reason.
pub struct Ending {
    pub exit: ExitReason,
    pub text: String,
}

impl From<ExitReason> for Ending {
    fn from(exit: ExitReason) -> Self {
        Self { exit, text: String::new() }
    }
}

/// Why an engine stopped short of an ending of its own.
pub enum Halt {
    /// The deadline passed or the turn was cancelled, which holds for every engine.
    Interrupted(ExitReason),
    /// Another engine may do better.
    Failed(Failure),
}

impl<'a> Turn<'a> {
    pub fn new(prompt: &'a Prompt, tools: &'a [ToolDefinition]) -> Self {
        Self {
            prompt,
            toolbox: Toolbox::new(tools),
            budget: IterationBudget::new(prompt.max_rounds),
            retries: 0,
            tokens: Tokens::default(),
            engines: Vec::new(),
            asides: Vec::new(),
            has_fallback: false,
        }
    }

    /// What an engine starts from. Another engine's raw turns would be refused, so its calls are
    /// carried over as text.
    pub fn opening(&self) -> Transcript<'a> {
        let mut entries = vec![Entry::User(self.prompt.parts.clone())];
        let finished = self.toolbox.finished_as_text();
        if !finished.is_empty() {
            entries.push(Entry::Carried(finished));
        }
        Transcript::new(&self.prompt.system, self.toolbox.tools, entries)
    }

    /// Why the model may call no more tools, if that is so.
    pub fn limit_reached(&self) -> Option<ExitReason> {
        self.toolbox.stuck().or(self.budget.is_spent().then_some(ExitReason::BudgetExhausted))
    }

    pub fn time_left(&self) -> Duration {
        self.prompt.deadline.saturating_duration_since(Instant::now())
    }

    pub fn check_interrupted(&self) -> Result<(), Halt> {
        if self.prompt.cancel.is_cancelled() {
            Err(Halt::Interrupted(ExitReason::Cancelled))
        } else if self.time_left().is_zero() {
            Err(Halt::Interrupted(ExitReason::Deadline))
        } else {
            Ok(())
        }
    }

    /// All waiting goes through here, except for a tool, which must be allowed to finish.
    pub async fn wait_for<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        tokio::select! {
            biased;
            () = self.prompt.cancel.cancelled() => Err(Halt::Interrupted(ExitReason::Cancelled)),
            () = sleep_until(self.prompt.deadline) => Err(Halt::Interrupted(ExitReason::Deadline)),
            done = work => Ok(done),
        }
    }

    pub fn finish(self, Ending { exit, text }: Ending) -> LlmOutcome {
        let needs_no_words = matches!(exit, ExitReason::EndedByTool | ExitReason::Cancelled);
        if text.is_empty() && self.toolbox.was_called() && !needs_no_words {
            tracing::warn!("the turn ended on a tool result that the model never answered");
        }
        let Self { budget, retries, tokens, engines, asides, .. } = self;
        LlmOutcome {
            text,
            asides,
            exit,
            usage: Usage { rounds: budget.spent(), retries, tokens },
            engines,
        }
    }
}
