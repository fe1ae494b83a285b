//! Answers a [`RecordQuery`].

mod selection;
mod totals;

pub use self::selection::OF_SETUP;
use self::selection::Selection;
use super::{day_millis, terms};
use crate::{
    adapters::sql::{connection::Database, records},
    domain::{
        notebook::NotebookId,
        record::{
            Record,
            query::{Date, Found, Order, RecordQuery},
        },
        search::Search,
    },
    ports::StoreError,
};

/// After this many whole matches, nobody would page on to the loose ones.
const PLENTY: usize = 100;

pub async fn run(
    database: &Database,
    notebook: &NotebookId,
    query: &RecordQuery,
) -> Result<Found, StoreError> {
    let mut selection = Selection::new(database, notebook, query);
    if !query.excluding.is_empty() {
        selection.leave_out(&Search::new(query.excluding.iter().map(String::as_str)));
    }
    if query.wordings().next().is_none() {
        return unranked(&selection, query).await;
    }
    let search = Search::new(query.wordings());
    if query.whole_match && (query.limit == 0 || query.order != Order::Natural) {
        selection.keep_matches(&search).await?;
        return unranked(&selection, query).await;
    }
    // A loose match is worth listing, but "taxi to airport" must not add up "train to Osaka".
    let (mut matches, terms) = (selection.clone(), search.terms());
    matches.keep_matches(&search).await?;
    let (postings, (mut found, mut measured)) = tokio::try_join!(
        terms::postings(database, &terms),
        totals::tally_and_measure(&matches, query)
    )?;
    if !query.whole_match && measured.len() < PLENTY {
        let whole = search.whole_matches(&postings);
        let loose = selection.among(search.hits(&postings).difference(&whole));
        measured.extend(totals::measure(&loose).await?);
    }
    let ranked = search.rank(&postings, &measured);
    found.count = ranked.len() as u64;
    let needed = match query.order {
        Order::Natural => (query.offset as usize).saturating_add(query.limit as usize),
        _ => usize::MAX,
    };
    found.records = page(&selection.among(ranked.iter().take(needed)), query).await?;
    Ok(found)
}

pub async fn has_words(
    database: &Database,
    notebook: &NotebookId,
    query: &RecordQuery,
) -> Result<bool, StoreError> {
    let mut of_kinds = Selection::new(database, notebook, &RecordQuery::of_kinds(&query.kinds));
    of_kinds.keep_matches(&Search::new(query.wordings())).await?;
    Ok(!of_kinds.fetch("seq", "LIMIT 1").await?.is_empty())
}

async fn unranked(selection: &Selection<'_>, query: &RecordQuery) -> Result<Found, StoreError> {
    if query.is_uncounted {
        return Ok(Found { records: page(selection, query).await?, ..Found::default() });
    }
    let (found, records) =
        tokio::try_join!(totals::tally(selection, query), page(selection, query))?;
    Ok(Found { records, ..found })
}

async fn page(selection: &Selection<'_>, query: &RecordQuery) -> Result<Vec<Record>, StoreError> {
    if query.limit == 0 {
        return Ok(Vec::new());
    }
    // Moves each whole day from midnight in UTC to the start of the local day.
    let shift = query
        .period
        .map_or(0, |period| period.from.timestamp_millis() - day_millis(period.first_day));
    let time = match query.date {
        Date::Due => format!("filed_at + whole_day * ({shift})"),
        other => selection::column(other).to_owned(),
    };
    let calendar = format!("{time}, seq");
    let order = match (query.order, query.wordings().next(), query.period) {
        (Order::Due, ..) => format!("due IS NULL, {calendar}"),
        (Order::LastStored, ..) => format!("{} DESC", selection.filing_order),
        (Order::Earliest, ..) => calendar,
        (Order::Latest, ..) => format!("{time} DESC, seq DESC"),
        (Order::Largest, ..) => format!("amount IS NULL, amount DESC, {time} DESC, seq DESC"),
        (Order::Smallest, ..) => format!("amount IS NULL, amount, {time} DESC, seq DESC"),
        (Order::Natural, Some(_), _) => "place".to_owned(),
        (Order::Natural, None, Some(_)) => calendar,
        (Order::Natural, None, None) => "captured_at + 0 DESC, seq DESC".to_owned(),
    };
    let ending = format!("ORDER BY {order} LIMIT {} OFFSET {}", query.limit, query.offset);
    selection.fetch("records.*", &ending).await?.iter().map(records::from_row).collect()
}
