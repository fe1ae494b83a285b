//! Sums, averages, rankings and comparisons. No currency is ever converted.

use std::{cmp::Reverse, collections::HashMap};

use chrono::{Datelike, Days, NaiveDate, TimeDelta};
use itertools::Itertools;

use super::{Figure, Group, Label, Side};
use crate::{
    application::operations::Executor,
    domain::{
        ledger::{money::Currency, statement::Sums},
        reading::category_named,
        record::{
            Record, RecordKind,
            inquiry::{Grouping, Stretch},
            query::{Amounts, Found, Key, Order, Part, RecordQuery, Split},
        },
        text::one_line,
        time::Period,
    },
    ports::StoreError,
};

const MAX_NAMES: usize = 4;
const MAX_EXTREMES: u32 = 20;
/// The commonest names are those of so many of the latest records.
const NAMES_SAMPLE: u32 = 100;
const NAME_UNITS: usize = 30;

impl Executor {
    pub(super) async fn sum(&self, query: &RecordQuery) -> Result<Option<Figure>, StoreError> {
        let found = self.find(query).await?;
        Ok((!found.totals.is_empty()).then_some(Figure::Sum(found)))
    }

    /// A refund lowers the total, and is no purchase to divide it by.
    pub(super) async fn average(&self, query: &RecordQuery) -> Result<Option<Figure>, StoreError> {
        let found = self.find(query).await?;
        let totals = found.totals.iter().map(|it| (Sums::from_iter([it.sum]), found.purchases(it)));
        let totals = Vec::from_iter(totals.filter(|(_, count)| *count > 0));
        Ok((!totals.is_empty()).then_some(Figure::Average { totals, per: None }))
    }

    /// Over the days from the start of the period, or else from the first entry, up to today.
    pub(super) async fn average_per(
        &self,
        query: &RecordQuery,
        stretch: Stretch,
    ) -> Result<Option<Figure>, StoreError> {
        let (zone, today) = (self.calendar.locale.zone, self.calendar.today());
        let earliest = RecordQuery {
            order: Order::Earliest,
            limit: query.period.is_none().into(),
            ..query.clone()
        };
        let found = self.find(&earliest).await?;
        let first = query
            .period
            .map(|it| it.first_day)
            .or(found.records.first().map(|it| it.filed_under().day(zone)));
        let Some(first) = first.filter(|_| found.count > 0) else { return Ok(None) };
        let last =
            query.period.map_or(today, |it| today.min(it.until_day - Days::new(1))).max(first);
        let month = |day: NaiveDate| i64::from(day.year() * 12) + i64::from(day.month());
        let count = match stretch {
            Stretch::Day => (last - first).num_days(),
            Stretch::Week => (last - first).num_weeks(),
            Stretch::Month => month(last) - month(first),
        };
        let sums = found.totals.iter().map(|total| total.sum).collect();
        Ok(Some(Figure::Average {
            totals: vec![(sums, count.unsigned_abs() + 1)],
            per: Some(stretch),
        }))
    }

    pub(super) async fn extremes(
        &self,
        query: &RecordQuery,
        order: Order,
        count: u32,
    ) -> Result<Option<Figure>, StoreError> {
        let (limit, home) = (count.min(MAX_EXTREMES), self.calendar.locale.currency);
        let currencies = self.find(query).await?.totals.into_iter().map(|total| total.sum.currency);
        let mut records = Vec::new();
        for currency in currencies.dedup().sorted_by_key(|it| *it != home) {
            let first =
                RecordQuery { order, limit, is_uncounted: true, ..purchases(query, currency) };
            records.extend(self.find(&first).await?.records);
        }
        Ok((!records.is_empty()).then_some(Figure::Extremes(records)))
    }

    /// The largest first, by the home currency and then by count.
    pub async fn groups(
        &self,
        query: &RecordQuery,
        grouping: Grouping,
    ) -> Result<Vec<Group>, StoreError> {
        let split = Some(match grouping {
            Grouping::Content => Split::Content,
            Grouping::Category => Split::Category,
            Grouping::Day | Grouping::Weekday | Grouping::Month => Split::Time,
        });
        let (zone, home) = (self.calendar.locale.zone, self.calendar.locale.currency);
        let (mut groups, mut places) = (Vec::<Group>::new(), HashMap::new());
        for Part { key, count, sum, .. } in
            self.find(&RecordQuery { split, limit: 0, ..query.clone() }).await?.parts
        {
            let label = match (key, grouping) {
                (Key::Content(name), _) => Label::Name(one_line(&name, NAME_UNITS)),
                (Key::Category(category), _) => Label::Category(category),
                (Key::Time(time), Grouping::Weekday) => Label::Weekday(time.day(zone).weekday()),
                (Key::Time(time), Grouping::Month) => {
                    Label::Month(Period::month_of(time.day(zone), zone).first_day)
                }
                (Key::Time(time), _) => Label::Day(time.day(zone)),
            };
            let place = *places.entry(label.clone()).or_insert(groups.len());
            groups.extend((place == groups.len()).then(|| Group {
                label,
                count: 0,
                sums: Sums::default(),
            }));
            if let Some(group) = groups.get_mut(place) {
                group.count += count;
                sum.into_iter().for_each(|sum| group.sums.add(sum));
            }
        }
        groups.sort_by_key(|it| Reverse((it.sums.of(home).minor_units, it.count)));
        Ok(groups)
    }

