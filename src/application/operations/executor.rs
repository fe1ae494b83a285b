//! Takes an operation to the code that carries it out.

use std::sync::Arc;

use super::outcome::{Outcome, Refusal, Shown};
use crate::{
    application::calendar::OwnerCalendar,
    domain::{
        chat::{conversation::Conversation, group, wording::Calendar},
        ledger::people::Person,
        notebook::{LocaleDefaults, NotebookId},
        record::{
            journal::{Change, Origin, Progress},
            operation::Operation,
        },
        text::language::Language,
    },
    ports::{
        StoreError, history::HistoryPort, memory::MemoryPort, originals::OriginalsPort,
        reminders::ReminderPort, subscriptions::SubscriptionsPort,
    },
};

/// Works in one notebook, on behalf of one event.
#[derive(Clone)]
pub struct Executor {
    pub(super) memory: Arc<dyn MemoryPort>,
    pub(super) history: Arc<dyn HistoryPort>,
    pub(super) reminders: Arc<dyn ReminderPort>,
    pub(super) owner_calendar: Arc<OwnerCalendar>,
    pub(super) originals: Arc<dyn OriginalsPort>,
    pub(super) subscriptions: Option<Arc<dyn SubscriptionsPort>>,
    pub(super) defaults: LocaleDefaults,
    pub(super) notebook: NotebookId,
    pub(super) origin: Origin,
    /// In a group, what the sender is called.
    pub(super) speaker: Option<String>,
    pub(super) conversation: Arc<Conversation>,
    pub(super) calendar: Calendar,
    /// The language of the message, which applies unless one has been chosen.
    pub(super) spoken: Language,
}

impl Executor {
    /// `progress` says whether the event has more to do after this. Each operation commits all its
    /// changes or none.
    pub async fn execute(
        &mut self,
        operation: Operation,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        match operation {
            Operation::Add(drafts) => self.add(drafts, progress).await,
            Operation::KeepWords(text) => self.keep_words(&text, self.calendar.now).await,
            Operation::KeepEarlier { event, text, said_at } => {
                self.keep_earlier(&event, &text, said_at).await
            }
            Operation::Change(target, action) => self.change(&target, action, progress).await,
            Operation::Edit(id, edit) => match self.by_ids(&[id]).await? {
                Ok(records) => {
                    self.edit(records.into_iter().map(|it| (it, *edit.clone())).collect(), progress)
                        .await
                }
                Err(instead) => Ok(*instead),
            },
            Operation::Answer { event, target, action } => {
                self.answer(&event, &target, action).await
            }
            Operation::Recategorise(word) => self.recategorise(&word, progress).await,
            Operation::AnswerReminder(reply) => self.answer_reminder(reply).await,
            Operation::Query(query) => self.query(query).await,
            Operation::Undo(event) => self.undo(event, progress).await,
            Operation::Prefer(choices) => self.prefer(choices, progress).await,
            Operation::CalendarLink(_) if self.notebook != NotebookId::owner() => {
                Ok(Outcome::Refused(Refusal::OwnerOnly))
            }
            Operation::CalendarLink(request) => {
                Ok(Outcome::Shown(Shown::CalendarLink(self.owner_calendar.link(request).await?)))
            }
            Operation::Either(first, otherwise) => {
                match Box::pin(self.execute(*first, progress)).await? {
                    missed @ (Outcome::Refused(_) | Outcome::Answered(_)) if missed.is_stuck() => {
                        Box::pin(self.execute(*otherwise, progress)).await
                    }
                    // Words that may be no question at all are not answered with a near miss.
                    Outcome::Answered(answer) if answer.instead_of.is_some() => {
                        Box::pin(self.execute(*otherwise, progress)).await
                    }
                    outcome => Ok(outcome),
                }
            }
            Operation::PreviewFile => self.preview_file().await,
            Operation::ImportFile { event, with_matches } => {
                self.import_file(&event, with_matches).await
            }
            Operation::Chatter => Ok(Outcome::Shown(Shown::Chatter)),
            Operation::Unread { is_question: true } => {
                Ok(Outcome::Refused(Refusal::QuestionNotUnderstood))
            }
            Operation::Unread { is_question: false } => {
                Ok(Outcome::Refused(Refusal::NotUnderstood))
            }
            Operation::Help => Ok(Outcome::Shown(Shown::Help)),
            Operation::SmallTalk => Ok(Outcome::Shown(Shown::SmallTalk)),
        }
    }

    /// Under the preferences that this event has set, if it has.
    pub fn calendar(&self) -> Calendar {
        self.calendar
    }

    pub fn notebook(&self) -> &NotebookId {
        &self.notebook
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn is_in_group(&self) -> bool {
        self.notebook.group().is_some()
    }

    /// Who is speaking in a group.
    pub(super) fn member(&self) -> Option<Person> {
        self.speaker.as_deref().filter(|_| self.is_in_group()).and_then(Person::parse)
    }

    /// Returns the changes as the store committed them.
    pub(super) async fn commit(
        &mut self,
        mut changes: Vec<Change>,
        progress: Progress,
    ) -> Result<Vec<Change>, StoreError> {
        if changes.is_empty() {
            return Ok(changes);
        }
        if let Some(speaker) = self.member() {
            changes.iter_mut().for_each(|change| group::sign(change, &speaker));
        }
        let committed = self.memory.write(&self.notebook, &self.origin, changes, progress).await?;
        committed.iter().for_each(|change| self.follow(change));
        Ok(committed)
    }

    /// Moves to the zone, language and currency that a committed change has set.
    pub(super) fn follow(&mut self, change: &Change) {
        if let Some((_, chosen)) = change.preferences() {
            self.calendar.locale = self.defaults.resolve(chosen, "", Some(self.spoken));
        }
    }
}
