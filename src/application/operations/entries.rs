//! Turns a draft into its changes. For an entry of the ledger that takes earlier records: the
//! purchase that is refunded, the loan that is paid back, or the budget that is replaced.

use chrono::Days;
use rust_decimal::Decimal;

use super::{
    executor::Executor,
    outcome::{Changed, Note},
};
use crate::{
    domain::{
        chat::group,
        ledger::{
            money::Money,
            people::{Person, Split},
            recurring::Booking,
        },
        reading::{Likeness, is_same_person},
        record::{
            Record, RecordError, RecordKind,
            journal::Change,
            operation::{Action, Draft, Name, Portion, Terms},
            query::RecordQuery,
        },
        time::Period,
    },
    ports::StoreError,
};

/// How far back a refund looks for its purchase.
const REFUND_DAYS: Days = Days::new(366);
const MAX_PURCHASES: u32 = 50;

type Entered = Result<Result<Record, RecordError>, StoreError>;

impl Executor {
    /// Adds the draft's changes and notes to `wanted`, and returns its record.
    pub(super) async fn enter(&self, draft: &Draft, wanted: &mut Changed) -> Entered {
        let terms = self.with_known_names(draft).await?;
        if draft.kind == RecordKind::Loan && terms.returns.is_some() && terms.person.is_none() {
            return Ok(Err(RecordError::NothingToReturn));
        }
        let named = Draft { terms: terms.clone(), ..draft.clone() };
        let mut record = match named.to_record(self.calendar) {
            Ok(record) => record,
            Err(cause) => return Ok(Err(cause)),
        };
        let notes = &mut wanted.notes;
        let has_payer = record.kind.moves_money() || record.kind.booked_as().is_some();
        let counts_payer = self.is_in_group() || terms.split.is_some();
        record.people.paid_by = terms.payer.clone().filter(|_| has_payer && counts_payer);
        notes.extend(
            terms.working.clone().zip(record.money).map(|(it, sum)| Note::Working(it, sum)),
        );

        let record = match (record.kind, terms.returns, &terms.split) {
            (RecordKind::Budget, ..) => return self.set_budget(record, wanted).await,
            (RecordKind::Rule, ..) => return self.set_rule(record, wanted).await.map(Ok),
            (RecordKind::Expense, Some(portion), _) => self.refund(record, portion, notes).await?,
            (RecordKind::Loan, Some(portion), _) => self.repayment(record, portion, notes).await?,
            (kind, _, Some(split)) if kind.is_spending() => Ok(self.divided(record, split, notes)),
            _ => Ok(record),
        };
        wanted.changes.extend(record.clone().map(Change::Created));
        Ok(record)
    }

    /// "Make it 2,700" speaks of the whole of a bill that was split.
    pub(super) fn apply(
        &self,
        action: &Action,
        record: &Record,
    ) -> Result<Vec<Change>, RecordError> {
        if let Action::Share(split) = action {
            let after = self.divided(record.clone(), split, &mut Vec::new());
            return Ok(vec![Change::Updated { before: Box::new(record.clone()), after }]);
        }
        let is_amount = matches!(action, Action::SetAmount(..) | Action::Recount(_));
        let is_split = is_amount && !self.is_in_group() && !record.people.shares.is_empty();
        let Some(own) = record.money.filter(|_| is_split) else {
            return action.apply(record, self.calendar);
        };
        let whole = Record { money: Some(record.people.total(own)), ..record.clone() };
        let mut changes = action.apply(&whole, self.calendar)?;
        if let [Change::Updated { before, after }] = changes.as_mut_slice() {
            **before = record.clone();
            after.money = after.money.map(|total| after.people.reshare(own, total));
        }
        Ok(changes)
    }

    /// A new recurring record that starts today leaves its first entry in the same commit.
    pub(super) fn book_at_once(&self, wanted: &mut Changed) {
        let booked = |change: Change| match &change {
            Change::Created(record) if let Some(booking) = Booking::of(record, self.calendar) => {
                booking.entries.into_iter().chain(booking.after).map(Change::Created).collect()
            }
            _ => vec![change],
        };
        wanted.changes = std::mem::take(&mut wanted.changes).into_iter().flat_map(booked).collect();
    }

