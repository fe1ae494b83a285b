//! What the model is shown.

use serde_json::json;

use super::{phrases::phrase, turn::Turn};
use crate::{
    domain::{text::shorten, time::rfc3339, turn::TurnRecord},
    ports::llm::Part,
};

const HISTORY_BYTES: usize = 2_000;
const QUOTED_UNITS: usize = 250;

/// Holds nothing that changes from turn to turn, so that providers can cache it.
pub fn system(max_rounds: u32) -> String {
    include_str!("../../prompts/system.md").trim_end().replace("{rounds}", &max_rounds.to_string())
}

pub fn parts(turn: &Turn) -> Vec<Part> {
    let (now, zone) = (turn.calendar.now, turn.calendar.locale.zone);
    // Models copy the format that they are shown, so it is one that the tools accept.
    let now = format!("{} ({})", rfc3339(now, zone), now.with_timezone(&zone).format("%A"));
    let message = Part::Text(phrase("message", &[("now", &now), ("text", &turn.text)]));
    history(turn).map(Part::History).into_iter().chain([message]).collect()
}

/// As many of the latest turns as fit, each a line of JSON so that no text can pose as another turn.
fn history(turn: &Turn) -> Option<String> {
    let line = |earlier: &TurnRecord| {
        let at = earlier.at.with_timezone(&turn.calendar.locale.zone).format("%Y-%m-%dT%H:%M");
        let (user, app) =
            (shorten(&earlier.text, QUOTED_UNITS), shorten(&earlier.reply, QUOTED_UNITS));
        match earlier.records.get(..10).unwrap_or(&earlier.records) {
            [] => json!({"at": at.to_string(), "user": user, "app": app}),
            ids => json!({"at": at.to_string(), "user": user, "app": app, "ids": ids}),
        }
        .to_string()
    };
    let mut bytes = 0;
    let fits = |line: &String| {
        bytes += line.len() + 1;
        bytes <= HISTORY_BYTES
    };
    let spoken = turn.recent.iter().rev().filter(|earlier| !earlier.text.is_empty());
    let mut lines: Vec<String> = spoken.map(line).take_while(fits).collect();
    lines.reverse();
    (!lines.is_empty()).then(|| phrase("history", &[("turns", &lines.join("\n"))]))
}
