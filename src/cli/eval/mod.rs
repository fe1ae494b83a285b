//! `eval`: runs conversation cases against whichever engine is set, and counts how they end.

mod notebooks;
mod overview;
mod report;
mod stage;
mod tally;

use std::io::{self, Write};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};
use tokio_util::sync::CancellationToken;

use self::{notebooks::Notebooks, stage::Stage};
use super::arguments::Eval;
use crate::{
    adapters::text_file,
    domain::formats::eval::{Case, read_cases},
    settings::Settings,
};

const MAX_FILE_BYTES: u64 = 100 * 1024 * 1024;

pub async fn run(
    settings: Settings,
    arguments: Eval,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let cases = chosen_cases(&arguments)?;
    let notebooks = Notebooks::beside(&arguments.file, &cases)
        .with_context(|| format!("nothing was run from {}", arguments.file.display()))?;
    let stage = Stage::new(settings, notebooks).await?;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {msg}{eta} left")?;
    let progress = ProgressBar::new(cases.len() as u64).with_style(style);
    progress.tick();

    let (mut outcomes, mut failed) = (Vec::new(), 0);
    for case in &cases {
        let outcome = stage.play(case, &stop).await;
        let Some(outcome) =
            outcome.with_context(|| format!("cannot run the case {:?}", case.id))?
        else {
            break;
        };
        if !outcome.has_passed() {
            failed += 1;
            progress.set_message(format!("{failed} failed, "));
            if !arguments.json {
                progress.suspend(|| writeln!(io::stdout(), "{}", report::failure(&outcome)))?;
            }
        }
        outcomes.push(outcome);
        progress.inc(1);
    }
    progress.finish_and_clear();

    let not_run = cases.len() - outcomes.len();
    if not_run > 0 {
        eprintln!("mishu: stopped after {} of {} cases", outcomes.len(), cases.len());
    }
    let summary = match arguments.json {
        true => report::json(&outcomes, not_run).to_string(),
        false => report::table(&outcomes),
    };
    Ok(writeln!(io::stdout(), "{summary}")?)
}

fn chosen_cases(Eval { file, lang, tier, kind: kinds, .. }: &Eval) -> anyhow::Result<Vec<Case>> {
    let text = text_file::read(file, MAX_FILE_BYTES)?;
    let mut cases =
        read_cases(&text).with_context(|| format!("nothing was run from {}", file.display()))?;
    if cases.is_empty() {
        bail!("{} holds no cases", file.display());
    }
    cases.retain(|case| {
        lang.is_none_or(|lang| case.language == lang)
            && tier.is_none_or(|tier| case.tier == tier)
            && (kinds.is_empty() || case.kind.as_ref().is_some_and(|kind| kinds.contains(kind)))
    });
    if cases.is_empty() {
        bail!("no case in {} matches --lang, --tier and --kind", file.display());
    }
    Ok(cases)
}
