//! The loop: ask the model, run its calls, and go on until something ends the turn.

use async_trait::async_trait;
use tracing::{Instrument, info_span};

use super::{
    chain::Engine,
    guards,
    model::{Model, Response, Stop},
    prompts,
    retry::RetryPolicy,
    transcript::{Entry, ToolUse, Transcript},
    turn::{Ending, Halt, Turn},
};
use crate::{
    domain::chat::turn::ExitReason::{self, *},
    ports::tool::Flow,
};

pub struct ToolLoop<M>(pub M);

#[async_trait]
impl<M: Model> Engine for ToolLoop<M> {
    async fn run(&self, turn: &mut Turn<'_>) -> Result<Ending, Halt> {
        let mut transcript = turn.opening();
        loop {
            if let Some(limit) = turn.limit_reached() {
                return self.grace_call(limit, transcript, turn).await;
            }
            let Response { raw, text, calls, stop, .. } = self.ask(&mut transcript, turn).await?;
            match (stop, calls.is_empty()) {
                (Stop::Complete, false) => {}
                (_, true) if guards::is_call_as_text(&text) => return Ok(InvalidToolCalls.into()),
                (Stop::Complete, true) if text.is_empty() => return Ok(EmptyResponse.into()),
                (Stop::Complete, true) => return Ok(Ending { exit: Answered, text }),
                (Stop::Cut | Stop::Paused, true) => return Ok(Ending { exit: Truncated, text }),
                (Stop::Refused, true) => return Ok(Ending { exit: Refused, text }),
                // A call that was cut off may still parse, and would then do the wrong thing.
                (Stop::Cut | Stop::Paused, false) => return Ok(Truncated.into()),
                (Stop::Refused, false) => return Ok(Refused.into()),
            }

            let mut results = Vec::new();
            for (calls_after, call) in (0..calls.len()).rev().zip(calls) {
                turn.check_interrupted()?;
                let result = turn.toolbox.run(&call, turn.budget.spent(), calls_after, &text).await;
                results.push((call, result));
            }
            if !text.is_empty() && turn.toolbox.has_only_acted(&results) {
                turn.asides.push(text);
            }
            if results.iter().all(|(_, result)| result.flow == Flow::End) {
                return Ok(EndedByTool.into());
            }
            if results.iter().all(|(_, result)| result.flow == Flow::ContinueFree) {
                turn.budget.waive();
            }
            transcript.entries.push(Entry::Round { raw, results });
        }
    }
}

impl<M: Model> ToolLoop<M> {
    /// One last request, for words only. Some servers call tools regardless; those calls never run.
    async fn grace_call(
        &self,
        limit: ExitReason,
        mut transcript: Transcript<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<Ending, Halt> {
        transcript.tool_use = ToolUse::Forbidden;
        transcript.entries.push(Entry::Instruction(prompts::GRACE));
        let Response { text, calls, stop, .. } = self.ask(&mut transcript, turn).await?;
        Ok(match limit {
            _ if text.is_empty()
                || !calls.is_empty()
                || guards::is_call_as_text(&text)
                || stop == Stop::Refused =>
            {
                limit.into()
            }
            BudgetExhausted => Ending { exit: BudgetSummarized, text },
            exit => Ending { exit, text },
        })
    }

    /// Spends one round, however many attempts it takes.
    async fn ask(
        &self,
        transcript: &mut Transcript<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<Response, Halt> {
        turn.check_interrupted()?;
        turn.budget.consume();
        let mut policy = RetryPolicy::new(turn.has_fallback);
        loop {
            let span = info_span!("model_call", round = turn.budget.spent());
            match turn.wait_for(self.0.respond(transcript).instrument(span)).await? {
                Ok(response) => {
                    turn.tokens += response.tokens;
                    if !policy.second_chance(&response, transcript) {
                        return Ok(response);
                    }
                }
                Err(failure) => {
                    let Some(pause) = policy.pause(&failure, transcript, turn.time_left()) else {
                        turn.budget.refund();
                        return Err(Halt::Failed(failure));
                    };
                    tracing::info!(%failure, ?pause, "asking the model again");
                    turn.wait_for(tokio::time::sleep(pause)).await?;
                }
            }
            turn.retries += 1;
        }
    }
}