    /// Books every recurring entry whose day has come.
    pub async fn book_due(&self) -> Result<(), StoreError> {
        for booking in self.due_bookings().await? {
            self.memory.book(&self.notebook, &booking).await?;
        }
        Ok(())
    }

    pub(super) async fn due_bookings(&self) -> Result<Vec<Booking>, StoreError> {
        let recurring = self.memory.setup(&self.notebook).await?;
        Ok(recurring.iter().filter_map(|record| Booking::of(record, self.calendar)).collect())
    }

    /// 田中 is the 田中さん who borrowed last week, and "she" whoever has just borrowed.
    async fn with_known_names(&self, draft: &Draft) -> Result<Terms, StoreError> {
        let mut terms = draft.terms.clone();
        if draft.kind == RecordKind::Loan && terms.person.is_none() {
            let last = self.conversation.just_filed(self.calendar.now).cloned();
            let people = self.records(last.as_slice()).await?.pop().map(|last| last.people);
            terms.person = people.and_then(|people| {
                let is_alone = people.shares.len() == 1;
                people.person.or(people.shares.into_keys().next().filter(|_| is_alone))
            });
        }
        if terms.person.is_some() || terms.payer.is_some() || terms.split.is_some() {
            let balances = self.balances(None).await?;
            let others = terms.split.iter_mut().flat_map(|split| &mut split.others);
            for name in terms.person.iter_mut().chain(&mut terms.payer).chain(others) {
                let known = balances.people().find(|known| is_same_person(known, name));
                *name = known.unwrap_or(name).clone();
            }
        }
        Ok(terms)
    }

    fn divided(&self, mut record: Record, split: &Split, notes: &mut Vec<Note>) -> Record {
        let Some(total) = record.money else { return record };
        let (own, mut shares) = split.of(total);
        if let Some(speaker) = self.member() {
            // With no names, everybody in the group shares it.
            if !shares.is_empty() || split.heads() == 1 {
                shares.insert(speaker, own.major());
                record.people.shares = shares;
            }
            return record;
        }
        if split.heads() > 1 && split.parts.is_empty() {
            let whole = total.display(self.calendar.locale.currency);
            notes.push(Note::Working(format!("{whole} ÷ {}", split.heads()), own));
        }
        if record.people.paid_by.is_none() && split.heads() > shares.len() + 1 {
            let named: Decimal = shares.values().sum();
            let rest = Money::rounded(total.major() - own.major() - named, total.currency);
            notes.extend(rest.map(Note::Unowed));
        }
        // What the others owe somebody else is no business of the user's.
        record.people.shares =
            Some(shares).filter(|_| record.people.paid_by.is_none()).unwrap_or_default();
        Record { money: Some(own), ..record }
    }

    async fn refund(&self, mut refund: Record, portion: Portion, notes: &mut Vec<Note>) -> Entered {
        let Some((purchase, left)) = self.purchase_of(&refund).await? else {
            let Some(money) = refund.money else { return Ok(Err(RecordError::NothingToReturn)) };
            notes.push(Note::RefundOf(None));
            return Ok(Ok(Record { money: Some(money.size().negated()), ..refund }));
        };
        let mut money = refund.money.map_or(portion.of(left), Money::size).negated();
        refund.people.shares.clone_from(&purchase.people.shares);
        refund.people.paid_by = group::payer(&purchase).or(refund.people.paid_by);
        if let Some(own) = purchase.money.filter(|_| !self.is_in_group()) {
            money = refund.people.reshare(own, money);
        }
        refund.category = purchase.category.clone().or(refund.category);
        (refund.money, refund.refund_of) = (Some(money), Some(purchase.id.clone()));
        notes.push(Note::RefundOf(Some(Box::new(purchase))));
        Ok(Ok(refund))
    }

