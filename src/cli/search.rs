//! `search`: the records that best match some words.

use std::io::{self, Write};

use tokio_util::sync::CancellationToken;

use super::{arguments::Search, process::printable};
use crate::{
    domain::{
        notebook::NotebookId, query::RecordQuery, record_json::RecordJson, wording::Calendar,
    },
    startup::Secretary,
};

const CONTENT_UNITS: usize = 300;

pub async fn run(
    secretary: &Secretary,
    arguments: Search,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    if stop.run_until_cancelled(secretary.load_from_notion()).await.is_none() {
        return Ok(());
    }
    let calendar = Calendar { locale: secretary.owner_locale().await?, now: secretary.clock.now() };
    let query = RecordQuery {
        text: Some(arguments.text.join(" ")),
        limit: arguments.limit,
        ..RecordQuery::default()
    };
    let found = secretary.memory.query(&NotebookId::owner(), &query).await?;
    for record in &found.records {
        let line = if arguments.json {
            serde_json::to_string(&RecordJson::new(record, calendar.locale.zone))?
        } else {
            printable(&format!("{}  {}", record.id, calendar.describe(record, CONTENT_UNITS)))
        };
        writeln!(io::stdout(), "{line}")?;
    }

    let remark = match found.count.saturating_sub(found.records.len() as u64) {
        0 if found.records.is_empty() => "Nothing found.".to_owned(),
        0 => return Ok(()),
        more => format!("{more} more; use --limit {} to see them all.", found.count),
    };
    if arguments.json {
        writeln!(io::stderr(), "{remark}")?;
    } else {
        writeln!(io::stdout(), "{remark}")?;
    }
    Ok(())
}
