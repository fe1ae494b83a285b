//! How many times a turn may ask a model for its next step.

/// Counts rounds. Retries are counted elsewhere, and never spend one.
#[derive(Debug)]
pub struct IterationBudget {
    max_rounds: u32,
    spent: u32,
}

impl IterationBudget {
    pub fn new(max_rounds: u32) -> Self {
        Self { max_rounds, spent: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.spent >= self.max_rounds
    }

    /// The grace call is counted here too, so `spent` can pass the limit by one.
    pub fn consume(&mut self) {
        self.spent = self.spent.saturating_add(1);
    }

    /// Gives back the round of an engine that failed, so that the next engine can use it.
    pub fn refund(&mut self) {
        self.spent = self.spent.saturating_sub(1);
    }

    pub fn left(&self) -> u32 {
        self.max_rounds.saturating_sub(self.spent)
    }

    pub fn spent(&self) -> u32 {
        self.spent
    }
}
