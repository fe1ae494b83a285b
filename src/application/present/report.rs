//! Everything that a reply has to say, before it is put into words.

use itertools::{Either, Itertools};

use super::{
    cards,
    remark::{Remark, Trouble},
};
use crate::{
    application::operations::{
        Accounts, Executor, Figure, Layout, Outcome, Question, Refusal, Shown,
    },
    domain::{
        chat::{
            turn::{ExitReason, Usage},
            turn_state::{Pending, TurnState},
            wording::Calendar,
        },
        record::{
            Record, RecordId,
            journal::{Change, JournalEntry, Progress},
            operation::Operation,
        },
    },
    ports::StoreError,
};

#[derive(Debug)]
pub struct Report {
    /// In the order in which they are said.
    pub parts: Vec<Part>,
    /// Whether the reply has a button that saves the message as a note.
    pub offers_keep: bool,
    pub asks_for_zone: bool,
    pub exit: ExitReason,
    pub usage: Usage,
    /// The tools that ran, or that do what the rules did.
    pub tools: Vec<String>,
    /// The records that a model's answer drew on.
    pub drew_on: Vec<RecordId>,
    /// A model has looked at a period's events.
    pub has_read_calendars: bool,
}

#[derive(Debug)]
pub enum Part {
    Outcome(Outcome),
    Remark(Remark),
    /// A model's, as the guards have passed them.
    Words(String),
}

impl From<Outcome> for Part {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(outcome)
    }
}

impl From<Remark> for Part {
    fn from(remark: Remark) -> Self {
        Self::Remark(remark)
    }
}

impl Default for Report {
    fn default() -> Self {
        Self {
            parts: Vec::new(),
            offers_keep: false,
            asks_for_zone: false,
            exit: ExitReason::QuickRule,
            usage: Usage::default(),
            tools: Vec::new(),
            drew_on: Vec::new(),
            has_read_calendars: false,
        }
    }
}

impl Report {
    pub fn of(part: impl Into<Part>) -> Self {
        let part = part.into();
        let offers_keep = matches!(&part, Part::Outcome(outcome) if outcome.leaves_words_unsaved());
        Self { parts: vec![part], offers_keep, ..Self::default() }
    }

    /// Has the operation carried out as all that its message asks for.
    pub async fn of_executing(
        operation: Operation,
        executor: &mut Executor,
    ) -> Result<Self, StoreError> {
        let changing = operation.choices().find(|it| matches!(it, Operation::Change(..)));
        let tools =
            [changing.unwrap_or(&operation), operation.last_resort()].map(Operation::tool_name);
        let outcome = executor.execute(operation, Progress::Complete).await?;
        let has_named_one = matches!(&outcome, Outcome::Shown(Shown::Erased(_)))
            || matches!(&outcome, Outcome::Changed(it) if !matches!(it.changes.first(), Some(Change::Created(_))));
        let tool = if has_named_one { tools[0] } else { tools[1] }.map(str::to_owned);
        let has_run = !matches!(outcome, Outcome::Asked(_)) && !outcome.is_stuck();
        Ok(Self { tools: tool.filter(|_| has_run).into_iter().collect(), ..Self::of(outcome) })
    }

    /// For an event that had already written when it was interrupted.
    pub fn of_journal(journal: &[JournalEntry]) -> Self {
        let mut report =
            Self { parts: journaled(journal), exit: ExitReason::Resumed, ..Self::default() };
        match journal.last() {
            Some(JournalEntry { change: Change::KeptAsNote(_), .. }) => {
                report.push(Remark::KeptAsNote(Trouble::Stopped));
            }
            Some(JournalEntry { progress: Progress::MoreToCome, .. }) => {
                report.push(Remark::CutShort);
                report.offers_keep = true;
            }
            _ => {}
        }
        report
    }

    /// For an event that keeps failing.
    pub fn of_parked(journal: &[JournalEntry], text: &str) -> Self {
        let mut parts = journaled(journal);
        parts.push(Remark::Parked(text.to_owned()).into());
        Self { parts, offers_keep: !text.is_empty(), exit: ExitReason::Parked, ..Self::default() }
    }

    pub fn push(&mut self, part: impl Into<Part>) {
        self.parts.push(part.into());
    }

    pub fn open_with(&mut self, part: impl Into<Part>) {
        self.parts.insert(0, part.into());
    }

    /// Goes on with what another way of answering has done. The exit stays this one's.
    pub fn append(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.tools.extend(other.tools);
        self.offers_keep |= other.offers_keep;
    }

    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> + Send {
        self.parts.iter().filter_map(|part| match part {
            Part::Outcome(outcome) => Some(outcome),
            Part::Remark(_) | Part::Words(_) => None,
        })
    }

    pub fn changes(&self) -> std::vec::IntoIter<&Change> {
        let changes = self.outcomes().flat_map(|outcome| match outcome {
            Outcome::Changed(changed) => changed.changes.as_slice(),
            _ => &[],
        });
        changes.collect::<Vec<_>>().into_iter()
    }

