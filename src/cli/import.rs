//! `import`.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use anyhow::{Context, bail};
use encoding_rs::UTF_8;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::{arguments::ImportArguments, process::printable};
use crate::{
    adapters::{sql::Import, text_file},
    domain::{
        formats::{
            fingerprints::Fingerprints,
            import::{self, Payment, Summary},
            record_json::{Defaults, RecordJson},
            sheet::Options,
        },
        notebook::NotebookId,
        record::{Record, RecordId},
    },
    startup::Secretary,
};

const MAX_FILE_BYTES: u64 = 100 * 1024 * 1024;
/// Roughly what is staged in one commit.
const STAGE_BYTES: usize = 1024 * 1024;
const RECORD_OVERHEAD: usize = 200;
const ERRORS_SHOWN: usize = 10;

/// A file that is gone through row by row, once or twice.
struct Reading<'a> {
    secretary: &'a Secretary,
    text: &'a str,
    options: Options,
    defaults: Defaults,
    stop: &'a CancellationToken,
}

/// What one pass has found.
#[derive(Default)]
struct Checked {
    summary: Summary,
    payments: Vec<Payment>,
    /// Counted only in a pass that stages nothing.
    new: u64,
    notes: Vec<String>,
}

pub async fn run(
    secretary: &Secretary,
    arguments: ImportArguments,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let ImportArguments { file, kind, date_order, decimal, negative, year, columns, .. } =
        arguments;
    let nothing = || format!("nothing was imported from {}", file.display());
    let bytes = text_file::read_bytes(&file, MAX_FILE_BYTES)?;
    let (text, encoding) = import::text_of(&bytes, arguments.encoding).with_context(nothing)?;
    if encoding != UTF_8 && arguments.encoding.is_none() {
        eprintln!("mishu: read as {}; if that is wrong, add --encoding", encoding.name());
    }
    let locale = secretary.owner_locale().await?;
    let defaults =
        Defaults { zone: locale.zone, currency: locale.currency, now: secretary.clock.now() };
    let options = Options { kind, date_order, decimal, negative, year, columns };
    let reading = Reading { secretary, text: &text, options, defaults, stop: &stop };
    stop.run_until_cancelled(secretary.load_from_notion()).await;

    let mut skipped = HashSet::new();
    if arguments.skip_matches {
        skipped =
            reading.matches(&reading.check(None, &skipped).await.with_context(nothing)?).await?;
    }
    let import = match arguments.dry_run {
        true => None,
        false => Some(secretary.database.begin_import(&NotebookId::owner(), defaults).await?),
    };
    let checked = reading.check(import.as_ref(), &skipped).await;
    if let Some(import) = import.as_ref().filter(|_| checked.is_err() || stop.is_cancelled()) {
        // A failure is harmless: staged rows are not shown, and expire.
        import.abandon().await.ok();
    }
    let checked = checked.with_context(nothing)?;
    if stop.is_cancelled() {
        eprintln!("mishu: stopped, and {}", nothing());
        return Ok(());
    }
    let matches = match (arguments.skip_matches, skipped.len()) {
        (true, count) => Some(format!("{count} left out, as matches of entries that were already there")),
        (false, _) => Some(reading.matches(&checked).await?.len()).filter(|count| *count > 0).map(|count| {
            format!("{count} with the day and amount of an entry that was already there; --skip-matches leaves such matches out")
        }),
    };
    for note in checked.notes.iter().cloned().chain([totals(&checked.summary)]).chain(matches) {
        eprintln!("mishu: {}", printable(&note));
    }
    let (total, new) = (checked.summary.count, checked.new);
    let Some(import) = import else {
        return Ok(writeln!(io::stdout(), "{new} would be added, {} already there", total - new)?);
    };
    import.accept(secretary.clock.now()).await.with_context(nothing)?;
    if let Some(added) = file_all(secretary, &import, total, &stop).await? {
        writeln!(io::stdout(), "{added} added, {} already there", total - added)?;
        stop.run_until_cancelled(secretary.flush_to_notion()).await;
    }
    Ok(())
}

