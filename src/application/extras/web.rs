//! `web_fetch`. It goes only to addresses that somebody other than the model has written, so a page
//! cannot have records sent away inside one.

use std::sync::Arc;

use url::Url;

use crate::{
    application::{
        phrases::phrase,
        tools::Arguments,
        turn::{Quote, Turn},
    },
    domain::{
        journal::Change,
        links,
        query::RecordQuery,
        record::{PROMPT_TAG, Record},
        text::one_line,
    },
    ports::{
        StoreError,
        extras::WebPort,
        tool::{Flow, ToolResult},
    },
};

const CHARACTERS_AT_A_TIME: usize = 8_000;
/// A model may ask for a hundred in one round.
const MAX_PAGES: usize = 20;

pub async fn run(
    web: Arc<dyn WebPort>,
    turn: Arc<Turn>,
    arguments: Arguments,
) -> Result<ToolResult, StoreError> {
    let url = match (&arguments.fault, arguments.text("url").and_then(|url| links::parse(&url))) {
        (None, Some(url)) => url,
        (fault, _) => {
            return Ok(ToolResult::error(
                fault.clone().unwrap_or_else(|| phrase("not_a_link", &[])),
            ));
        }
    };
    if !is_known(&turn, &url) && !is_on_record(&turn, &url).await? {
        return Ok(ToolResult::error(phrase("made_up_link", &[])));
    }
    let (earlier, pages) = {
        let pages = &turn.log().extras.pages;
        (pages.get(&url).cloned(), pages.len())
    };
    let page = match earlier {
        Some(page) => page,
        None if pages >= MAX_PAGES => return Ok(ToolResult::error(phrase("enough_pages", &[]))),
        None => match web.fetch(&url).await {
            Ok(page) => Arc::new(page),
            Err(fault) => return Ok(ToolResult::error(fault)),
        },
    };
    let extras = &mut turn.log().extras;
    extras.has_read_outside = true;
    extras.pages.insert(url.clone(), page.clone());

    let offset = arguments.text("offset").and_then(|offset| offset.parse().ok()).unwrap_or(0_usize);
    let mut rest = page.text.chars().skip(offset);
    let text: String = rest.by_ref().take(CHARACTERS_AT_A_TIME).collect();
    let next = (offset + CHARACTERS_AT_A_TIME).to_string();
    let more = rest.next().map(|_| phrase("read_on", &[("offset", &next)])).unwrap_or_default();
    let values = [("title", &*one_line(&page.title, 200)), ("more", &more), ("text", &text)];
    Ok(ToolResult::success(phrase("page", &values), Flow::Continue))
}

/// The fault of a write by which outside content could have its way in a later turn: an address
/// from nowhere, which could then be fetched, or a scheduled prompt, which passes for the owner's.
pub fn planted(turn: &Turn, arguments: &Arguments, before: Option<&Record>) -> Option<String> {
    let is_prompt = arguments
        .list("tags")
        .is_some_and(|tags| tags.iter().any(|tag| tag.contains(PROMPT_TAG)))
        || before.is_some_and(|record| record.tags.as_slice().iter().any(|tag| tag == PROMPT_TAG));
    if is_prompt && turn.has_read_outside() {
        return Some(phrase("no_schedule_after_reading", &[]));
    }
    // A file is exempt: the address on a business card is to be kept, and is known from nowhere else.
    let content = arguments.text("content").filter(|_| turn.log().extras.has_read_outside)?;
    let is_made_up = |run: &str| {
        let own = run.trim_end_matches(|c| ".,;:!?)]}'*`）」』！？".contains(c));
        ![own, run].into_iter().filter_map(links::parse).any(|url| is_known(turn, &url))
    };
    full_links(&content).any(is_made_up).then(|| phrase("made_up_link", &[]))
}

/// In a record only these count, so that a summary may name a site or `Node.js`.
fn full_links(text: &str) -> impl Iterator<Item = &str> {
    links::runs(text).filter(|run| run.contains("://"))
}

fn is_known(turn: &Turn, url: &Url) -> bool {
    let quoted = match &turn.quote {
        Quote::Known(turns) => turns.as_slice(),
        _ => &[],
    };
    let is_in = |text: &str| links::appears_in(url, text);
    let (written, log) = (turn.changes(), turn.log());
    is_in(&turn.text)
        || turn.recent.iter().chain(quoted).any(|earlier| is_in(&earlier.text))
        || log.extras.readings.iter().any(|text| is_in(text))
        || log.extras.pages.values().any(|page| page.links.contains(url) || is_in(&page.text))
        || log.found.iter().any(|record| vouches(record, url, &written))
}

/// What this turn has written does not count.
fn vouches(record: &Record, url: &Url, written: &[Change]) -> bool {
    written.iter().filter_map(Change::record).all(|own| own.id != record.id)
        && full_links(record.content.as_str()).any(|run| links::appears_in(url, run))
}

async fn is_on_record(turn: &Turn, url: &Url) -> Result<bool, StoreError> {
    let query = RecordQuery { text: Some(url.to_string()), limit: 20, ..RecordQuery::default() };
    let (found, written) = (turn.memory.query(&turn.notebook, &query).await?, turn.changes());
    Ok(found.records.iter().any(|record| vouches(record, url, &written)))
}
