//! Counts and adds up the rows of a selection.

use std::{cmp::Reverse, collections::BTreeMap};

use chrono::DateTime;
use itertools::Itertools;

use super::selection::{Selection, column};
use crate::{
    adapters::sql::{
        connection::{
            Columns,
            driver::{self, Row},
            unreadable,
        },
        records,
    },
    domain::{
        chat::group,
        ledger::{
            money::{Currency, Money},
            people::People,
        },
        record::{
            RecordKind,
            query::{Date, Found, Key, Part, RecordQuery, Split, Total},
        },
        text::fold,
        time::Moment,
    },
    ports::StoreError,
};

/// Amounts are summed in two parts, since a sum of large ones would overflow `BIGINT`.
const SUM_SPLIT: i128 = 1_000_000_000;
const LENGTHS: &str = "COALESCE(string_agg(seq || ':' || LENGTH(content), ' '), '') AS lengths";

/// So much of a content tells it from another.
const NAME_LETTERS: usize = 60;
/// Every zone's days begin on a quarter of an hour.
const QUARTER_MILLIS: i64 = 15 * 60 * 1000;

/// The count, the totals and the parts, without any records.
pub async fn tally(selection: &Selection<'_>, query: &RecordQuery) -> Result<Found, StoreError> {
    Ok(tally_with(selection, query, "").await?.0)
}

/// Both in one pass, since a common word has thousands of rows.
pub async fn tally_and_measure(
    selection: &Selection<'_>,
    query: &RecordQuery,
) -> Result<(Found, Vec<(i64, u32)>), StoreError> {
    let (found, groups) = tally_with(selection, query, &format!(", {LENGTHS}")).await?;
    Ok((found, lengths(&groups)?))
}

async fn tally_with(
    selection: &Selection<'_>,
    query: &RecordQuery,
    more: &str,
) -> Result<(Found, Vec<Row>), StoreError> {
    let keys = match query.split {
        None => Vec::new(),
        Some(Split::Category) => vec!["category".to_owned()],
        Some(Split::Content) => vec![format!("SUBSTR(content, 1, {NAME_LETTERS}) AS name")],
        Some(Split::Time) => vec![
            format!("whole_day * {} AS is_day", u8::from(query.date == Date::Due)),
            format!("{} / {QUARTER_MILLIS} AS quarter", column(query.date)),
        ],
    };
    let groups = sums(selection, &keys, more).await?;
    let mut found = add_up(&groups)?;
    if query.by_tag {
        found.tag_totals = tag_totals(selection).await?;
    }
    if let Some(split) = query.split {
        found.parts = groups.iter().map(|group| part(group, split)).collect::<Result<_, _>>()?;
    }
    Ok((found, groups))
}

fn part(group: &Row, split: Split) -> Result<Part, StoreError> {
    let key = match split {
        Split::Content => Key::Content(group.text("name")?),
        Split::Category => Key::Category(records::category(group)?),
        Split::Time => {
            let start =
                DateTime::from_timestamp_millis(group.number::<i64>("quarter")? * QUARTER_MILLIS);
            let start = start.ok_or_else(|| unreadable("quarter"))?;
            Key::Time(if group.flag("is_day")? {
                Moment::Day(start.date_naive())
            } else {
                Moment::Instant(start)
            })
        }
    };
    let (kind, count) = (group.parsed("kind", RecordKind::parse)?, group.number("matches")?);
    Ok(Part { key, kind, count, sum: total(group)?.map(|total| total.sum) })
}

/// Each row's `seq`, and the length of its text.
pub async fn measure(selection: &Selection<'_>) -> Result<Vec<(i64, u32)>, StoreError> {
    lengths(&selection.fetch(LENGTHS, "").await?)
}

fn lengths(groups: &[Row]) -> Result<Vec<(i64, u32)>, StoreError> {
    let pair = |text: &str| {
        text.split_once(':').and_then(|(seq, length)| seq.parse().ok().zip(length.parse().ok()))
    };
    let mut measured = Vec::new();
    for group in groups {
        measured.extend(group.text("lengths")?.split(' ').filter_map(pair));
    }
    Ok(measured)
}

fn add_up(groups: &[Row]) -> Result<Found, StoreError> {
    let mut found = Found::default();
    for group in groups {
        found.count += group.number::<u64>("matches")?;
        let Some(total) = total(group)? else { continue };
        let refunds = Some(group.number("refunds")?).filter(|count| *count > 0);
        found.refunds.extend(refunds.map(|count| (total.kind, total.sum.currency, count)));
        let is_same =
            |it: &&mut Total| (it.kind, it.sum.currency) == (total.kind, total.sum.currency);
        match found.totals.last_mut().filter(is_same) {
            Some(known) => known.add(total),
            None => found.totals.push(total),
        }
    }
    Ok(found)
}

async fn tag_totals(selection: &Selection<'_>) -> Result<Vec<(Option<String>, Total)>, StoreError> {
    let mut by_tag = BTreeMap::<_, (Option<String>, Total)>::new();
    for row in sums(selection, &["tags", "people"].map(str::to_owned), "").await? {
        let Some(total) = total(&row)? else { continue };
        let mut tags: Vec<Option<String>> = row.json("tags")?;
        let people = row.optional("people", |json| serde_json::from_str::<People>(json))?;
        tags.extend(people.and_then(|it| it.paid_by).map(|payer| Some(group::payer_tag(&payer))));
        if tags.is_empty() {
            tags.push(None);
        }
        for tag in tags {
            let key = (tag.as_deref().map(fold), total.kind.as_str(), total.sum.currency.code());
            by_tag.entry(key).and_modify(|(_, known)| known.add(total)).or_insert((tag, total));
        }
    }
    let mut totals: Vec<_> = by_tag.into_values().collect();
    totals.sort_by_key(|(_, Total { kind, sum, .. })| {
        (kind.as_str(), sum.currency.code(), Reverse(sum.minor_units))
    });
    Ok(totals)
}

/// A row for each kind, currency and value of the keys.
async fn sums(selection: &Selection<'_>, keys: &[String], more: &str) -> driver::Result<Vec<Row>> {
    let groups = (1..=keys.len() + 2).join(", ");
    let keys = String::from_iter(keys.iter().flat_map(|key| [key, ", "]));
    let columns = format!(
        "kind, currency, {keys}COUNT(*) AS matches, COUNT(*) FILTER (WHERE amount <= 0) AS refunds,
         CAST(SUM(amount / {SUM_SPLIT}) AS BIGINT) AS high,
         CAST(SUM(amount % {SUM_SPLIT}) AS BIGINT) AS low{more}"
    );
    selection.fetch(&columns, &format!("GROUP BY {groups} ORDER BY {groups}")).await
}

fn total(row: &Row) -> Result<Option<Total>, StoreError> {
    let kind = row.parsed("kind", RecordKind::parse)?;
    let Some(currency) =
        row.optional("currency", Currency::parse)?.filter(|_| kind.counts_in_totals())
    else {
        return Ok(None);
    };
    let minor_units = row.number::<i128>("high")? * SUM_SPLIT + row.number::<i128>("low")?;
    Ok(Some(Total { kind, sum: Money { minor_units, currency }, count: row.number("matches")? }))
}
