//! Holds a model's answer against what its calls did and found. A faulty answer goes back once, with
//! the reason. What is still faulty then is withheld, and the user is told so.

use super::{
    engine_notices,
    guards::{claims, figures},
    phrases::phrase,
    session::Session,
    trail::{Deed, Trail},
};
use crate::{
    application::present::{Remark, Trouble},
    domain::{
        chat::turn::{ExitReason, Usage},
        text::shorten,
    },
    ports::{
        StoreError,
        llm::{LlmOutcome, Part, Prompt},
    },
};

/// Of the results that a second try is shown again.
const CARRIED_UNITS: usize = 16_000;

pub enum Review {
    SendBack(Prompt),
    Accept(LlmOutcome),
}

/// What came of asking a model.
pub struct Consultation {
    pub exit: ExitReason,
    pub usage: Usage,
    pub trail: Trail,
    /// Its words, without those that the guards withheld.
    pub words: String,
    /// It claimed a write in a turn that made none.
    pub has_claimed_falsely: bool,
    /// It claimed more writes than it made.
    pub has_overclaimed: bool,
    pub figures: figures::Verdict,
    /// The request for the owner's tap, and news of the engines.
    pub closing: Vec<Remark>,
}

impl Session<'_> {
    pub async fn review(&mut self, answer: LlmOutcome) -> Result<Review, StoreError> {
        // A second try starts afresh, and could do an action again.
        let may_try_again = self.first_try.is_none()
            && !self.trail.has_acted()
            && answer.exit == ExitReason::Answered;
        let reason = if may_try_again { self.fault_in(&answer.text).await? } else { None };
        let Some(reason) = reason else { return Ok(Review::Accept(answer)) };
        let mut prompt = self.prompt();
        prompt.parts.extend(self.results_so_far().into_iter().chain([reason]).map(Part::Text));
        prompt.max_rounds = prompt.max_rounds.saturating_sub(answer.usage.rounds).max(1);
        self.first_try = Some(answer);
        Ok(Review::SendBack(prompt))
    }

    pub async fn finish(mut self, mut answer: LlmOutcome) -> Result<Consultation, StoreError> {
        let mut has_claimed_falsely = false;
        if let Some(first) = self.first_try.take() {
            let was_false = self.check_claims(&first.text).await?.is_false;
            // An apology does not undo the claim; only a write or a record to point at does.
            has_claimed_falsely = was_false && self.trail.found().is_empty();
            let has_failed =
                Trouble::of(answer.exit).is_some() || answer.exit == ExitReason::BudgetSummarized;
            if !was_false && !self.trail.has_acted() && has_failed {
                (answer.text, answer.exit) = (first.text, first.exit);
            }
            answer.usage += first.usage;
            answer.engines.splice(..0, first.engines);
        }
        answer.usage += self.trail.delegations().into_iter().sum();
        let claims = self.check_claims(&all_words(&answer)).await?;
        let (words, figures) = figures::check(&claims.text, self.turn, &self.trail);

        let mut closing =
            Vec::from_iter(self.extras.ask_for_approval(&self.trail, self.executor).await?);
        // The state of the owner's accounts is none of a group's business.
        answer.engines.retain(|_| !self.executor.is_in_group());
        match engine_notices::news(&*self.model.notices, &answer.engines).await {
            Ok(news) => closing.extend(news),
            Err(error) => tracing::warn!(%error, "cannot read the notices"),
        }
        Ok(Consultation {
            exit: answer.exit,
            usage: answer.usage,
            trail: self.trail,
            words,
            has_claimed_falsely: has_claimed_falsely || claims.is_false,
            has_overclaimed: claims.overclaims,
            figures,
            closing,
        })
    }

    /// Why the answer must go back, in words for the model.
    async fn fault_in(&self, answer: &str) -> Result<Option<String>, StoreError> {
        if !self.turn.is_scheduled() && self.check_claims(answer).await?.is_false {
            tracing::warn!("the model claimed a write that it did not make");
            return Ok(Some(phrase("false_claim", &[])));
        }
        let doubted = figures::check(answer, self.turn, &self.trail).1.doubted;
        Ok((!doubted.is_empty()).then(|| {
            tracing::warn!("the model gave a figure that does not follow from the records");
            phrase("unsupported_figures", &[("answer", answer), ("figures", &doubted.join(" / "))])
        }))
    }

    async fn check_claims(&self, words: &str) -> Result<claims::Checked, StoreError> {
        claims::check(words, self.turn, &self.trail, self.executor).await
    }

    fn results_so_far(&self) -> Option<String> {
        let results = self.trail.deeds().filter_map(|deed| match deed {
            Deed::Called(text) | Deed::Returned(text) => Some(text.as_str()),
            _ => None,
        });
        let results = shorten(&results.collect::<Vec<_>>().join("\n"), CARRIED_UNITS);
        (!results.is_empty()).then(|| phrase("results_so_far", &[("results", &results)]))
    }
}

/// What the model wrote beside its actions and at the end, each thing once.
fn all_words(answer: &LlmOutcome) -> String {
    let cut_off = answer.exit == ExitReason::Truncated && !answer.text.is_empty();
    let mut pieces: Vec<&str> = answer.asides.iter().map(String::as_str).collect();
    pieces.retain(|aside| !answer.text.contains(aside));
    pieces.push(&answer.text);
    pieces.dedup();
    pieces.join("\n").trim().to_owned() + if cut_off { "…" } else { "" }
}
