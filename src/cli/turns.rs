//! `turns`: what happened in recent turns, and what each cost.

use std::io::{self, Write};

use serde_json::json;

use super::process::printable;
use crate::{
    domain::{
        chat::turn::{Tokens, Usage},
        notebook::NotebookId,
        text::one_line,
        time::rfc3339,
    },
    ports::history::HistoryPort,
    startup::Secretary,
};

pub async fn run(secretary: &Secretary, as_json: bool, limit: u32) -> anyhow::Result<()> {
    let zone = secretary.owner_locale().await?.zone;
    let turns = secretary.database.recent(&NotebookId::owner(), limit).await?;
    for turn in turns.iter().filter(|turn| !turn.exit.is_unprompted()) {
        let Usage { rounds, retries, tokens: Tokens { input, cached, output } } = turn.usage;
        let (at, exit, milliseconds) =
            (rfc3339(turn.at, zone), turn.exit.as_str(), turn.duration.as_millis());
        let line = if as_json {
            json!({
                "at": at, "event_id": turn.event_id.as_str(), "text": turn.text, "reply": turn.reply,
                "exit": exit, "rounds": rounds, "retries": retries,
                "tokens": {"input": input, "cached": cached, "output": output},
                "duration_ms": milliseconds, "tools": turn.tools, "records": turn.records,
            })
            .to_string()
        } else {
            printable(&format!(
                "{at}  {exit}  rounds {rounds}, retries {retries}, tokens {input} in + {cached} cached + {output} out, {milliseconds} ms\n  > {}\n  < {}",
                one_line(&turn.text, 100),
                one_line(&turn.reply, 100),
            ))
        };
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}