    /// The likeliest purchase that has enough left to refund, and how much that is.
    async fn purchase_of(&self, refund: &Record) -> Result<Option<(Record, Money)>, StoreError> {
        let (calendar, today) = (self.calendar, self.calendar.today());
        let period = Period::days(today - REFUND_DAYS, today + Days::new(1), calendar.locale.zone);
        let name = Name { words: refund.content.as_str().to_owned(), ..Name::default() };
        let query = RecordQuery {
            text: Some(name.words.clone()),
            period: Some(period),
            limit: MAX_PURCHASES,
            ..RecordQuery::of_kinds(&[RecordKind::Expense])
        };
        let mut related = self.find(&query).await?.records;
        related.retain(|record| Likeness::of(&name, record, calendar) >= Likeness::Near);
        let last =
            self.records(self.conversation.just_filed(calendar.now).cloned().as_slice()).await?;
        if related.is_empty() && Likeness::is_nameless(&name, calendar) {
            related = last;
        }
        let whole = |record: &Record| match self.is_in_group() {
            true => record.money,
            false => record.money.map(|own| record.people.total(own)),
        };
        let left = |purchase: &Record| {
            let earlier = related.iter().filter(|it| it.refund_of.as_ref() == Some(&purchase.id));
            let refunded: i128 = earlier.filter_map(whole).map(|it| it.minor_units).sum();
            whole(purchase).map(|price| price.with(price.minor_units + refunded))
        };
        let covers = |left: &Money| {
            let fits = |it: Money| {
                it.currency == left.currency && it.size().minor_units <= left.minor_units
            };
            left.minor_units > 0 && refund.money.is_none_or(fits)
        };
        let purchases = related.iter().filter(|record| record.kind == RecordKind::Expense);
        let purchases = purchases.filter_map(|it| Some((it.clone(), left(it).filter(covers)?)));
        Ok(purchases.max_by_key(|(purchase, left)| {
            let when = (purchase.filed_under().start(calendar.locale.zone), purchase.captured_at);
            (Some(*left) == refund.money, Likeness::of(&name, purchase, calendar), when)
        }))
    }

    /// With no loan on record it is kept out of the totals, and makes nobody a debtor.
    async fn repayment(
        &self,
        mut record: Record,
        portion: Portion,
        notes: &mut Vec<Note>,
    ) -> Entered {
        let Some(person) = record.people.person.clone() else { return Ok(Ok(record)) };
        let owed = self.owed_by(&person).await?;
        let outstanding = |money: &Money| {
            record.money.is_none_or(|paid| {
                paid.currency == money.currency && paid.is_negative() != money.is_negative()
            })
        };
        Ok(match (record.money, owed.into_iter().find(outstanding)) {
            (None, None) => Err(RecordError::NothingToReturn),
            (None, Some(owed)) => Ok(Record { money: Some(portion.of(owed).negated()), ..record }),
            (Some(paid), None) if !self.is_in_group() => {
                notes.push(Note::NoLoan(person));
                record.people.person = None;
                Ok(Record { kind: RecordKind::Transfer, money: Some(paid.size()), ..record })
            }
            (Some(_), _) => Ok(record),
        })
    }

    /// What the person owes the speaker. In a group, that is the payment that settling up asks for.
    async fn owed_by(&self, person: &Person) -> Result<Vec<Money>, StoreError> {
        let balances = self.balances(None).await?;
        Ok(match self.member() {
            Some(speaker) => balances.between(person, &speaker),
            None => balances.of(person).iter().collect(),
        })
    }

    /// A budget of nothing ends the one that was set.
    async fn set_budget(&self, mut budget: Record, wanted: &mut Changed) -> Entered {
        let categoriser = self.categoriser().await?;
        if budget.category.as_ref().is_some_and(|category| !categoriser.knows(category)) {
            return Ok(Err(RecordError::UnknownCategory));
        }
        (budget.due, budget.end, budget.repeat) = (None, None, None);
        let mut earlier = self.memory.setup(&self.notebook).await?;
        earlier.retain(|it| it.kind == RecordKind::Budget && it.category == budget.category);
        match (earlier.first().cloned(), budget.money.filter(|it| it.major() > Decimal::ZERO)) {
            (None, None) => return Ok(Err(RecordError::NothingToReturn)),
            (Some(_), None) => wanted.changes.extend(earlier.into_iter().map(Change::Deleted)),
            (None, Some(_)) => wanted.changes.push(Change::Created(budget.clone())),
            (Some(before), money) if money == before.money => wanted.unchanged.push(before),
            (Some(before), money) => {
                let after = Record { money, ..before.clone() };
                wanted.changes.push(Change::Updated { before: Box::new(before), after });
            }
        }
        Ok(Ok(budget))
    }
}
