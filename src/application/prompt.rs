//! What the model is shown.

use serde_json::json;

use super::{
    phrases::phrase,
    turn::{Quote, Turn},
};
use crate::{
    domain::{
        feed::without_tokens,
        text::shorten,
        time::rfc3339,
        turn::{ExitReason, TurnRecord},
    },
    ports::llm::Part,
};

const HISTORY_BYTES: usize = 2_000;
const MAX_IDS: usize = 20;
const QUOTED_UNITS: usize = 250;

/// Holds nothing that changes from turn to turn, so that providers can cache it.
pub fn system(max_rounds: u32) -> String {
    include_str!("../../prompts/system.md").trim_end().replace("{rounds}", &max_rounds.to_string())
}

/// Models copy the format that they are shown, so it is one that the tools accept.
pub fn now(turn: &Turn) -> String {
    let (now, zone) = (turn.calendar.now, turn.calendar.locale.zone);
    format!("{} ({})", rfc3339(now, zone), now.with_timezone(&zone).format("%A"))
}

pub fn parts(turn: &Turn) -> Vec<Part> {
    let message = Part::Text(phrase("message", &[("now", &now(turn)), ("text", &turn.text)]));
    let quote = match &turn.quote {
        Quote::None => None,
        Quote::Unknown => Some(phrase("unknown_quote", &[])),
        Quote::Known(quoted) => {
            let lines: Vec<String> = quoted.iter().map(|quoted| line(turn, quoted)).collect();
            Some(phrase("quote", &[("turns", &lines.join("\n"))]))
        }
    };
    let speaker =
        turn.speaker.as_ref().map(|name| phrase("speaker", &[("name", &json!(name).to_string())]));
    let files = (!turn.files.is_empty())
        .then(|| phrase("files", &[("count", &turn.files.len().to_string())]));
    let notes = [quote, speaker, files, turn.is_read_only.then(|| phrase("scheduled", &[]))]
        .into_iter()
        .flatten()
        .map(Part::Text);
    let shown = turn.files.iter().cloned().map(Part::File);
    history(turn)
        .map(Part::History)
        .into_iter()
        .chain(notes)
        .chain([message])
        .chain(shown)
        .collect()
}

/// As many of the latest turns as fit.
fn history(turn: &Turn) -> Option<String> {
    let mut bytes = 0;
    let fits = |line: &String| {
        bytes += line.len() + 1;
        bytes <= HISTORY_BYTES
    };
    let telling = turn
        .recent
        .iter()
        .rev()
        .filter(|earlier| !earlier.text.is_empty() || !earlier.subjects().is_empty());
    let mut lines: Vec<String> =
        telling.map(|earlier| line(turn, earlier)).take_while(fits).collect();
    lines.reverse();
    (!lines.is_empty()).then(|| phrase("history", &[("turns", &lines.join("\n"))]))
}

/// A line of JSON, so that no text can pose as another turn.
fn line(turn: &Turn, earlier: &TurnRecord) -> String {
    let at =
        earlier.at.with_timezone(&turn.calendar.locale.zone).format("%Y-%m-%dT%H:%M").to_string();
    // What a command or another server printed is for the user alone.
    let has_output = earlier.tools.iter().any(|tool| tool == "exec_shell")
        || (earlier.exit == ExitReason::QuickRule
            && earlier.tools.iter().any(|tool| tool.starts_with("mcp_")));
    let reply = if has_output { &phrase("output_left_out", &[]) } else { &earlier.reply };
    let (user, app) =
        (shorten(&without_tokens(&earlier.text), QUOTED_UNITS), shorten(reply, QUOTED_UNITS));
    match earlier.subjects().get(..MAX_IDS).unwrap_or(earlier.subjects()) {
        [] => json!({"at": at, "user": user, "app": app}),
        ids => json!({"at": at, "user": user, "app": app, "ids": ids}),
    }
    .to_string()
}
