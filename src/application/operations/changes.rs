//! The operations that write: add, change, undo and prefer.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use itertools::Itertools;

use super::{
    executor::Executor,
    outcome::{Attempt, Changed, Note, Outcome, Refusal, Rejected, Shown},
};
use crate::{
    domain::{
        chat::{conversation::Quote, event::EventId},
        notebook::Preferences,
        record::{
            Content, Record, RecordError, RecordKind,
            edit::{Edit, follow_wall_clock},
            journal::{Change, Progress, Undoing},
            operation::{Action, Draft, Target},
            query::RecordQuery,
        },
        time::zones,
    },
    ports::StoreError,
};

/// How far back the first choice of a zone looks for times to take along.
const TURNS_BEFORE_ZONE: u32 = 500;

impl Executor {
    pub(super) async fn add(
        &mut self,
        drafts: Vec<Draft>,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        let mut wanted = Changed::default();
        let list = match drafts.iter().find_map(|draft| draft.list.as_ref()) {
            Some(list) => match self.list_name(list).await? {
                None => return Ok(Outcome::Refused(Refusal::NothingNamed)),
                name => name,
            },
            None => None,
        };
        let drafts = Vec::from_iter(drafts.iter().flat_map(Draft::each_series));
        for draft in &drafts {
            if let Some(name) = list.as_ref().filter(|_| draft.list.is_some()) {
                self.add_item(draft, name, &mut wanted).await?;
                continue;
            }
            match self.enter(draft, &mut wanted).await? {
                Ok(record) => {
                    let other = draft.timing().and_then(|timing| timing.alternative);
                    wanted.other_day = record.due.zip(other).filter(|_| drafts.len() == 1);
                    wanted.doubts.extend(draft.doubt.map(|doubt| (doubt, record.content)));
                }
                Err(RecordError::NothingToReturn | RecordError::UnknownCategory)
                    if drafts.len() == 1 =>
                {
                    return Ok(Outcome::Refused(Refusal::NothingNamed));
                }
                Err(cause) => wanted.rejected.push(rejected(Attempt::Add, &draft.content, cause)),
            }
        }
        self.obey_standing(&mut wanted).await?;
        self.settle(wanted, progress).await
    }

    pub(super) async fn keep_words(
        &mut self,
        text: &str,
        said_at: DateTime<Utc>,
    ) -> Result<Outcome, StoreError> {
        match Content::parse(text) {
            Ok(content) => {
                let note = Change::KeptAsNote(Record::new(RecordKind::Note, content, said_at));
                self.settle(vec![note].into(), Progress::Complete).await
            }
            Err(RecordError::ContentTooLong) => Ok(Outcome::Refused(Refusal::TooLong)),
            Err(_) => Ok(Outcome::Refused(Refusal::StaleButton)),
        }
    }

    pub(super) async fn keep_earlier(
        &self,
        event: &EventId,
        text: &str,
        said_at: DateTime<Utc>,
    ) -> Result<Outcome, StoreError> {
        let mut sequel = self.sequel(event, "kept");
        for journaled_under in [&sequel.origin.event_id, event] {
            for entry in self.memory.journal(&self.notebook, journaled_under).await? {
                if let Change::KeptAsNote(note) = entry.change {
                    return Ok(match self.records(&[note.id]).await?.pop() {
                        Some(note) => Outcome::Shown(Shown::Record(Box::new(note))),
                        None => Outcome::Refused(Refusal::StaleButton),
                    });
                }
            }
        }
        let outcome = sequel.keep_words(text, said_at).await?;
        Ok(sequel.mark_as_own(outcome))
    }

    pub(super) async fn answer(
        &self,
        event: &EventId,
        target: &Target,
        action: Action,
    ) -> Result<Outcome, StoreError> {
        let mut sequel = self.sequel(event, "answered");
        if !self.memory.journal(&self.notebook, &sequel.origin.event_id).await?.is_empty() {
            return Ok(Outcome::Refused(Refusal::StaleButton));
        }
        let outcome = sequel.change(target, action, Progress::Complete).await?;
        Ok(sequel.mark_as_own(outcome))
    }

