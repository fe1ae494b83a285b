//! `sync`: a full pass with Notion, and what it moved.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::{arguments::SyncArguments, process::printable};
use crate::{adapters::notion::SyncReport, domain::text::one_line, startup::Secretary};

const CONTENT_UNITS: usize = 60;

pub async fn run(
    secretary: &Secretary,
    arguments: SyncArguments,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let notion = secretary.notion.as_ref().context(
        "Notion is not set up; set NOTION_TOKEN and MISHU_NOTION__DATABASE (see docs/notion.md)",
    )?;
    if arguments.accept_deletions {
        notion.accept_deletions().await?;
    }
    let style = ProgressStyle::with_template("{spinner} {wide_bar} {pos}/{len} rows, {elapsed}")?;
    let bar = ProgressBar::new(0).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(120));
    let show = |moved: u64, left: u64| {
        bar.set_length(moved + left);
        bar.set_position(moved);
    };
    let report = notion.sync(&stop, &show).await;
    bar.finish_and_clear();
    let (report, news) = (report?, secretary.news_for_terminal().await?);

    let text = if arguments.json { as_json(&report, news) } else { as_text(&report, news) };
    writeln!(io::stdout(), "{text}")?;
    match report.failure {
        Some(_) if stop.is_cancelled() => eprintln!("mishu: stopped before the sync had finished"),
        Some(failure) => anyhow::bail!("the sync did not finish: {failure}"),
        None => {}
    }
    Ok(())
}

fn as_json(report: &SyncReport, news: Option<String>) -> String {
    let SyncReport { moved, parked, pending, unread_bodies, failure } = report;
    let parked = parked.iter().map(
        |(record, why)| json!({"id": record.id, "content": record.content.as_str(), "why": why}),
    );
    json!({
        "finished": failure.is_none(),
        "to_notion": {"created": moved.created, "updated": moved.updated, "trashed": moved.trashed},
        "from_notion":
            {"added": moved.added_here, "changed": moved.changed_here, "removed": moved.removed_here},
        "pending": pending,
        "unread_bodies": unread_bodies,
        "parked": parked.collect::<Vec<_>>(),
        "error": failure,
        "news": news,
    })
    .to_string()
}

fn as_text(report: &SyncReport, news: Option<String>) -> String {
    let SyncReport { moved, parked, pending, unread_bodies, .. } = report;
    let mut lines = vec![
        format!(
            "To Notion:   {} created, {} updated, {} trashed",
            moved.created, moved.updated, moved.trashed
        ),
        format!(
            "From Notion: {} added, {} changed, {} removed",
            moved.added_here, moved.changed_here, moved.removed_here
        ),
    ];
    lines.extend((*pending > 0).then(|| format!("Waiting:     {pending}")));
    lines.extend((*unread_bodies > 0).then(|| {
        format!("Bodies:      {unread_bodies} left for the server, or the next sync, to read")
    }));
    lines.extend((!parked.is_empty()).then(|| format!("Parked:      {}", parked.len())));
    lines.extend(parked.iter().map(|(record, why)| {
        format!("  {}  {}: {why}", record.id, one_line(record.content.as_str(), CONTENT_UNITS))
    }));
    lines.extend(news);
    printable(&lines.join("\n"))
}
