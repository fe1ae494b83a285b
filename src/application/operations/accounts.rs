//! The ledger's figures: statements, budgets and balances.

use chrono::{DateTime, NaiveDate, Utc};

use super::{
    executor::Executor,
    outcome::{Accounts, Findings, Layout, Ledger, Outcome, ReceiptFacts},
};
use crate::{
    domain::{
        ledger::{
            balances::Balances,
            budget::Standing,
            people::Person,
            statement::{Report, Statement, month_holding, same_days_before},
        },
        reading::is_same_person,
        record::{
            Record, RecordKind,
            journal::Change,
            operation::AccountsQuery,
            query::{Found, Key, Part, RecordQuery, Split, Total},
        },
        time::Period,
    },
    ports::StoreError,
};

impl Executor {
    pub(super) async fn accounts(&self, query: AccountsQuery) -> Result<Outcome, StoreError> {
        Ok(Outcome::Accounted(match query {
            AccountsQuery::Report(period) => Accounts::Report(Box::new(self.report(period).await?)),
            AccountsQuery::Budgets(category) => {
                let month = self.this_month();
                let mut budgets = self.budgets(month, &self.statement(month).await?).await?;
                budgets.retain(|budget| category.is_none() || budget.category == category);
                Accounts::Budgets(budgets)
            }
            AccountsQuery::Balances(_) if self.is_in_group() => {
                Accounts::Settlement(self.balances(None).await?)
            }
            AccountsQuery::Balances(person) => {
                let balances = self.balances(None).await?;
                let known =
                    |name: &Person| balances.people().find(|it| is_same_person(it, name)).cloned();
                Accounts::Balances(person.map(|name| known(&name).unwrap_or(name)), balances)
            }
            AccountsQuery::Recurring => {
                let mut records = self.memory.setup(&self.notebook).await?;
                records.retain(|record| record.kind.booked_as().is_some());
                let found = Found { count: records.len() as u64, records, ..Found::default() };
                return Ok(Outcome::Listed(
                    Layout::Plain,
                    Box::new(Findings { found, ..Findings::default() }),
                ));
            }
            AccountsQuery::Categories(record) => return self.categories(record).await,
        }))
    }

    pub async fn report(&self, period: Period) -> Result<Report, StoreError> {
        let statement = self.statement(period).await?;
        let earlier = match same_days_before(period, self.calendar) {
            Some(days) => Some((days, self.statement(days).await?.spent)),
            None => None,
        };
        let budgets = match month_holding(period, self.calendar) {
            Some(month) if month == period => self.budgets(month, &statement).await?,
            Some(month) => self.budgets(month, &self.statement(month).await?).await?,
            None => Vec::new(),
        };
        Ok(Report { period, statement, earlier, budgets, owed: self.balances(Some(period)).await? })
    }

    /// It counts the recurring entries that are due and have not been booked yet.
    pub(super) async fn statement(&self, period: Period) -> Result<Statement, StoreError> {
        let kinds = vec![RecordKind::Expense, RecordKind::Income];
        let query = RecordQuery {
            kinds,
            period: Some(period),
            split: Some(Split::Category),
            ..RecordQuery::default()
        };
        let mut statement = Statement::default();
        for Part { key, kind, count, sum } in self.find(&query).await?.parts {
            if let (Key::Category(category), Some(sum)) = (key, sum) {
                statement.add(category.as_ref(), Total { kind, sum, count });
            }
        }
        self.unbooked(period).await?.iter().for_each(|entry| statement.add_record(entry));
        Ok(statement)
    }

    /// At the end of the period, or else with every record.
    pub(super) async fn balances(&self, period: Option<Period>) -> Result<Balances, StoreError> {
        let until_then = period.map(|period| Period {
            from: DateTime::<Utc>::MIN_UTC,
            first_day: NaiveDate::MIN,
            ..period
        });
        let entries = RecordQuery::of_kinds(&[RecordKind::Expense, RecordKind::Loan]);
        // A group's old records name their people in tags.
        let query =
            RecordQuery { names_people: !self.is_in_group(), period: until_then, ..entries };
        let mut records = self.find(&query).await?.records;
        if let Some(period) = until_then {
            records.extend(self.unbooked(period).await?);
        }
        Ok(match self.is_in_group() {
            true => Balances::within_group(&records),
            false => Balances::with_the_user(&records),
        })
    }

    /// The totals, budgets and balances that the changes have touched.
    pub(super) async fn ledger_facts(
        &self,
        changes: &[&Change],
    ) -> Result<ReceiptFacts, StoreError> {
        let (mut facts, month) = (ReceiptFacts::default(), self.this_month());
        let records = || changes.iter().filter_map(|change| change.records().1);
        let mut this_month = None;
        let ledgers = Vec::from_iter(
            changes.iter().filter_map(|it| Ledger::of(it, self.calendar.locale.zone)),
        );
        for ledger in ledgers {
            if facts.totals.iter().all(|(known, _)| *known != ledger) {
                let statement = self.statement(ledger.month).await?;
                let is_income = ledger.kind == RecordKind::Income;
                let sums = if is_income { &statement.income } else { &statement.spent };
                facts.totals.push((ledger, sums.clone()));
                this_month =
                    Some(statement).filter(|_| !is_income && ledger.month == month).or(this_month);
            }
        }
        if this_month.is_none() && records().any(|record| record.kind == RecordKind::Budget) {
            this_month = Some(self.statement(month).await?);
        }
        if let Some(statement) = this_month {
            facts.budgets = self.budgets(month, &statement).await?;
            facts.budgets.retain(|budget| records().any(|record| budget.part_of(record).is_some()));
        }
        let people: Vec<Person> =
            records().flat_map(|record| record.people.all().cloned()).collect();
        if !self.is_in_group() && !people.is_empty() {
            let balances = self.balances(None).await?;
            for person in people {
                if facts.balances.iter().all(|(known, _)| *known != person) {
                    facts.balances.push((person.clone(), balances.of(&person)));
                }
            }
        }
        Ok(facts)
    }

    pub(super) async fn budgets(
        &self,
        month: Period,
        statement: &Statement,
    ) -> Result<Vec<Standing>, StoreError> {
        let mut budgets = self.memory.setup(&self.notebook).await?;
        budgets.retain(|record| record.kind == RecordKind::Budget);
        Ok(Standing::of_all(&budgets, month, statement))
    }

    async fn unbooked(&self, period: Period) -> Result<Vec<Record>, StoreError> {
        let (days, zone) = (period.first_day..period.until_day, self.calendar.locale.zone);
        let entries = self.due_bookings().await?.into_iter().flat_map(|booking| booking.entries);
        Ok(entries.filter(|entry| days.contains(&entry.filed_under().day(zone))).collect())
    }

    pub(super) fn this_month(&self) -> Period {
        Period::month_of(self.calendar.today(), self.calendar.locale.zone)
    }
}
