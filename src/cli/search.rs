//! `search`: the records that best match some words.

use std::io::{self, Write};

use tokio_util::sync::CancellationToken;

use super::{arguments::Search, process::printable};
use crate::{
    domain::{
        chat::wording::Calendar, formats::record_json::RecordJson, notebook::NotebookId,
        record::query::RecordQuery, search::excerpt,
    },
    startup::Secretary,
};

const CONTENT_UNITS: usize = 300;

#[derive(serde::Serialize)]
struct Hit {
    #[serde(flatten)]
    record: RecordJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page_text: Option<String>,
}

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
        let row = secretary.memory.notion_row(&NotebookId::owner(), &record.id).await?;
        let page_text = row.as_ref().and_then(|row| excerpt(&row.body, &query, CONTENT_UNITS));
        let line = if arguments.json {
            let record = RecordJson::new(record, calendar.locale.zone);
            serde_json::to_string(&Hit { record, url: row.map(|row| row.url), page_text })?
        } else {
            let body = page_text.map(|text| format!("\n    {text}")).unwrap_or_default();
            printable(&format!("{}  {}{body}", record.id, calendar.describe(record, CONTENT_UNITS)))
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