    /// Adds what may be missing from an answer: records still in Notion, or another calendar's events.
    pub async fn admit_gaps(&mut self, executor: &Executor) -> Result<(), StoreError> {
        if self.has_looked_up() && executor.is_loading().await? {
            self.push(Remark::StillLoading);
        }
        if self.may_show_plans() {
            let flaws = executor.calendar_flaws().await?;
            self.parts.extend(flaws.into_iter().map(|flaw| Remark::Calendar(flaw).into()));
        }
        Ok(())
    }

    fn may_show_plans(&self) -> bool {
        let shows_plans = |outcome: &Outcome| match outcome {
            Outcome::Listed(layout, _) => matches!(layout, Layout::Agenda(_)),
            Outcome::Answered(it) => {
                matches!(it.figure, Figure::Schedule { .. } | Figure::Review(_))
            }
            _ => false,
        };
        self.has_read_calendars || self.outcomes().any(shows_plans)
    }

    fn has_looked_up(&self) -> bool {
        let found_nothing =
            |it: &Outcome| matches!(it, Outcome::Refused(Refusal::QuestionNotUnderstood));
        self.tools.iter().any(|tool| tool == "query_records") || self.outcomes().any(found_nothing)
    }

    pub fn erased(&self) -> impl Iterator<Item = &RecordId> {
        self.outcomes().flat_map(|outcome| match outcome {
            Outcome::Shown(Shown::Erased(ids)) => ids.as_slice(),
            _ => &[],
        })
    }

    pub fn is_stuck(&self) -> bool {
        self.outcomes().any(Outcome::is_stuck)
    }

    /// The records that the reply numbers, in order, or else those that a model drew on.
    pub fn listed(&self) -> Vec<RecordId> {
        let ids = |records: &[Record]| records.iter().map(|record| record.id.clone()).collect();
        let numbered = self.outcomes().find_map(|outcome| match outcome {
            Outcome::Listed(_, it) => Some([it.earlier.clone(), ids(&it.found.records)].concat()),
            Outcome::Answered(answer) => {
                Some(ids(answer.records())).filter(|it: &Vec<_>| !it.is_empty())
            }
            Outcome::Asked(Question::Which { choices, .. }) => Some(ids(choices)),
            _ => None,
        });
        numbered.unwrap_or_else(|| self.drew_on.clone())
    }

    /// What the reply asks and offers, for the next message or a button to go on from.
    pub fn state(&self, calendar: Calendar) -> TurnState {
        let mut state = TurnState { asks_for_zone: self.asks_for_zone, ..TurnState::default() };
        for part in &self.parts {
            match part {
                Part::Outcome(Outcome::Asked(Question::Which { action, .. })) => {
                    state.question = Some(Pending::Which(action.clone()));
                }
                Part::Outcome(Outcome::Asked(Question::Scope(_, scope))) => {
                    state.question = Some(Pending::Scope(scope.clone()));
                }
                Part::Outcome(Outcome::Accounted(Accounts::Report(report)))
                    if state.bars.is_none() =>
                {
                    state.bars = Some(cards::bars(report, calendar));
                }
                Part::Outcome(Outcome::Listed(layout, findings)) => {
                    if state.ticks.is_empty() {
                        state.ticks = cards::ticks(layout, findings, calendar).unwrap_or_default();
                    }
                    state.more.clone_from(&findings.more);
                    state.inquiry.clone_from(&findings.inquiry);
                }
                Part::Outcome(Outcome::Asked(Question::SnoozeTime(_))) => {
                    state.question = Some(Pending::SnoozeTime);
                }
                Part::Outcome(Outcome::Asked(Question::Category(choice))) => {
                    state.category_choice = Some(choice.clone())
                }
                Part::Outcome(Outcome::Shown(Shown::Preview(_))) => {
                    state.question = Some(Pending::Import)
                }
                Part::Outcome(Outcome::Shown(Shown::Erased(ids))) => {
                    state.erased.extend_from_slice(ids)
                }
                Part::Remark(Remark::AskApproval { .. }) => {
                    state.question = Some(Pending::Approval)
                }
                Part::Outcome(Outcome::Answered(answer)) => {
                    state.inquiry = Some(answer.inquiry.clone())
                }
                Part::Outcome(Outcome::Changed(changed)) => {
                    state.doubt = changed.lone_doubt();
                    state.category_choice = changed.category_choice().cloned();
                    state.taught = changed.taught().cloned();
                    state.other_day =
                        changed.other_day.map(|(_, other)| other.to_iso(calendar.locale.zone));
                }
                _ => {}
            }
        }
        state
    }
}

fn journaled(journal: &[JournalEntry]) -> Vec<Part> {
    let (erased, changes): (Vec<_>, Vec<_>) = journal.iter().partition_map(|it| match &it.change {
        Change::Erased(record) => Either::Left(record.id.clone()),
        other => Either::Right(other.clone()),
    });
    let changed = (!changes.is_empty()).then(|| Outcome::Changed(changes.into()));
    let erased = (!erased.is_empty()).then_some(Outcome::Shown(Shown::Erased(erased)));
    changed.into_iter().chain(erased).map(Part::from).collect()
}
