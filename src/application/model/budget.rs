//! The model that is set, and how much of it a turn and a day may use.

use std::{sync::Arc, time::Duration};

use chrono::Days;

use crate::{
    domain::{
        chat::{turn::Tokens, wording::Calendar},
        time::Period,
    },
    ports::{StoreError, history::HistoryPort, llm::LlmPort, notices::NoticePort},
};

pub struct Model {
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

impl Model {
    /// `unstored` is what the turn in hand has spent, which the history does not have yet.
    pub async fn is_over_daily_cap(
        &self,
        calendar: Calendar,
        unstored: Tokens,
    ) -> Result<bool, StoreError> {
        let Some(cap) = self.budget.daily_tokens else { return Ok(false) };
        let today =
            Period::days(calendar.today(), calendar.today() + Days::new(1), calendar.locale.zone);
        let Tokens { input, cached, output } = unstored;
        let spent = [self.history.tokens_spent(today).await?, input, cached, output];
        Ok(spent.into_iter().fold(0, u64::saturating_add) >= cap)
    }
}