    /// A wording that names a category stands for it.
    pub(super) async fn between(&self, query: &RecordQuery) -> Result<Option<Figure>, StoreError> {
        let mut groups = Vec::new();
        for wording in query.wordings() {
            let category = category_named(wording).filter(|it| !it.is_own());
            let (label, text) = match category.clone() {
                Some(category) => (Label::Category(Some(category)), None),
                None => (Label::Name(one_line(wording, NAME_UNITS)), Some(wording.to_owned())),
            };
            let one = RecordQuery { text, also: Vec::new(), category, ..query.clone() };
            let Found { count, totals, .. } = self.find(&one).await?;
            groups.push(Group { label, count, sums: totals.iter().map(|it| it.sum).collect() });
        }
        groups.sort_by_key(|it| Reverse(it.sums.of(self.calendar.locale.currency).minor_units));
        let has_any = groups.iter().any(|group| group.count > 0);
        Ok(has_any.then_some(Figure::Groups(Grouping::Content, groups)))
    }

    pub(super) async fn compare(
        &self,
        query: &RecordQuery,
        other: Period,
    ) -> Result<Option<Figure>, StoreError> {
        let (period, today) = (query.period.unwrap_or(self.this_month()), self.calendar.today());
        let days_so_far = today - period.first_day + TimeDelta::days(1);
        let until = other
            .first_day
            .checked_add_signed(days_so_far)
            .filter(|until| period.holds(today) && *until < other.until_day);
        let same_days = match until {
            Some(until) => Some(
                self.side(query, Period::days(other.first_day, until, self.calendar.locale.zone))
                    .await?
                    .sums,
            ),
            None => None,
        };
        let (this, other) = tokio::try_join!(self.side(query, period), self.side(query, other))?;
        let has_any = !this.sums.is_zero() || !other.sums.is_zero();
        Ok(has_any.then_some(Figure::Compared { this, other, same_days }))
    }

    pub(super) async fn compare_latest(
        &self,
        query: &RecordQuery,
    ) -> Result<Option<Figure>, StoreError> {
        let zone = self.calendar.locale.zone;
        let latest = RecordQuery {
            period: None,
            order: Order::Latest,
            limit: 2,
            is_uncounted: true,
            ..query.clone()
        };
        let side = |entry: Record| {
            let day = entry.filed_under().day(zone);
            Side {
                period: Period::days(day, day + Days::new(1), zone),
                sums: entry.money.into_iter().collect(),
            }
        };
        let sides = self.find(&latest).await?.records.into_iter().map(side).collect_tuple();
        Ok(sides.map(|(this, other)| Figure::Compared { this, other, same_days: None }))
    }

    pub(super) async fn net(&self, query: &RecordQuery) -> Result<Option<Figure>, StoreError> {
        let statement = self.statement(query.period.unwrap_or(self.this_month())).await?;
        Ok(Some(Figure::Net { income: statement.income, spent: statement.spent }))
    }

    /// Empty where the words are the whole name of all that has them.
    pub(super) async fn covered(&self, query: &RecordQuery) -> Result<Vec<String>, StoreError> {
        if query.text.is_none() {
            return Ok(Vec::new());
        }
        let latest = RecordQuery {
            order: Order::LastStored,
            limit: NAMES_SAMPLE,
            is_uncounted: true,
            ..query.clone()
        };
        let records = self.find(&latest).await?.records;
        let names =
            Vec::from_iter(records.iter().map(|it| one_line(it.content.as_str(), NAME_UNITS)));
        let counts = names.iter().counts();
        let names = names.iter().unique().sorted_by_key(|it| Reverse(counts.get(it))).cloned();
        Ok(Some(Vec::from_iter(names.take(MAX_NAMES + 1)))
            .filter(|it| it.len() > 1)
            .unwrap_or_default())
    }

    /// Beside a total by words or by category.
    pub(in crate::application::operations) async fn uncategorised_beside(
        &self,
        query: &RecordQuery,
    ) -> Result<Option<Group>, StoreError> {
        let is_partial =
            query.category.is_some() || (query.text.is_some() && query.period.is_some());
        if !is_partial || !(query.kinds.is_empty() || query.kinds.contains(&RecordKind::Expense)) {
            return Ok(None);
        }
        let excluding = query.wordings().map(str::to_owned).collect();
        let rest = RecordQuery {
            period: query.period,
            excluding,
            uncategorised: true,
            ..Default::default()
        };
        let Found { count, totals, .. } = self.find(&rest).await?;
        let sums = totals.iter().map(|total| total.sum).collect();
        Ok((count > 0).then_some(Group { label: Label::Category(None), count, sums }))
    }

    /// The names of records with some of the words, where none has them all.
    pub(super) async fn near_misses(&self, query: &RecordQuery) -> Result<Vec<String>, StoreError> {
        let mut kinds = query.kinds.clone();
        // A note is all content, which may be a secret that was not asked for.
        kinds.extend(
            [RecordKind::Expense, RecordKind::Event, RecordKind::Task]
                .into_iter()
                .filter(|_| query.kinds.is_empty()),
        );
        let loose =
            RecordQuery { text: query.text.clone(), kinds, limit: 20, ..RecordQuery::default() };
        let records = self.find(&loose).await?.records;
        Ok(records.iter().map(|it| one_line(it.content.as_str(), NAME_UNITS)).unique().collect())
    }

    async fn side(&self, query: &RecordQuery, period: Period) -> Result<Side, StoreError> {
        let totals = self.find(&query.within(period)).await?.totals;
        Ok(Side { period, sums: totals.iter().map(|total| total.sum).collect() })
    }
}

impl Group {
    pub fn into_name(self) -> Option<String> {
        if let Label::Name(name) = self.label { Some(name) } else { None }
    }
}

/// Without refunds.
fn purchases(query: &RecordQuery, currency: Currency) -> RecordQuery {
    let (least, most) = query.amounts.map_or((None, None), |it| (it.least, it.most));
    RecordQuery {
        amounts: Some(Amounts { currency, least: least.max(Some(1)), most }),
        ..query.clone()
    }
}