/// Returns how many were added, or `None` if it was stopped.
async fn file_all(
    secretary: &Secretary,
    import: &Import,
    total: u64,
    stop: &CancellationToken,
) -> anyhow::Result<Option<u64>> {
    let unfinished = "the file has been accepted, and the server or the next command adds the rest";
    let bar = progress(total, "Adding");
    loop {
        let (filed, has_more) =
            import.file_some(secretary.clock.now()).await.context(unfinished)?;
        bar.set_position(filed.read);
        if !has_more {
            return Ok(Some(filed.added));
        }
        if stop.is_cancelled() {
            bar.suspend(|| eprintln!("mishu: stopped; {unfinished}"));
            return Ok(None);
        }
    }
}

impl Reading<'_> {
    /// Reads every record but the `skipped`. It stages them, or else counts those that are new.
    async fn check(
        &self,
        import: Option<&Import>,
        skipped: &HashSet<RecordId>,
    ) -> anyhow::Result<Checked> {
        let (database, zone) = (&self.secretary.database, self.defaults.zone);
        let mut records = import::records(self.text, &self.options, self.defaults)?;
        let bar = progress(self.text.lines().count() as u64, "Checking");
        let (mut checked, mut errors, mut counted) =
            (Checked::default(), Vec::new(), Fingerprints::default());
        let (mut waiting, mut bytes) = (Vec::new(), 0);
        while errors.len() < ERRORS_SHOWN
            && !self.stop.is_cancelled()
            && let Some(read) = records.next()
        {
            bar.set_position(records.line() as u64);
            let record = match read {
                Err(error) => {
                    errors.push(format!("\n  {error}"));
                    continue;
                }
                Ok(record) if !errors.is_empty() || skipped.contains(&record.id) => continue,
                Ok(record) => record,
            };
            checked.summary.add(&record, zone);
            checked.payments.extend(Payment::of(&record, zone));
            let Some(import) = import else {
                let is_known = database.knows_record(&NotebookId::owner(), &record.id).await?;
                checked.new +=
                    u64::from(!is_known && counted.get_or_add(record.id.as_str(), ()).is_none());
                continue;
            };
            bytes += size(&record);
            waiting.push(RecordJson::new(&record, zone));
            if bytes >= STAGE_BYTES {
                import.stage(&std::mem::take(&mut waiting)).await?;
                bytes = 0;
            }
        }
        if !errors.is_empty() {
            bail!("{}", printable(&errors.concat()));
        }
        if let Some(import) = import {
            import.stage(&waiting).await?;
        }
        let mapping = records
            .mapping()
            .into_iter()
            .map(|(field, column)| format!("{field}={column}"))
            .join(", ");
        let format = format!(
            "read as {}{}{mapping}",
            records.source_name(),
            if mapping.is_empty() { "" } else { ": " }
        );
        checked.notes = [format].into_iter().chain(records.remarks()).collect();
        Ok(checked)
    }

    async fn matches(&self, checked: &Checked) -> anyhow::Result<HashSet<RecordId>> {
        let executor =
            self.secretary.notebooks.open(&NotebookId::owner(), self.defaults.now).await?;
        Ok(executor.matches(&checked.payments).await?)
    }
}

fn size(record: &Record) -> usize {
    let labels = record.tags.as_slice().iter().chain(record.keywords.as_slice());
    record.content.as_str().len() + labels.map(String::len).sum::<usize>() + RECORD_OVERHEAD
}

/// `3 records from 2026-11-03 to 2026-11-05; out 165 TWD; in 41000 TWD`.
fn totals(Summary { count, days, spent, income }: &Summary) -> String {
    let days = days.map(|(first, last)| format!(" from {first} to {last}")).unwrap_or_default();
    let [out, back] = [spent, income].map(|sums| {
        let each =
            sums.iter().map(|it| format!("{} {}", it.major(), it.currency.code())).join(" + ");
        if each.is_empty() { "0".to_owned() } else { each }
    });
    format!(
        "{count} {}{days}; out {out}; in {back}",
        if *count == 1 { "record" } else { "records" }
    )
}

/// Drawn only on a terminal, and cleared when dropped.
fn progress(length: u64, stage: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:8} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(length)
        .with_style(style.expect("the template is fixed"))
        .with_message(stage)
        .with_finish(ProgressFinish::AndClear)
}
