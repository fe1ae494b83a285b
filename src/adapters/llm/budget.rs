//! How many times a turn may ask a model for its next step.

pub const MAX_FREE_ROUNDS: u32 = 3;

/// Counts rounds. Retries are counted elsewhere, and never spend one.
#[derive(Debug)]
pub struct IterationBudget {
    max_rounds: u32,
    spent: u32,
    free_rounds: u32,
}

impl IterationBudget {
    pub fn new(max_rounds: u32) -> Self {
        Self { max_rounds, spent: 0, free_rounds: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.left() == 0
    }

    /// The grace call is counted here too, so `spent` can pass the limit by one.
    pub fn consume(&mut self) {
        self.spent = self.spent.saturating_add(1);
    }

    /// Gives back the round of an engine that failed, so that the next engine can use it.
    pub fn refund(&mut self) {
        self.spent = self.spent.saturating_sub(1);
    }

    /// The round was made, and is still counted as a call.
    pub fn waive(&mut self) {
        self.free_rounds = MAX_FREE_ROUNDS.min(self.free_rounds + 1);
    }

    pub fn left(&self) -> u32 {
        (self.max_rounds + self.free_rounds).saturating_sub(self.spent)
    }

    pub fn spent(&self) -> u32 {
        self.spent
    }
}
