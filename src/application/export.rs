//! Writes out every record of the owner's, as JSON Lines or as a table.

use std::io::Write;

use chrono::{DateTime, Utc};

use super::operations::Notebooks;
use crate::{
    domain::{
        formats::{record_json::RecordJson, sheet},
        notebook::NotebookId,
    },
    ports::memory::Cursor,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    JsonLines,
    Table,
}

pub async fn write(
    notebooks: &Notebooks,
    form: Form,
    now: DateTime<Utc>,
    output: &mut impl Write,
) -> anyhow::Result<()> {
    let executor = notebooks.open(&NotebookId::owner(), now).await?;
    executor.book_due().await?;
    if form == Form::Table {
        // Without the mark, Excel reads UTF-8 in the system's old encoding.
        write!(output, "\u{feff}{}\r\n", sheet::write::HEADER.join(","))?;
    }
    let mut cursor = Cursor::default();
    loop {
        let page = notebooks.memory.page(&NotebookId::owner(), cursor).await?;
        if page.records.is_empty() {
            return Ok(output.flush()?);
        }
        let zone = executor.calendar().locale.zone;
        let mut records = page.records.iter().map(|record| RecordJson::new(record, zone));
        match form {
            Form::Table => output.write_all(&csv_rows(records)?)?,
            Form::JsonLines => {
                records.try_for_each(|it| writeln!(output, "{}", serde_json::to_string(&it)?))?
            }
        }
        cursor = page.next;
        tokio::task::yield_now().await;
    }
}

fn csv_rows(records: impl Iterator<Item = RecordJson>) -> anyhow::Result<Vec<u8>> {
    let mut table =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    for record in records {
        table.write_record(sheet::write::cells(record))?;
    }
    Ok(table.into_inner()?)
}
