//! Keeps outside content from steering a model. Only an address that somebody other than the model
//! has written may be fetched, so a page cannot have records sent away inside one.

use url::Url;

use crate::{
    application::{
        model::{
            phrases::phrase,
            trail::{Deed, Trail},
        },
        operations::Executor,
    },
    domain::{
        record::{PROMPT_TAG, Record, query::RecordQuery},
        text::links,
    },
    ports::StoreError,
};

pub async fn may_fetch(url: &Url, trail: &Trail, executor: &Executor) -> Result<bool, StoreError> {
    let query = RecordQuery { text: Some(url.to_string()), limit: 20, ..RecordQuery::default() };
    Ok(is_known(url, trail)
        || executor.find(&query).await?.records.iter().any(|record| vouches(record, url, trail)))
}

/// The fault of a write by which outside content could have its way in a later turn: an address
/// from nowhere, which could then be fetched, or a scheduled prompt, which passes for the owner's.
/// `before` is the record that is being changed.
pub fn planted(
    content: &str,
    tags: &[String],
    before: Option<&Record>,
    trail: &Trail,
) -> Option<String> {
    let old_tags = before.map(|record| record.tags.as_slice()).unwrap_or_default();
    if trail.has_read_outside() && tags.iter().chain(old_tags).any(|tag| tag.contains(PROMPT_TAG)) {
        return Some(phrase("no_schedule_after_reading", &[]));
    }
    let is_made_up = |run: &str| {
        let was_there = before.is_some_and(|record| {
            record.content.as_str().contains(links::without_closing_marks(run))
        });
        let mut readings =
            [links::without_closing_marks(run), run].into_iter().filter_map(links::parse);
        !was_there && !readings.any(|url| is_known(&url, trail))
    };
    // A file is exempt: the address on a business card is to be kept, and is known from nowhere else.
    let has_read = trail.deeds().any(|deed| matches!(deed, Deed::Fetched(..) | Deed::ReadRemote));
    (has_read && full_links(content).any(is_made_up)).then(|| phrase("made_up_link", &[]))
}

/// In a record only these count, so that a summary may name a site or `Node.js`.
fn full_links(text: &str) -> impl Iterator<Item = &str> {
    links::runs(text).filter(|run| run.contains("://"))
}

fn is_known(url: &Url, trail: &Trail) -> bool {
    let was_read = trail.deeds().any(|deed| match deed {
        Deed::Read(text) => links::appears_in(url, text),
        Deed::Fetched(_, page) => page.links.contains(url) || links::appears_in(url, &page.text),
        _ => false,
    });
    was_read || trail.found().iter().any(|record| vouches(record, url, trail))
}

/// What this turn has written does not count.
fn vouches(record: &Record, url: &Url, trail: &Trail) -> bool {
    full_links(record.content.as_str()).any(|run| links::appears_in(url, run))
        && trail
            .changes()
            .iter()
            .filter_map(|change| change.record())
            .all(|own| own.id != record.id)
}
