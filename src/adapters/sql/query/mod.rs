//! Answers a [`RecordQuery`].

mod selection;
mod totals;

use self::selection::Selection;
use super::{
    database::Database,
    records::{self, day_millis},
};
use crate::{
    domain::{
        notebook::NotebookId,
        query::{Found, Order, RecordQuery},
        search,
    },
    ports::StoreError,
};

pub async fn run(
    database: &Database,
    notebook: &NotebookId,
    query: &RecordQuery,
) -> Result<Found, StoreError> {
    let selection = Selection::new(database, notebook, query);
    if query.wordings().next().is_none() {
        let mut found = totals::tally(&selection, query.by_tag).await?;
        found.records = page(&selection, query).await?;
        return Ok(found);
    }
    let whole: Vec<_> =
        query.wordings().map(search::query_terms).filter(|terms| !terms.is_empty()).collect();
    if whole.is_empty() {
        return Ok(Found::default());
    }
    // A loose match is worth listing, but "taxi to airport" must not add up "train to Osaka".
    let mut found = totals::tally(&selection.clone().having(&whole), query.by_tag).await?;
    let loose: Vec<_> = whole.iter().flatten().map(|term| vec![term.clone()]).collect();
    let selection = selection.having(if query.whole_match { &whole } else { &loose });
    found.count = totals::tally(&selection, false).await?.count;
    found.records = page(&selection, query).await?;
    Ok(found)
}

async fn page(
    selection: &Selection<'_>,
    query: &RecordQuery,
) -> Result<Vec<crate::domain::record::Record>, StoreError> {
    if query.limit == 0 {
        return Ok(Vec::new());
    }
    // Moves each whole day from midnight in UTC to the start of the local day.
    let shift = query
        .period
        .map_or(0, |period| period.from.timestamp_millis() - day_millis(period.first_day));
    let calendar = format!("filed_at + whole_day * ({shift}), seq");
    let order = match (query.order, query.wordings().next(), query.period) {
        (Order::Due, ..) => format!("due IS NULL, {calendar}"),
        (Order::Natural, Some(_), _) => "score, seq DESC".to_owned(),
        (Order::Natural, None, Some(_)) => calendar,
        (Order::Natural, None, None) => "captured_at DESC, seq DESC".to_owned(),
    };
    let ending = format!("ORDER BY {order} LIMIT {} OFFSET {}", query.limit, query.offset);
    selection.fetch("records.*", &ending).await?.iter().map(records::from_row).collect()
}
