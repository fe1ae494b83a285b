//! `delegate`: a sub-agent that only reads, with a context and rounds of its own.

use std::sync::Arc;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::{
    application::{
        consultation::Consultant,
        phrases::phrase,
        prompt,
        tools::{self, Arguments, tool},
        turn::Turn,
    },
    ports::{
        StoreError,
        llm::{Part, Prompt},
        tool::{Effect, Flow, ToolDefinition, ToolResult},
    },
};

const MAX_DELEGATIONS: u32 = 3;

/// What a sub-agent shares with its turn.
#[derive(Clone)]
pub struct Helper {
    pub consultant: Consultant,
    pub deadline: Instant,
    pub cancel: CancellationToken,
}

impl Helper {
    /// `extras` does not hold this tool, which keeps delegation one level deep.
    pub(super) fn tool(self, turn: &Arc<Turn>, extras: Vec<ToolDefinition>) -> ToolDefinition {
        let all = tools::for_turn(turn).into_iter().chain(extras);
        let readers: Arc<[_]> = all.filter(|tool| tool.effect == Effect::Read).collect();
        tool!(turn, "delegate", Read, move |turn, call| self.clone().run(
            readers.clone(),
            turn,
            call
        ))
    }

    async fn run(
        self,
        tools: Arc<[ToolDefinition]>,
        turn: Arc<Turn>,
        arguments: Arguments,
    ) -> Result<ToolResult, StoreError> {
        if let Some(fault) = arguments.fault {
            return Ok(ToolResult::error(fault));
        }
        let Self { consultant, deadline, cancel } = self;
        turn.log().extras.delegations += 1;
        let has_had_enough = turn.log().extras.delegations > MAX_DELEGATIONS;
        if has_had_enough || consultant.is_over_daily_cap(&turn).await? {
            return Ok(ToolResult::error(phrase("no_more_helpers", &[])));
        }
        let (max_rounds, task) =
            (consultant.budget.max_rounds, arguments.text("task").unwrap_or_default());
        let rules = include_str!("../../../prompts/delegate.md")
            .trim_end()
            .replace("{rounds}", &max_rounds.to_string());
        let prompt = Prompt {
            system: rules + &consultant.extras.instructions(&turn),
            parts: vec![Part::Text(phrase(
                "task",
                &[("now", &prompt::now(&turn)), ("task", &task)],
            ))],
            max_rounds,
            deadline,
            cancel,
        };
        let outcome = consultant.llm.llm(prompt, &tools).await;
        turn.log().extras.delegated += outcome.usage;
        Ok(match outcome.text.as_str() {
            "" => ToolResult::error(phrase("helper_failed", &[("exit", outcome.exit.as_str())])),
            text => ToolResult::success(
                phrase("helper_said", &[("exit", outcome.exit.as_str()), ("text", text)]),
                Flow::Continue,
            ),
        })
    }
}