    /// An executor that journals under a name made from an earlier event, so that a second press
    /// of that event's button finds what the first one did.
    fn sequel(&self, event: &EventId, suffix: &str) -> Self {
        let mut sequel = self.clone();
        sequel.origin.event_id = EventId::new(format!("{event}+{suffix}"));
        sequel
    }

    fn mark_as_own(self, mut outcome: Outcome) -> Outcome {
        if let Outcome::Changed(changed) = &mut outcome {
            changed.journaled_under = Some(self.origin.event_id);
        }
        outcome
    }

    pub(super) async fn change(
        &mut self,
        target: &Target,
        action: Action,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        if action == Action::Erase {
            return self.erase(target, progress).await;
        }
        let records = match self.resolve(target, &action).await? {
            Ok(records) => records,
            Err(instead) => return Ok(*instead),
        };
        let mut wanted = Changed::default();
        if let Action::CategoriseIfKnown(category) = &action
            && !self.categoriser().await?.knows(category)
        {
            return Ok(Outcome::Refused(Refusal::NothingNamed));
        }
        for record in records {
            let unpaid = record.money.filter(|_| action == Action::Finish);
            wanted.notes.extend(unpaid.map(Note::NotBooked));
            if let Some(category) = action.category() {
                let word = match target {
                    Target::Named(name) => &name.words,
                    _ => record.content.as_str(),
                };
                self.teach(word, category, Some(&record), &mut wanted).await?;
            }
            let action = match self.scoped(&action, &record, target) {
                Ok(action) => action,
                Err(question) => return Ok(*question),
            };
            let mut gone = Vec::from_iter(
                self.moved_and_gone(&record, &action).await?.into_iter().map(Change::Deleted),
            );
            gone.retain(|it| !wanted.changes.contains(it));
            wanted.note(self.apply(&action, &record), record);
            wanted.changes.append(&mut gone);
        }
        self.settle(wanted, progress).await
    }

    pub(super) async fn edit(
        &mut self,
        edits: Vec<(Record, Edit)>,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        let mut wanted = Changed::default();
        for (record, edit) in edits {
            if let Some(category) = edit.category.as_ref().filter(|_| record.kind.is_spending()) {
                self.teach(record.content.as_str(), category, Some(&record), &mut wanted).await?;
            }
            wanted.note(edit.apply(&record, self.calendar), record);
        }
        self.settle(wanted, progress).await
    }

    pub(super) async fn undo(
        &mut self,
        event: Option<EventId>,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        let event = match (event, &self.conversation.quote) {
            (event @ Some(_), _) | (event, Quote::None) => event,
            (None, _) => match self.conversation.quoted() {
                [only] => Some(only.event_id.clone()),
                _ => return Ok(Outcome::Refused(Refusal::UnknownQuote)),
            },
        };
        if event.is_none() && self.has_just_erased() {
            return Ok(Outcome::Refused(Refusal::ErasedForGood));
        }
        let undoing = match self.is_in_group() && self.origin.author.is_none() {
            true => Undoing::NothingToUndo,
            false => {
                self.memory.undo(&self.notebook, &self.origin, event.as_ref(), progress).await?
            }
        };
        Ok(Outcome::Refused(match undoing {
            Undoing::Done(changes) => {
                changes.iter().for_each(|change| self.follow(change));
                return Ok(Outcome::Changed(changes.into()));
            }
            Undoing::NothingToUndo if self.is_in_group() => Refusal::NothingOfYoursToUndo,
            Undoing::NothingToUndo => Refusal::NothingToUndo,
            Undoing::ChangedSince => Refusal::ChangedSince,
        }))
    }

