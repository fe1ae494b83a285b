//! `export` and `backup`.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use tokio_util::sync::CancellationToken;

use super::arguments::Format;
use crate::{
    adapters::sql::IfPresent,
    domain::{
        formats::{record_json::RecordJson, sheet},
        notebook::NotebookId,
    },
    ports::memory::Cursor,
    startup::Secretary,
};

pub async fn backup(secretary: &Secretary, file: &Path, force: bool) -> anyhow::Result<()> {
    let if_present = if force { IfPresent::Replace } else { IfPresent::Refuse };
    secretary.database.back_up(file, if_present).await?;
    Ok(writeln!(io::stdout(), "Backed up to {}", file.display())?)
}

pub async fn files(secretary: &Secretary, folder: &Path) -> anyhow::Result<()> {
    let failed = |error| anyhow::anyhow!("cannot write into {}: {error}", folder.display());
    std::fs::create_dir_all(folder).map_err(failed)?;
    for (number, record) in secretary.database.attachments(&NotebookId::owner()).await? {
        let Some(file) = secretary.database.original(number).await? else { continue };
        // An imported id may hold anything.
        let record = record.as_str().replace(|c: char| !c.is_alphanumeric(), "_");
        let path = folder.join(format!("{record}-{number}.{}", file.format.extension()));
        std::fs::write(&path, &file.bytes).map_err(failed)?;
        writeln!(io::stdout(), "{}", path.display())?;
    }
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
    secretary.notebooks.open(&NotebookId::owner(), secretary.clock.now()).await?.book_due().await?;
    let zone = secretary.owner_locale().await?.zone;
    let (mut output, mut cursor) = (BufWriter::new(io::stdout()), Cursor::default());
    let is_csv = matches!(format, Format::Csv);
    if is_csv {
        // Without the mark, Excel reads UTF-8 in the system's old encoding.
        write!(output, "\u{feff}{}\r\n", sheet::write::HEADER.join(","))?;
    }
    loop {
        if stop.is_cancelled() {
            eprintln!("mishu: stopped, so this export is incomplete");
            break;
        }
        let page = secretary.memory.page(&NotebookId::owner(), cursor).await?;
        if page.records.is_empty() {
            break;
        }
        let records = page.records.iter().map(|record| RecordJson::new(record, zone));
        if is_csv {
            output.write_all(&csv_rows(records)?)?;
        } else {
            for record in records {
                writeln!(output, "{}", serde_json::to_string(&record)?)?;
            }
        }
        cursor = page.next;
    }
    Ok(output.flush()?)
}

fn csv_rows(records: impl Iterator<Item = RecordJson>) -> anyhow::Result<Vec<u8>> {
    let mut table =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for record in records {
        table.write_record(sheet::write::cells(record))?;
    }
    Ok(table.into_inner()?)
}
