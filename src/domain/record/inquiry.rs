//! A question that code answers: which records it is about, and what is to be worked out of them.

use serde::{Deserialize, Serialize};
use strum::EnumString;

use super::{
    RecordKind,
    query::{Order, RecordQuery},
};
use crate::domain::time::Period;

/// Stored as JSON with its answer, for the button and for a follow-up.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inquiry {
    pub query: RecordQuery,
    pub measure: Measure,
    /// The query's words without their verbs, for a notebook in which no record has them all.
    pub looser: Option<String>,
    /// The question named no period, so one with nothing in it gives way to all time.
    pub is_period_assumed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The records themselves.
    Rows,
    Sum,
    Count,
    /// Of each entry.
    Average,
    AveragePer(Stretch),
    Largest,
    /// So many of the largest.
    Top(u32),
    Smallest,
    /// The largest group first.
    By(Grouping),
    /// The total of each of the query's wordings, the largest first.
    Between,
    /// The query's period against this one.
    Against(Period),
    /// The latest entry against the one before it.
    AgainstPrevious,
    /// Income less spending.
    Net,
    First,
    Last,
    Next,
    /// The next time if there is one, and otherwise what a note says, or the last time.
    When,
    /// What is planned in the period, and what is left of it.
    Busy,
    /// The first gaps of so many minutes.
    FreeFor(u32),
    /// The events that took place and the tasks that were finished.
    Doings,
    Review,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stretch {
    Day,
    Week,
    Month,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Grouping {
    Content,
    Category,
    Day,
    Weekday,
    Month,
}

impl Inquiry {
    /// Only whole matches count, so that "taxi to the airport" does not add up "train to Osaka".
    /// Where no kind is given, a question of money is about spending.
    pub fn new(measure: Measure, mut query: RecordQuery) -> Self {
        if query.kinds.is_empty() && measure.is_of_money() {
            query.kinds.push(RecordKind::Expense);
            query.kinds.extend((measure == Measure::Sum).then_some(RecordKind::Income));
        }
        let query = RecordQuery { whole_match: true, ..query };
        Self { query, measure, looser: None, is_period_assumed: false }
    }

    /// The question for the rows behind the answer.
    pub fn rows(&self) -> Self {
        let mut query = self.query.clone();
        query.order = match self.measure {
            Measure::Largest | Measure::Top(_) => Order::Largest,
            Measure::Smallest => Order::Smallest,
            Measure::Last | Measure::When | Measure::AgainstPrevious => Order::Latest,
            _ if query.period.is_some() => Order::Earliest,
            _ => Order::Latest,
        };
        Self { query, measure: Measure::Rows, ..self.clone() }
    }
}

impl Measure {
    pub fn is_of_money(self) -> bool {
        use Measure::*;
        matches!(
            self,
            Sum | Average
                | AveragePer(_)
                | Largest
                | Top(_)
                | Between
                | Smallest
                | By(_)
                | Against(_)
                | AgainstPrevious
        )
    }

    pub fn looks_ahead(self) -> bool {
        matches!(self, Self::Next | Self::When | Self::Busy | Self::FreeFor(_))
    }
}
