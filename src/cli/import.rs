//! `import`.

use std::io::{self, Write};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio_util::sync::CancellationToken;

use super::{arguments::ImportArguments, process::printable};
use crate::{
    adapters::{sql::Import, text_file::TextFile},
    application::import::{self, Records},
    domain::{
        formats::{
            fingerprints::Fingerprints,
            long_text::LongText,
            record_json::{Defaults, RecordJson},
            sheet::Options,
        },
        notebook::NotebookId,
    },
    startup::Secretary,
};

const MAX_FILE_BYTES: u64 = 100 * 1024 * 1024;
/// Roughly what is staged in one commit.
const STAGE_BYTES: usize = 1024 * 1024;
const RECORD_OVERHEAD: usize = 200;
const ERRORS_SHOWN: usize = 10;

pub async fn run(
    secretary: &Secretary,
    arguments: ImportArguments,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let ImportArguments { file, dry_run, kind, date_order, decimal, negative, encoding } =
        arguments;
    let locale = secretary.owner_locale().await?;
    let source = TextFile::open(&file, MAX_FILE_BYTES, encoding, locale.language)?;
    let defaults =
        Defaults { zone: locale.zone, currency: locale.currency, now: secretary.clock.now() };
    let nothing = || format!("nothing was imported from {}", file.display());
    let options = Options { kind, date_order, decimal, negative };
    if let Some(guessed) = source.guessed {
        eprintln!("mishu: read as {}; if that is wrong, add --encoding", guessed.name());
    }
    let text = LongText::new(move || Box::new(source.reader())).with_context(nothing)?;
    let mut records = import::records(&text, options, defaults).with_context(nothing)?;
    let bar = progress(text.line_count as u64, "Checking");

    stop.run_until_cancelled(secretary.load_from_notion()).await;
    let import = match dry_run {
        true => None,
        false => Some(secretary.database.begin_import(&NotebookId::owner(), defaults).await?),
    };
    let checked = check(secretary, &mut records, import.as_ref(), defaults, &bar, &stop).await;
    drop(bar);
    if let Some(import) = import.as_ref().filter(|_| checked.is_err() || stop.is_cancelled()) {
        // What this cannot remove is never seen, and expires.
        import.abandon().await.ok();
    }
    let (total, new) = checked.with_context(nothing)?;
    if stop.is_cancelled() {
        eprintln!("mishu: stopped, and {}", nothing());
        return Ok(());
    }
    for remark in records.remarks() {
        eprintln!("mishu: {}", printable(&remark));
    }
    let Some(import) = import else {
        return Ok(writeln!(io::stdout(), "{new} would be added, {} already there", total - new)?);
    };
    drop(records);
    drop(text);

    import.accept(secretary.clock.now()).await.with_context(nothing)?;
    let unfinished = "the file has been accepted, and the server or the next command adds the rest";
    let bar = progress(total, "Adding");
    let added = loop {
        let (filed, has_more) =
            import.file_some(secretary.clock.now()).await.context(unfinished)?;
        bar.set_position(filed.read);
        if !has_more {
            break filed.added;
        }
        if stop.is_cancelled() {
            bar.suspend(|| eprintln!("mishu: stopped; {unfinished}"));
            return Ok(());
        }
    };
    drop(bar);
    writeln!(io::stdout(), "{added} added, {} already there", total - added)?;
    stop.run_until_cancelled(secretary.flush_to_notion()).await;
    Ok(())
}

/// Reads every record, and counts them. It stages them, or else also counts those that are new.
async fn check(
    secretary: &Secretary,
    records: &mut Records,
    import: Option<&Import>,
    defaults: Defaults,
    bar: &ProgressBar,
    stop: &CancellationToken,
) -> anyhow::Result<(u64, u64)> {
    let (mut total, mut new, mut errors) = (0, 0, Vec::new());
    let mut counted = Fingerprints::default();
    let (mut waiting, mut bytes) = (Vec::new(), 0);
    while errors.len() < ERRORS_SHOWN
        && !stop.is_cancelled()
        && let Some(read) = records.next()
    {
        total += 1;
        bar.set_position(records.line() as u64);
        match (read, import) {
            (Err(error), _) => errors.push(format!("\n  {error}")),
            _ if !errors.is_empty() => {}
            (Ok(record), None) => {
                if !secretary.database.knows_record(&NotebookId::owner(), &record.id).await?
                    && counted.get_or_add(record.id.as_str(), ()).is_none()
                {
                    new += 1;
                }
            }
            (Ok(record), Some(import)) => {
                let labels = record.tags.as_slice().iter().chain(record.keywords.as_slice());
                bytes += record.content.as_str().len() + RECORD_OVERHEAD;
                bytes += labels.map(String::len).sum::<usize>();
                waiting.push(RecordJson::new(&record, defaults.zone));
                if bytes >= STAGE_BYTES {
                    import.stage(&std::mem::take(&mut waiting)).await?;
                    bytes = 0;
                }
            }
        }
    }
    if !errors.is_empty() {
        bail!("{}", printable(&errors.concat()));
    }
    if let Some(import) = import {
        import.stage(&waiting).await?;
    }
    Ok((total, new))
}

/// Drawn only on a terminal, and cleared when dropped.
fn progress(length: u64, stage: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:8} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(length)
        .with_style(style.expect("the template is fixed"))
        .with_message(stage)
        .with_finish(ProgressFinish::AndClear)
}
