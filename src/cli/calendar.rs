//! `calendar`, which prints the feed's link and nothing else, and `export --format ics`.

use std::io::{self, Write};

use futures_util::TryStreamExt;
use tokio_util::sync::CancellationToken;

use super::arguments::Calendar;
use crate::{
    domain::formats::{feed::FeedRequest, ics::Purpose},
    startup::Secretary,
};

pub async fn run(secretary: &Secretary, arguments: Calendar) -> anyhow::Result<()> {
    let request = match arguments {
        Calendar { revoke: true, .. } => FeedRequest::Revoke,
        Calendar { renew: true, .. } => FeedRequest::Renew,
        Calendar { .. } => FeedRequest::Show,
    };
    let Some(link) = secretary.notebooks.owner_calendar.link(request).await?.url else {
        return Ok(writeln!(io::stdout(), "The calendar feed is off.")?);
    };
    if secretary.settings.public_url.is_none() {
        tracing::warn!("this is a local address; set MISHU_PUBLIC_URL for one that others reach");
    }
    Ok(writeln!(io::stdout(), "{link}")?)
}

pub async fn export(secretary: &Secretary, stop: CancellationToken) -> anyhow::Result<()> {
    let mut pieces = secretary.notebooks.owner_calendar.document(Purpose::Export).await?.pieces;
    while let Some(piece) = pieces.try_next().await? {
        if stop.is_cancelled() {
            eprintln!("mishu: stopped, so this export is incomplete");
            break;
        }
        io::stdout().write_all(piece.as_bytes())?;
    }
    Ok(())
}
