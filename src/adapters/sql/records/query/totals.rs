//! Counts and adds up the rows of a selection.

use std::{cmp::Reverse, collections::BTreeMap};

use super::selection::Selection;
use crate::{
    adapters::sql::{
        connection::{
            Columns,
            driver::{self, Row},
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
            query::{Found, RecordQuery, Total},
        },
        text::fold,
    },
    ports::StoreError,
};

/// Amounts are summed in two parts, since a sum of large ones would overflow `BIGINT`.
const SUM_SPLIT: i128 = 1_000_000_000;
const LENGTHS: &str = "COALESCE(string_agg(seq || ':' || LENGTH(content), ' '), '') AS lengths";

/// The count and the totals, without any records.
pub async fn tally(selection: &Selection<'_>, query: &RecordQuery) -> Result<Found, StoreError> {
    let groups = if query.by_category { "kind, currency, category" } else { "kind, currency" };
    let groups = sums(selection, groups, "").await?;
    let mut found = add_up(&groups)?;
    if query.by_tag {
        found.tag_totals = tag_totals(selection).await?;
    }
    for group in groups.iter().filter(|_| query.by_category) {
        let category = records::category(group)?;
        found.category_totals.extend(total(group)?.map(|total| (category, total)));
    }
    Ok(found)
}

/// Both in one pass, since a common word has thousands of rows.
pub async fn tally_and_measure(
    selection: &Selection<'_>,
    by_tag: bool,
) -> Result<(Found, Vec<(i64, u32)>), StoreError> {
    let groups = sums(selection, "kind, currency", &format!(", {LENGTHS}")).await?;
    let mut found = add_up(&groups)?;
    if by_tag {
        found.tag_totals = tag_totals(selection).await?;
    }
    Ok((found, lengths(&groups)?))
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
    for row in sums(selection, "kind, currency, tags, people", "").await? {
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

async fn sums(selection: &Selection<'_>, groups: &str, more: &str) -> driver::Result<Vec<Row>> {
    let columns = format!(
        "{groups}, COUNT(*) AS matches,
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
