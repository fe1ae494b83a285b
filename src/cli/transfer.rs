//! `export` and `backup`.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use tokio_util::sync::CancellationToken;

use super::arguments::Format;
use crate::{
    adapters::sql::IfPresent,
    application::export::{self, Form},
    domain::notebook::NotebookId,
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
    let form = match format {
        Format::Ics => return super::calendar::export(secretary, stop).await,
        Format::Csv => Form::Table,
        Format::Jsonl => Form::JsonLines,
    };
    let mut output = BufWriter::new(io::stdout());
    let written = export::write(&secretary.notebooks, form, secretary.clock.now(), &mut output);
    stop.run_until_cancelled(written).await.unwrap_or_else(|| {
        eprintln!("mishu: stopped, so this export is incomplete");
        Ok(())
    })
}
