//! `web_fetch`.

use std::sync::Arc;

use crate::{
    application::model::{
        guards::outside,
        phrases::phrase,
        tools::{Arguments, Context, Handled},
        trail::Deed,
    },
    domain::text::{links, one_line},
    ports::{
        StoreError,
        extras::{WebPage, WebPort},
        tool::Flow,
    },
};

const CHARACTERS_AT_A_TIME: usize = 8_000;
/// A model may ask for a hundred in one round.
const MAX_PAGES: usize = 20;

pub async fn fetch(
    web: &dyn WebPort,
    arguments: &Arguments,
    context: Context<'_>,
) -> Result<Handled, StoreError> {
    let Some(url) = arguments.text("url").and_then(|url| links::parse(&url)) else {
        return Ok(Handled::error(phrase("not_a_link", &[])));
    };
    if !outside::may_fetch(&url, context.trail, context.executor).await? {
        return Ok(Handled::error(phrase("made_up_link", &[])));
    }
    let offset = arguments.text("offset").and_then(|offset| offset.parse().ok()).unwrap_or(0);
    let pages = context.trail.pages();
    Ok(match pages.iter().find(|(fetched, _)| **fetched == url) {
        Some((_, page)) => show(page, offset),
        None if pages.len() >= MAX_PAGES => Handled::error(phrase("enough_pages", &[])),
        None => match web.fetch(&url).await {
            Ok(page) => show(&page, offset).with(Deed::Fetched(url, Arc::new(page))),
            Err(fault) => Handled::error(fault),
        },
    })
}

fn show(page: &WebPage, offset: usize) -> Handled {
    let mut rest = page.text.chars().skip(offset);
    let text: String = rest.by_ref().take(CHARACTERS_AT_A_TIME).collect();
    let next = (offset + CHARACTERS_AT_A_TIME).to_string();
    let more = rest.next().map(|_| phrase("read_on", &[("offset", &next)])).unwrap_or_default();
    let values = [("title", &*one_line(&page.title, 200)), ("more", &more), ("text", &text)];
    Handled::success(phrase("page", &values), Flow::Continue)
}
