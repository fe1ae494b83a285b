//! One turn's talk with a model. It runs each call as it comes, and owns what the calls have done.

use futures_util::{FutureExt, future::BoxFuture};
use tokio::time::Instant;

use super::{
    budget::Model,
    catalogue::{ExtraTool, Tool},
    extras::Extras,
    phrases::phrase,
    prompt,
    switchboard::{self, Calls, Request},
    tools::{self, Arguments, Caller, Context, Handled},
    trail::{Deed, Trail},
};
use crate::domain::record::Record;
use crate::{
    application::{operations::Executor, turn::Turn},
    domain::chat::turn::Usage,
    ports::{
        StoreError,
        llm::{LlmOutcome, Prompt},
        tool::{Effect, Flow, ToolCall, ToolDefinition, ToolResult},
    },
};

const MAX_DELEGATIONS: usize = 3;

pub struct Session<'a> {
    pub(super) model: &'a Model,
    pub(super) extras: &'a Extras,
    pub(super) turn: &'a Turn<'a>,
    pub(super) executor: &'a mut Executor,
    pub(super) trail: Trail,
    /// The answer that was sent back, if one was.
    pub(super) first_try: Option<LlmOutcome>,
    tools: Vec<Tool>,
    /// What the user wants borne in mind.
    standing: Vec<Record>,
    deadline: Instant,
}

impl<'a> Session<'a> {
    pub async fn open(
        model: &'a Model,
        extras: &'a Extras,
        turn: &'a Turn<'a>,
        executor: &'a mut Executor,
        mut tools: Vec<Tool>,
    ) -> Result<Self, StoreError> {
        tools.retain(|tool| !turn.is_scheduled() || tool.effect() == Effect::Read);
        let is_long = !turn.shown_files().is_empty() || extras.apply_to(turn);
        let time = if is_long { model.budget.long_deadline } else { model.budget.deadline };
        let mut trail = Trail::default();
        let earlier = turn.conversation.recent.iter().chain(turn.conversation.quoted());
        let said = earlier.map(|earlier| earlier.text.clone()).chain([turn.text().to_owned()]);
        trail.add(0, said.map(Deed::Read));
        trail.add(0, (!turn.shown_files().is_empty()).then_some(Deed::SawFiles));
        let standing = executor.standing().await?.records;
        Ok(Self {
            standing,
            model,
            extras,
            turn,
            executor,
            trail,
            first_try: None,
            tools,
            deadline: Instant::now() + time,
        })
    }

    /// The tools as an engine takes them, and where their calls arrive.
    pub fn connect(&self) -> (Vec<ToolDefinition>, Calls) {
        switchboard::connect(self.tools.iter())
    }

    pub fn prompt(&self) -> Prompt {
        let max_rounds = self.model.budget.max_rounds;
        Prompt {
            system: prompt::system(max_rounds) + &self.extras.instructions(self.turn),
            parts: prompt::parts(self.turn, &self.standing),
            max_rounds,
            deadline: self.deadline,
            cancel: self.turn.message.cancel.clone(),
        }
    }

    /// Runs the model's calls until it has finished. If the store fails, the turn is abandoned and
    /// its event is tried again.
    pub async fn serve(
        &mut self,
        calls: &mut Calls,
        mut asking: BoxFuture<'_, LlmOutcome>,
    ) -> Result<LlmOutcome, StoreError> {
        // A second `llm()` counts its rounds from one again.
        let rounds_before = self.first_try.as_ref().map_or(0, |first| first.usage.rounds);
        loop {
            tokio::select! {
                outcome = &mut asking => return Ok(outcome),
                Some(Request { tool, call, answer }) = calls.recv() => {
                    let call = ToolCall { round: call.round + rounds_before, ..call };
                    answer.send(self.run(tool, call).await?).ok();
                }
            }
        }
    }

    /// Boxed, since a helper's calls come through here again.
    fn run(&mut self, tool: Tool, call: ToolCall) -> BoxFuture<'_, Result<ToolResult, StoreError>> {
        async move {
            let round = call.round;
            self.trail.add(round, [Deed::Called(tool.name().to_owned())]);
            let arguments = Arguments::new(call.clone(), &tool.schema());
            let (executor, caller) = (&mut *self.executor, Caller::Model(self.turn));
            let Handled { result, deeds } = match tool {
                Tool::Record(tool) => {
                    tools::run(tool, &arguments, Context { executor, trail: &self.trail, caller })
                        .await?
                }
                Tool::Remote(tool) => Extras::run_remote(&tool, call, &self.trail).await,
                Tool::Extra(ExtraTool::Delegate) => self.delegate(&arguments).await?,
                Tool::Extra(ExtraTool::ExecuteCode) => {
                    self.extras.run_script(&arguments, executor, &mut self.trail).await?
                }
                Tool::Extra(tool) => {
                    self.extras
                        .run(tool, &arguments, Context { executor, trail: &self.trail, caller })
                        .await?
                }
            };
            self.trail
                .add(round, deeds.into_iter().chain([Deed::Returned(result.content.clone())]));
            Ok(result)
        }
        .boxed()
    }

    /// Asks a helper that only reads, with a context and rounds of its own. It is not offered
    /// `delegate`, which keeps delegation one level deep.
    async fn delegate(&mut self, arguments: &Arguments) -> Result<Handled, StoreError> {
        if let Some(fault) = &arguments.fault {
            return Ok(Handled::error(fault));
        }
        let (model, delegations) = (self.model, self.trail.delegations());
        let spent = delegations.iter().copied().sum::<Usage>().tokens;
        if delegations.len() >= MAX_DELEGATIONS
            || model.is_over_daily_cap(self.turn.calendar, spent).await?
        {
            return Ok(Handled::error(phrase("no_more_helpers", &[])));
        }
        let is_reader = |tool: &&Tool| {
            tool.effect() == Effect::Read && !matches!(tool, Tool::Extra(ExtraTool::Delegate))
        };
        let (tools, mut calls) = switchboard::connect(self.tools.iter().filter(is_reader));
        let prompt = Prompt {
            system: prompt::for_helper(model.budget.max_rounds)
                + &self.extras.instructions(self.turn),
            parts: vec![prompt::task(
                &arguments.text("task").unwrap_or_default(),
                self.turn.calendar,
            )],
            ..self.prompt()
        };
        let outcome = self.serve(&mut calls, model.llm.llm(prompt, &tools)).await?;
        let values = [("exit", outcome.exit.as_str()), ("text", &outcome.text)];
        let handled = match outcome.text.is_empty() {
            true => Handled::error(phrase("helper_failed", &values)),
            false => Handled::success(phrase("helper_said", &values), Flow::Continue),
        };
        Ok(handled.with(Deed::Delegated(outcome.usage)))
    }
}
