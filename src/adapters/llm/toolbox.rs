//! Runs a model's calls and remembers them, so that no action runs twice and a model that is
//! going nowhere is stopped.

use serde_json::{Map, Value};
use tracing::{Instrument, info_span};

use super::{guards, model::Call, prompts};
use crate::{
    domain::chat::turn::ExitReason,
    ports::tool::{Effect, Flow, ToolCall, ToolDefinition, ToolResult},
};

const MAX_RESULT_BYTES: usize = 32 * 1024;
/// Rounds in a row in which no call could be run.
const MAX_INVALID_ROUNDS: usize = 3;
/// Rounds in a row that brought nothing new, so the limit is the third time that a call is made.
const MAX_REPEATED_ROUNDS: usize = 2;

pub struct Toolbox<'a> {
    pub tools: &'a [ToolDefinition],
    finished: Vec<Finished<'a>>,
    verdicts: Vec<(u32, Verdict)>,
}

/// A call whose handler ran.
struct Finished<'a> {
    round: u32,
    tool: &'a str,
    arguments: Map<String, Value>,
    result: ToolResult,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    New,
    Repeated,
    Invalid,
}

impl<'a> Toolbox<'a> {
    pub fn new(tools: &'a [ToolDefinition]) -> Self {
        Self { tools, finished: Vec::new(), verdicts: Vec::new() }
    }

    /// Every call gets a result, also one that cannot or must not be run.
    pub async fn run(
        &mut self,
        call: &Call,
        round: u32,
        calls_after: usize,
        words: &str,
    ) -> ToolResult {
        let checked = guards::find_tool(&call.name, self.tools)
            .and_then(|tool| Ok((tool, guards::parse_arguments(&call.arguments)?)));
        let (verdict, result) = match checked {
            Ok((tool, arguments)) => {
                self.run_once(
                    tool,
                    ToolCall { arguments, round, calls_after, has_words: !words.is_empty() },
                )
                .await
            }
            Err(fault) => (Verdict::Invalid, ToolResult::error(fault)),
        };
        self.verdicts.push((round, verdict));
        result
    }

    async fn run_once(
        &mut self,
        tool: &'a ToolDefinition,
        call: ToolCall,
    ) -> (Verdict, ToolResult) {
        let (round, mut arguments) = (call.round, call.arguments.clone());
        // To a model, a null and an argument left out are the same thing.
        arguments.retain(|_, value| !value.is_null());
        // Only earlier rounds count: two equal calls in one batch are two coffees.
        let mut earlier = self.finished.iter().filter(|finished| {
            finished.round < round && finished.tool == tool.name && finished.arguments == arguments
        });
        let success = earlier.clone().find(|finished| !finished.result.is_error);
        if let (Effect::Action, Some(done)) = (tool.effect, success) {
            let mut content = format!("{} {}", prompts::ALREADY_DONE, done.result.content);
            guards::cap(&mut content, MAX_RESULT_BYTES);
            return (Verdict::Repeated, ToolResult::success(content, Flow::Continue));
        }

        let span = info_span!("tool_call", tool = tool.name);
        let mut result = (tool.handler)(call).instrument(span).await;
        guards::cap(&mut result.content, MAX_RESULT_BYTES);
        let repeated = earlier.any(|finished| finished.result == result);
        self.finished.push(Finished { round, tool: &tool.name, arguments, result: result.clone() });
        (if repeated { Verdict::Repeated } else { Verdict::New }, result)
    }

    /// Why more rounds would be wasted, if they would.
    pub fn stuck(&self) -> Option<ExitReason> {
        let latest_rounds_where_all = |holds: fn(Verdict) -> bool| {
            let rounds = self.verdicts.chunk_by(|one, next| one.0 == next.0).rev();
            rounds.take_while(|calls| calls.iter().all(|(_, verdict)| holds(*verdict))).count()
        };
        if latest_rounds_where_all(|it| it == Verdict::Invalid) >= MAX_INVALID_ROUNDS {
            Some(ExitReason::InvalidToolCalls)
        } else if latest_rounds_where_all(|it| it == Verdict::Repeated) >= MAX_REPEATED_ROUNDS {
            Some(ExitReason::RepeatedToolCalls)
        } else {
            None
        }
    }

    /// Whether the round did nothing but actions, and each of them succeeded.
    pub fn has_only_acted(&self, results: &[(Call, ToolResult)]) -> bool {
        results.iter().all(|(call, result)| {
            let tool = guards::find_tool(&call.name, self.tools);
            !result.is_error && tool.is_ok_and(|tool| tool.effect == Effect::Action)
        })
    }

    pub fn was_called(&self) -> bool {
        !self.verdicts.is_empty()
    }

    pub fn finished_as_text(&self) -> Vec<String> {
        let describe = |Finished { tool, arguments, result, .. }: &Finished| {
            format!("{tool} {} -> {}", Value::from(arguments.clone()), result_as_text(result))
        };
        self.finished.iter().map(describe).collect()
    }
}

/// For wherever there is no error flag.
pub fn result_as_text(result: &ToolResult) -> String {
    match result.is_error {
        true => format!("{} {}", prompts::ERROR_PREFIX, result.content),
        false => result.content.clone(),
    }
}
