//! `ask` and `chat`: the terminal as a driver of the use case.

use std::io::{self, IsTerminal, Write};

use chrono::{DateTime, Utc};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio_util::sync::CancellationToken;

use super::{arguments::Ask, process::printable};
use crate::{
    application::{message::IncomingMessage, process_incoming_message::Answer},
    domain::{
        chat::{
            event::Body,
            outgoing::{Button, ButtonAction, Outgoing},
        },
        notebook::NotebookId,
        record::journal::Origin,
        time::Moment,
    },
    ports::history::HistoryPort,
    startup::Secretary,
};

pub async fn ask(
    secretary: &Secretary,
    arguments: Ask,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let zone = secretary.owner_locale().await?.zone;
    let sent_at = match &arguments.now {
        Some(now) => Moment::parse(now, zone)?.start(zone),
        None => secretary.clock.now(),
    };
    stop.run_until_cancelled(secretary.load_from_notion()).await;
    let Answer { reply, turn } =
        answer(secretary, arguments.text.join(" "), sent_at, &stop).await?;
    if arguments.json {
        let summary = json!({
            "reply": reply.text, "exit": turn.exit.as_str(), "model_calls": turn.usage.rounds, "tools": turn.tools,
        });
        writeln!(io::stdout(), "{summary}")?;
    } else {
        print(&reply)?;
    }
    stop.run_until_cancelled(secretary.flush_to_notion()).await;
    Ok(())
}

pub async fn chat(secretary: &Secretary, stop: CancellationToken) -> anyhow::Result<()> {
    let is_interactive = io::stdin().is_terminal();
    if is_interactive {
        eprintln!("Type a message and press Enter. Ctrl-D leaves.");
    }
    stop.run_until_cancelled(secretary.load_from_notion()).await;
    let mut lines = BufReader::new(tokio::io::stdin()).split(b'\n');
    loop {
        if is_interactive {
            eprint!("> ");
        }
        // Notion catches up while the user types.
        let flush_then_wait = async {
            secretary.flush_to_notion().await;
            stop.cancelled().await;
        };
        let line = tokio::select! {
            biased;
            () = stop.cancelled() => None,
            line = lines.next_segment() => line?,
            () = flush_then_wait => None,
        };
        let Some(line) = line else { break };
        let text = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
        if !text.is_empty() {
            print(&answer(secretary, text, secretary.clock.now(), &stop).await?.reply)?;
        }
    }
    stop.run_until_cancelled(secretary.flush_to_notion()).await;
    Ok(())
}

pub async fn answer(
    secretary: &Secretary,
    text: String,
    sent_at: DateTime<Utc>,
    stop: &CancellationToken,
) -> anyhow::Result<Answer> {
    let (origin, now) = (Origin::local(sent_at), secretary.clock.now());
    let message = IncomingMessage {
        cancel: stop.clone(),
        ..IncomingMessage::new(NotebookId::owner(), origin, now, Body::text(text))
    };
    let mut answer = secretary.use_case.process(&message).await?;
    // What was saved is saved, so the receipt is still owed.
    if let Err(error) = secretary.database.append(&message.notebook, &answer.turn).await {
        tracing::error!(%error, "cannot add the turn to the history");
    }
    match secretary.news_for_terminal().await {
        Ok(news) => answer.reply.add_line(&news.unwrap_or_default()),
        Err(error) => tracing::error!(%error, "cannot read the news about Notion"),
    }
    Ok(answer)
}

fn print(reply: &Outgoing) -> io::Result<()> {
    let shown = |button: &Button| match &button.action {
        ButtonAction::Open(url) => format!("  [{}: {url} ]", button.label),
        aid if aid.is_writing_aid() => String::new(),
        _ => format!("  [{}]", button.label),
    };
    let buttons: String = reply.buttons.iter().map(shown).collect();
    writeln!(io::stdout(), "{}", printable(&format!("{}{buttons}", reply.text)))
}
