//! Answers an [`Inquiry`]. The store filters, counts and adds, and nothing here is estimated.

mod facts;
mod money;
mod occasions;
mod review;
mod schedule;

use chrono::{DateTime, NaiveDate, Utc, Weekday};

pub use self::review::Review;
use super::{
    executor::Executor,
    outcome::{Findings, Outcome, Refusal},
};
use crate::{
    domain::{
        ledger::{category::Category, statement::Sums},
        reading::facts::{is_name, name_within},
        record::{
            Record, RecordKind,
            inquiry::{Grouping, Inquiry, Measure, Stretch},
            query::{Found, RecordQuery},
        },
        time::{Moment, Period},
    },
    ports::StoreError,
};

const MAX_NEAR_MISSES: usize = 4;

#[derive(Debug, Clone)]
pub struct Answer {
    /// As it was run, which may be with fewer words or a wider period than was asked for.
    pub inquiry: Inquiry,
    pub figure: Figure,
    /// The words that were asked about, where no record has them all and the answer is for some of them.
    pub instead_of: Option<String>,
    /// The commonest names among what was counted by its words.
    pub covers: Vec<String>,
    /// The period's spending that has no category, and so may be missing from one.
    pub uncategorised: Option<Group>,
}

#[derive(Debug, Clone)]
pub enum Figure {
    Sum(Found),
    /// For each kind that has any, the commonest first.
    Count {
        so_far: Vec<(RecordKind, u64)>,
        to_come: u64,
        has_repeating_task: bool,
    },
    /// A total, and what it is divided by.
    Average {
        totals: Vec<(Sums, u64)>,
        per: Option<Stretch>,
    },
    /// The largest or smallest entry of each currency.
    Extremes(Vec<Record>),
    Groups(Grouping, Vec<Group>),
    /// With the same days of the other period, if this one is not over.
    Compared {
        this: Side,
        other: Side,
        same_days: Option<Sums>,
    },
    Net {
        income: Sums,
        spent: Sums,
    },
    /// A record at one of its times.
    Occasion(Box<Record>, Moment),
    Schedule {
        busy: Vec<Record>,
        gaps: Vec<(DateTime<Utc>, DateTime<Utc>)>,
    },
    Review(Box<Review>),
    /// With the names of records that have some of the words.
    Nothing {
        near_misses: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    pub label: Label,
    pub count: u64,
    pub sums: Sums,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Label {
    Name(String),
    Category(Option<Category>),
    Day(NaiveDate),
    Weekday(Weekday),
    /// Its first day.
    Month(NaiveDate),
}

#[derive(Debug, Clone)]
pub struct Side {
    pub period: Period,
    pub sums: Sums,
}

impl Answer {
    pub fn of_total(findings: &Findings) -> Self {
        let inquiry = Inquiry::new(Measure::Sum, findings.query.clone());
        Self {
            inquiry,
            figure: Figure::Sum(findings.found.clone()),
            instead_of: None,
            covers: Vec::new(),
            uncategorised: None,
        }
    }

    /// Those that it shows.
    pub fn records(&self) -> &[Record] {
        match &self.figure {
            Figure::Extremes(records) | Figure::Schedule { busy: records, .. } => records,
            Figure::Occasion(record, _) => std::slice::from_ref(record),
            _ => &[],
        }
    }
}

impl Executor {
    pub(super) async fn inquire(&self, inquiry: Inquiry) -> Result<Outcome, StoreError> {
        let (mut inquiry, mut is_known) = self.settle_words(inquiry).await?;
        let near_misses =
            if is_known { Vec::new() } else { self.near_misses(&inquiry.query).await? };
        let asked_for = inquiry.query.text.clone();
        let nearest = asked_for.as_ref().and_then(|words| name_within(words, &near_misses));
        let instead_of = asked_for.clone().filter(|_| nearest.is_some());
        if let Some(words) =
            asked_for.as_ref().filter(|_| !is_known && inquiry.query.period.is_none())
            && let Some(facts) = self.known_fact(words).await?
        {
            return Ok(facts);
        }
        if nearest.is_some() {
            (inquiry.query.text, is_known) = (nearest, true);
        }
        let mut figure = if is_known { self.figure(&inquiry).await? } else { None };
        if is_known && figure.is_none() && inquiry.is_period_assumed && inquiry.query.text.is_some()
        {
            inquiry.query.period = None;
            figure = self.figure(&inquiry).await?;
        }
        // A note may say what no entry does: when the passport expires, or how much the rent is.
        let is_open = inquiry.query.period.is_none() || inquiry.is_period_assumed;
        let words = inquiry.query.text.clone();
        if let Some(words) = words.as_ref().filter(|_| figure.is_none() && is_open)
            && let Some(facts) = self.known_fact(words).await?
        {
            return Ok(facts);
        }
        if figure.is_none() && inquiry.measure.looks_ahead() && is_known && is_open {
            figure = self.last(&inquiry.query).await?;
        }
        let figure = match (figure, words) {
            (Some(figure), _) => figure,
            (None, Some(words)) if !is_known && !is_name(&words, self.calendar) => {
                return Ok(Outcome::Refused(Refusal::QuestionNotUnderstood));
            }
            (None, _) => Figure::Nothing {
                near_misses: near_misses
                    .into_iter()
                    .take(MAX_NEAR_MISSES)
                    .filter(|_| !is_known)
                    .collect(),
            },
        };
        let is_added_up = matches!(
            inquiry.measure,
            Measure::Sum | Measure::Average | Measure::AveragePer(_) | Measure::Against(_)
        );
        let (covers, uncategorised) = match is_added_up || inquiry.measure == Measure::Count {
            true => tokio::try_join!(
                self.covered(&inquiry.query),
                self.uncategorised_beside(&inquiry.query)
            )?,
            false => (Vec::new(), None),
        };
        let uncategorised = uncategorised.filter(|_| is_added_up);
        Ok(Outcome::Answered(Box::new(Answer {
            inquiry,
            figure,
            instead_of,
            covers,
            uncategorised,
        })))
    }

    /// `None` where no record bears on it.
    async fn figure(
        &self,
        Inquiry { query, measure, .. }: &Inquiry,
    ) -> Result<Option<Figure>, StoreError> {
        let query = &RecordQuery { limit: 0, ..query.clone() };
        match *measure {
            Measure::Sum | Measure::Rows | Measure::Doings => self.sum(query).await,
            Measure::Average => self.average(query).await,
            Measure::AveragePer(stretch) => self.average_per(query, stretch).await,
            Measure::Largest | Measure::Smallest => {
                self.extremes(query, *measure == Measure::Largest).await
            }
            Measure::By(grouping) => {
                let groups = self.groups(query, grouping).await?;
                Ok((!groups.is_empty()).then_some(Figure::Groups(grouping, groups)))
            }
            Measure::Against(other) => self.compare(query, other).await,
            Measure::AgainstPrevious => self.compare_latest(query).await,
            Measure::Net => self.net(query).await,
            Measure::Count => self.count(query).await,
            Measure::First => self.first(query).await,
            Measure::Last => self.last(query).await,
            Measure::Next | Measure::When => self.next(query).await,
            Measure::Busy => self.schedule(query, None).await.map(Some),
            Measure::FreeFor(minutes) => self.schedule(query, Some(minutes)).await.map(Some),
            Measure::Review => Ok(Some(Figure::Review(Box::new(self.review(query.period).await?)))),
        }
    }

    /// Takes the fullest wording that any record has at any time, and says whether there is one. Words
    /// that name a category of the user's own stand for it.
    async fn settle_words(&self, mut inquiry: Inquiry) -> Result<(Inquiry, bool), StoreError> {
        let wordings =
            Vec::from_iter(inquiry.query.text.clone().into_iter().chain(inquiry.looser.take()));
        let Some(loosest) = wordings.last() else { return Ok((inquiry, true)) };
        if let Some(own) = Category::parse(loosest).filter(|_| inquiry.measure.is_of_money())
            && self.categoriser().await?.knows(&own)
        {
            (inquiry.query.text, inquiry.query.category) = (None, Some(own));
            return Ok((inquiry, true));
        }
        for words in wordings {
            inquiry.query.text = Some(words);
            if self.memory.has_words(&self.notebook, &inquiry.query).await? {
                return Ok((inquiry, true));
            }
        }
        Ok((inquiry, false))
    }
}
