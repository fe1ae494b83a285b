//! `import` and `export`.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, bail};
use tokio_util::sync::CancellationToken;

use super::arguments::Format;
use crate::{
    adapters::text_file,
    application::import,
    domain::{
        notebook::NotebookId,
        record::Record,
        record_json::{Defaults, RecordJson},
    },
    ports::memory::Cursor,
    startup::Secretary,
};

const MAX_FILE_BYTES: u64 = 100 * 1024 * 1024;
/// Small enough that a server beside us never waits long for the write lock.
const BATCH_SIZE: usize = 500;
const ERRORS_SHOWN: usize = 10;

pub async fn import(
    secretary: &Secretary,
    file: &Path,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let text = text_file::read(file, MAX_FILE_BYTES)?;
    let locale = secretary.owner_locale().await?;
    let defaults =
        Defaults { zone: locale.zone, currency: locale.currency, now: secretary.clock.now() };
    let errors = import::records(&text, defaults).filter_map(Result::err).take(ERRORS_SHOWN);
    let errors: Vec<String> = errors.map(|error| format!("\n  {error}")).collect();
    if !errors.is_empty() {
        bail!("nothing was imported from {}:{}", file.display(), errors.concat());
    }

    stop.run_until_cancelled(secretary.load_from_notion()).await;
    let (mut records, mut read, mut added) = (import::records(&text, defaults), 0, 0);
    loop {
        let batch: Vec<Record> = records.by_ref().take(BATCH_SIZE).collect::<Result<_, _>>()?;
        if batch.is_empty() {
            break;
        }
        let unfinished =
            format!("stopped after {read} records; import the file again to add the rest");
        if stop.is_cancelled() {
            eprintln!("mishu: {unfinished}");
            break;
        }
        added += secretary
            .memory
            .import(&NotebookId::owner(), &batch, defaults.now)
            .await
            .context(unfinished)?;
        read += batch.len() as u64;
    }
    writeln!(io::stdout(), "{added} added, {} already there", read - added)?;
    stop.run_until_cancelled(secretary.flush_to_notion()).await;
    Ok(())
}

pub async fn export(
    secretary: &Secretary,
    format: Format,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    stop.run_until_cancelled(secretary.load_from_notion()).await;
    if matches!(format, Format::Ics) {
        return super::calendar::export(secretary, stop).await;
    }
    let zone = secretary.owner_locale().await?.zone;
    let (mut output, mut cursor) = (BufWriter::new(io::stdout()), Cursor::default());
    loop {
        if stop.is_cancelled() {
            eprintln!("mishu: stopped, so this export is incomplete");
            break;
        }
        let page = secretary.memory.page(&NotebookId::owner(), cursor).await?;
        if page.records.is_empty() {
            break;
        }
        for record in &page.records {
            writeln!(output, "{}", serde_json::to_string(&RecordJson::new(record, zone))?)?;
        }
        cursor = page.next;
    }
    Ok(output.flush()?)
}
