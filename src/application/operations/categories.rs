//! Gives expenses their categories, and learns from corrections.

use super::{
    executor::Executor,
    outcome::{Accounts, Changed, Note, Outcome, Question, Refusal},
};
use crate::{
    domain::{
        chat::turn_state::CategoryChoice,
        ledger::category::Category,
        reading::Categoriser,
        record::{
            Record, RecordId, RecordKind,
            journal::{Change, Progress},
            operation::Action,
            query::RecordQuery,
        },
        text::fold,
    },
    ports::StoreError,
};

/// How many categories the receipt of an uncategorised expense offers at once.
const FIRST_CHOICES: usize = 8;

impl Executor {
    pub(super) async fn categoriser(&self) -> Result<Categoriser, StoreError> {
        Ok(Categoriser::new(&self.memory.setup(&self.notebook).await?))
    }

    /// For each new expense, and each whose words have changed without its category.
    pub(super) async fn categorise(&self, wanted: &mut Changed) -> Result<(), StoreError> {
        let is_spending = |it: &Change| it.record().is_some_and(|record| record.kind.is_spending());
        if !wanted.changes.iter().any(is_spending) {
            return Ok(());
        }
        let categoriser = self.categoriser().await?;
        for change in wanted.changes.iter_mut().filter(|change| is_spending(change)) {
            let record = match change {
                Change::Created(record) => {
                    record.category = categoriser.of_new(record);
                    record
                }
                Change::Updated { before, after } if before.category == after.category => {
                    after.category = categoriser.of_changed(before, after);
                    continue;
                }
                _ => continue,
            };
            if record.category.is_none() {
                let choices = categoriser.categories().into_iter().take(FIRST_CHOICES).collect();
                wanted.notes.push(Note::Uncategorised(CategoryChoice {
                    record: record.id.clone(),
                    choices,
                }));
            }
        }
        Ok(())
    }

    /// A rule also applies to the entry that was filed just before it.
    pub(super) async fn set_rule(
        &self,
        rule: Record,
        wanted: &mut Changed,
    ) -> Result<Record, StoreError> {
        let Some(category) = &rule.category else { return Ok(rule) };
        let last = self.conversation.just_filed(self.calendar.now).cloned();
        let mut last = self.records(last.as_slice()).await?.pop();
        let alone = Categoriser::new(std::slice::from_ref(&rule));
        last.take_if(|last| !last.kind.is_spending() || alone.taught(last).is_none());
        self.teach(rule.content.as_str(), category, last.as_ref(), wanted).await?;
        if let Some(last) = last.filter(|last| last.category.as_ref() != Some(category)) {
            wanted.note(Action::Categorise(category.clone()).apply(&last, self.calendar), last);
        }
        if wanted.changes.is_empty() {
            wanted.unchanged.push(rule.clone());
        }
        Ok(rule)
    }

    /// Stores the rule, and notes the earlier entries that it would change, apart from `corrected`.
    pub(super) async fn teach(
        &self,
        word: &str,
        category: &Category,
        corrected: Option<&Record>,
        wanted: &mut Changed,
    ) -> Result<(), StoreError> {
        let Some(rule) = Categoriser::rule(word, category, self.calendar.now) else {
            return Ok(());
        };
        let mut setup = self.memory.setup(&self.notebook).await?;
        let word = rule.content.as_str().to_owned();
        let is_for_word =
            |it: &&Record| it.kind == RecordKind::Rule && fold(it.content.as_str()) == fold(&word);
        match setup.iter().find(is_for_word) {
            Some(known) if known.category == rule.category => {}
            Some(known) => wanted.changes.push(Change::Updated {
                before: Box::new(known.clone()),
                after: Record { id: known.id.clone(), ..rule.clone() },
            }),
            None => wanted.changes.push(Change::Created(rule.clone())),
        }
        setup.insert(0, rule);
        let mut earlier = self.at_odds(&word, &Categoriser::new(&setup)).await?;
        earlier.retain(|(record, _)| corrected.is_none_or(|corrected| corrected.id != record.id));
        wanted
            .notes
            .extend((!earlier.is_empty()).then_some(Note::Earlier { word, count: earlier.len() }));
        Ok(())
    }

    pub(super) async fn recategorise(
        &mut self,
        word: &str,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        let mut wanted = Changed::default();
        for (record, category) in self.at_odds(word, &self.categoriser().await?).await? {
            wanted.note(Action::Categorise(category).apply(&record, self.calendar), record);
        }
        match wanted.changes.is_empty() {
            true => Ok(Outcome::Refused(Refusal::StaleButton)),
            false => self.settle(wanted, progress).await,
        }
    }

    pub(super) async fn categories(&self, record: Option<RecordId>) -> Result<Outcome, StoreError> {
        let mut choices = self.categoriser().await?.categories();
        let Some(id) = record else { return Ok(Outcome::Accounted(Accounts::Categories(choices))) };
        let Some(record) = self.records(&[id]).await?.pop().filter(|it| it.kind.is_spending())
        else {
            return Ok(Outcome::Refused(Refusal::NoSubject));
        };
        // There are more than fit on buttons, so those that the receipt has offered come last.
        match &record.category {
            Some(own) => choices.retain(|category| category != own),
            None => choices.rotate_left(FIRST_CHOICES),
        }
        Ok(Outcome::Asked(Question::Category(CategoryChoice { record: record.id, choices })))
    }

    /// The expenses with the word whose category is not the one that has been taught, with that one.
    async fn at_odds(
        &self,
        word: &str,
        categoriser: &Categoriser,
    ) -> Result<Vec<(Record, Category)>, StoreError> {
        let kinds = RecordQuery::of_kinds(&[RecordKind::Expense, RecordKind::RecurringExpense]);
        let query = RecordQuery { text: Some(word.to_owned()), whole_match: true, ..kinds };
        let at_odds = |record: Record| {
            let taught =
                categoriser.taught(&record).filter(|it| record.category.as_ref() != Some(it))?;
            Some((record, taught))
        };
        Ok(self.find(&query).await?.records.into_iter().filter_map(at_odds).collect())
    }
}