    /// The plans whose time was typed while the zone was only assumed.
    async fn timed_under_assumed_zone(&self) -> Result<Vec<Record>, StoreError> {
        let turns = self.history.recent(&self.notebook, TURNS_BEFORE_ZONE).await?;
        let assuming =
            turns.iter().filter(|it| it.state.as_ref().is_some_and(|it| it.assumes_zone));
        let ids = Vec::from_iter(assuming.flat_map(|turn| turn.records.iter().cloned()).unique());
        let mut plans = self.records(&ids).await?;
        plans.retain(|it| it.kind.is_plan() && it.repeat.is_none() && it.done_at.is_none());
        Ok(plans)
    }

    /// Sets the choices that are given. A new zone takes repeating times along, and leaves fixed
    /// appointments at their instants, unless it is the first zone that anybody has chosen.
    pub(super) async fn prefer(
        &mut self,
        choices: Preferences,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        let (before, locale) = (self.preferences().await?, self.calendar.locale);
        let new_zone = choices.zone.filter(|zone| *zone != locale.zone);
        // A traveller's "lunch 120" must not turn into pounds just because the default follows the zone.
        let follows_zone =
            self.defaults.knows_zone(before) && self.defaults.configured.currency.is_none();
        let home_currency = new_zone.filter(|_| follows_zone).map(|_| locale.currency);
        let after = Preferences {
            zone: choices.zone.or(before.zone),
            language: choices.language.or(before.language),
            currency: choices.currency.or(before.currency).or(home_currency),
            brief: choices.brief.or(before.brief),
        };

        let mut changes = vec![Change::Preferred { before, after }];
        if let Some(zone) = new_zone {
            let repeating =
                RecordQuery { repeating: Some(true), limit: u32::MAX, ..RecordQuery::default() };
            let mut records = self.find(&repeating).await?.records;
            if !self.defaults.knows_zone(before) {
                records.extend(self.timed_under_assumed_zone().await?);
            }
            changes.extend(
                records.iter().filter_map(|record| follow_wall_clock(record, locale.zone, zone)),
            );
        }
        let mut wanted = Changed::from(changes);
        let is_home = |zone: &Tz| self.defaults.configured.zone == Some(*zone);
        let local = new_zone.and_then(|zone| {
            self.defaults
                .configured
                .currency
                .filter(|_| is_home(&zone))
                .or(zones::currency_of(zone))
        });
        let in_use = self.defaults.resolve(after, "", Some(self.spoken)).currency;
        wanted.notes.extend(local.filter(|local| *local != in_use).map(Note::LocalCurrency));
        self.settle(wanted, progress).await
    }

    pub async fn preferences(&self) -> Result<Preferences, StoreError> {
        self.memory.preferences(&self.notebook).await
    }

    /// Commits what is wanted. If part of it was rejected, the event has not done all that it should.
    pub(super) async fn settle(
        &mut self,
        mut wanted: Changed,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        self.categorise(&mut wanted).await?;
        self.book_at_once(&mut wanted);
        let progress = if wanted.rejected.is_empty() { progress } else { Progress::MoreToCome };
        Ok(Outcome::Changed(Changed {
            changes: self.commit(wanted.changes, progress).await?,
            ..wanted
        }))
    }
}

impl Changed {
    /// Takes in what came of trying to change the record.
    pub(super) fn note(&mut self, result: Result<Vec<Change>, RecordError>, record: Record) {
        match result {
            Ok(changes) if changes.is_empty() => self.unchanged.push(record),
            Ok(changes) => self.changes.extend(changes),
            Err(cause) => {
                self.rejected.push(rejected(Attempt::Change, record.content.as_str(), cause))
            }
        }
    }
}

pub(super) fn rejected(attempt: Attempt, content: &str, cause: RecordError) -> Rejected {
    Rejected { attempt, content: content.to_owned(), cause: Some(cause) }
}
