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
            query::{Found, Order, RecordQuery},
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
    /// The largest or smallest entries of each currency.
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
    Nothing,
    /// No record has the words at any time. With the names of those that have some of them.
    Unmentioned {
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
        let (mut inquiry, is_known) = self.settle_words(inquiry).await?;
        let figure = if is_known { self.widening_figure(&mut inquiry).await? } else { None };
        if let Some(figure) = figure {
            return self.answered(inquiry, figure, None).await;
        }
        // A note may say what no entry does: when the passport expires, or how much the rent is.
        let is_open = inquiry.query.period.is_none() || inquiry.is_period_assumed;
        if let Some(words) = inquiry.query.text.as_ref().filter(|_| is_open)
            && let Some(facts) = self.known_fact(words).await?
        {
            return Ok(facts);
        }
        match inquiry.query.text.clone().filter(|_| !is_known) {
            Some(words) => self.nearest(inquiry, words).await,
            None => {
                let figure = self.without_figure(&inquiry).await?;
                self.answered(inquiry, figure, None).await
            }
        }
    }

    /// For words that no record has in full.
    async fn nearest(&self, mut inquiry: Inquiry, words: String) -> Result<Outcome, StoreError> {
        let mut near_misses = self.near_misses(&inquiry.query).await?;
        if let Some(name) = name_within(&words, &near_misses) {
            inquiry.query.text = Some(name);
            let figure = match self.widening_figure(&mut inquiry).await? {
                Some(figure) => figure,
                None => self.without_figure(&inquiry).await?,
            };
            return self.answered(inquiry, figure, Some(words)).await;
        }
        if !is_name(&words, self.calendar) {
            return Ok(Outcome::Refused(Refusal::QuestionNotUnderstood));
        }
        near_misses.truncate(MAX_NEAR_MISSES);
        self.answered(inquiry, Figure::Unmentioned { near_misses }, None).await
    }

    /// A period that was only assumed gives way to all time, if the thing is not in it.
    async fn widening_figure(&self, inquiry: &mut Inquiry) -> Result<Option<Figure>, StoreError> {
        let figure = self.figure(inquiry).await?;
        if figure.is_some() || !inquiry.is_period_assumed || inquiry.query.text.is_none() {
            return Ok(figure);
        }
        inquiry.query.period = None;
        self.figure(inquiry).await
    }

    /// With no time to come the last one is worth knowing, and the other way round.
    async fn without_figure(&self, inquiry: &Inquiry) -> Result<Figure, StoreError> {
        let other = match inquiry.measure {
            _ if inquiry.query.period.is_some() => None,
            Measure::Next | Measure::When => self.last(&inquiry.query).await?,
            Measure::Last => self.next(&inquiry.query).await?,
            _ => None,
        };
        Ok(other.unwrap_or(Figure::Nothing))
    }

    /// Adds what the figure covers, and what it leaves out.
    async fn answered(
        &self,
        inquiry: Inquiry,
        figure: Figure,
        instead_of: Option<String>,
    ) -> Result<Outcome, StoreError> {
        use Measure::*;
        let query = &inquiry.query;
        let (covers, uncategorised) = match inquiry.measure {
            Sum | Average | AveragePer(_) | Against(_) => {
                tokio::try_join!(self.covered(query), self.uncategorised_beside(query))?
            }
            Count | Between => (self.covered(query).await?, None),
            _ => (Vec::new(), None),
        };
        let answer = Answer { inquiry, figure, instead_of, covers, uncategorised };
        Ok(Outcome::Answered(Box::new(answer)))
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
            Measure::Largest => self.extremes(query, Order::Largest, 1).await,
            Measure::Top(count) => self.extremes(query, Order::Largest, count).await,
            Measure::Smallest => self.extremes(query, Order::Smallest, 1).await,
            Measure::Between => self.between(query).await,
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
        let Some(loosest) = wordings.last().filter(|_| inquiry.measure != Measure::Between) else {
            return Ok((inquiry, true));
        };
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
