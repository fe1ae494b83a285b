//! The part of a turn that needs a model: whether one may be asked, asking it, and giving it one
//! chance to make good a false claim.

use std::{sync::Arc, time::Duration};

use chrono::Days;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{
    extras::{Extras, Helper},
    honesty::{self, Checked},
    notices,
    phrases::phrase,
    prompt, tools, totals,
    turn::Turn,
};
use crate::{
    domain::{
        time::Period,
        turn::{ExitReason, Tokens, Usage},
    },
    ports::{
        StoreError,
        history::HistoryPort,
        llm::{LlmOutcome, LlmPort, Part, Prompt},
        notices::NoticePort,
        tool::{Effect, ToolDefinition},
    },
};

#[derive(Clone)]
pub struct Consultant {
    pub extras: Arc<Extras>,
    pub llm: Arc<dyn LlmPort>,
    pub history: Arc<dyn HistoryPort>,
    pub notices: Arc<dyn NoticePort>,
    pub budget: TurnBudget,
}

#[derive(Debug, Clone, Copy)]
pub struct TurnBudget {
    pub max_rounds: u32,
    pub deadline: Duration,
    /// For a turn with files or extras, and for a transcription.
    pub long_deadline: Duration,
    /// Across all turns of a local day. `None` is no cap.
    pub daily_tokens: Option<u64>,
}

pub struct Consultation {
    pub exit: ExitReason,
    pub usage: Usage,
    pub words: Checked,
    /// Lines for the owner about the engines themselves.
    pub notices: Vec<String>,
}

impl Consultant {
    pub async fn is_over_daily_cap(&self, turn: &Turn) -> Result<bool, StoreError> {
        let Some(cap) = self.budget.daily_tokens else {
            return Ok(false);
        };
        let today = turn.calendar.today();
        let today = Period::days(today, today + Days::new(1), turn.calendar.locale.zone);
        let Tokens { input, cached, output } = turn.log().extras.delegated.tokens;
        let spent = [self.history.tokens_spent(today).await?, input, cached, output];
        Ok(spent.into_iter().fold(0, u64::saturating_add) >= cap)
    }

    pub async fn consult(
        &self,
        turn: &Arc<Turn>,
        cancel: CancellationToken,
    ) -> Result<Consultation, StoreError> {
        let TurnBudget { max_rounds, deadline, long_deadline, .. } = self.budget;
        let is_long = !turn.files.is_empty() || self.extras.apply_to(turn);
        let deadline = Instant::now() + if is_long { long_deadline } else { deadline };
        let mut prompt = Prompt {
            system: prompt::system(max_rounds) + &self.extras.instructions(turn),
            parts: prompt::parts(turn),
            max_rounds,
            deadline,
            cancel: cancel.clone(),
        };
        let mut tools = tools::for_turn(turn);
        tools.extend(
            self.extras.tools(turn, Helper { consultant: self.clone(), deadline, cancel }).await,
        );
        tools.retain(|tool| !turn.is_read_only || tool.effect == Effect::Read);
        let (mut outcome, mut words) = self.ask(turn, prompt.clone(), &tools).await?;

        // A second try starts afresh, and could run a command again.
        let may_try_again = !turn.is_read_only && !turn.log().extras.has_acted();
        if words.is_false && outcome.exit == ExitReason::Answered && may_try_again {
            tracing::warn!("the model claimed a write that it did not make");
            turn.log().start_over();
            prompt.parts.push(Part::Text(phrase("false_claim", &[])));
            prompt.max_rounds = max_rounds.saturating_sub(outcome.usage.rounds).max(1);
            let first = outcome;
            (outcome, words) = self.ask(turn, prompt, &tools).await?;
            // An apology does not undo the claim; only a write or a record to point at does.
            words.is_false |= turn.changes().is_empty() && turn.log().found.is_empty();
            outcome.usage += first.usage;
            outcome.engines.splice(..0, first.engines);
        }

        outcome.usage += turn.log().extras.delegated;
        self.extras.ask_for_approval(turn).await?;

        // The state of the owner's accounts is none of a group's business.
        outcome.engines.retain(|_| !turn.is_in_group());
        let notices =
            notices::about_engines(&*self.notices, &outcome.engines, turn.calendar.locale.language);
        let notices =
            notices.await.inspect_err(|error| tracing::warn!(%error, "cannot read the notices"));
        Ok(Consultation {
            exit: outcome.exit,
            usage: outcome.usage,
            words,
            notices: notices.unwrap_or_default(),
        })
    }

    async fn ask(
        &self,
        turn: &Arc<Turn>,
        prompt: Prompt,
        tools: &[ToolDefinition],
    ) -> Result<(LlmOutcome, Checked), StoreError> {
        let outcome = self.llm.llm(prompt, tools).await;
        if let Some(error) = turn.log().store_error.take() {
            return Err(error);
        }
        let words =
            honesty::check(turn, &totals::without_own_arithmetic(turn, &outcome.text)).await?;
        Ok((outcome, words))
    }
}
