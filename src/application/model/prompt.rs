//! What the model is shown.

use serde_json::json;

use super::phrases::phrase;
use crate::{
    application::turn::Turn,
    domain::{
        chat::{
            conversation::Quote,
            turn::{ExitReason, TurnRecord},
            wording::Calendar,
        },
        formats::feed::without_tokens,
        record::Record,
        text::shorten,
        time::rfc3339,
    },
    ports::llm::Part,
};

/// For all the turns that are shown in brief.
const HISTORY_BYTES: usize = 2_000;
const STANDING_BYTES: usize = 1_500;
const BRIEF_UNITS: usize = 250;
/// As much as one bubble on LINE holds.
const WHOLE_UNITS: usize = 5_000;
/// For how many turns the model's own last answer stays whole: "the third one", "and the fifth".
const ANSWER_LIFE: usize = 3;
const MAX_IDS: usize = 20;

/// Holds nothing that changes from turn to turn, so that providers can cache it.
pub fn system(max_rounds: u32) -> String {
    with_rounds(include_str!("../../../prompts/system.md"), max_rounds)
}

pub fn for_helper(max_rounds: u32) -> String {
    with_rounds(include_str!("../../../prompts/delegate.md"), max_rounds)
}

pub fn task(task: &str, calendar: Calendar) -> Part {
    Part::Text(phrase("task", &[("now", &now(calendar)), ("task", task)]))
}

pub fn parts(turn: &Turn<'_>, standing: &[Record]) -> Vec<Part> {
    let message = phrase("message", &[("now", &now(turn.calendar)), ("text", turn.text())]);
    let speaker = turn
        .message
        .speaker
        .as_ref()
        .map(|name| phrase("speaker", &[("name", &json!(name).to_string())]));
    let files = turn.shown_files();
    let about_files =
        (!files.is_empty()).then(|| phrase("files", &[("count", &files.len().to_string())]));
    let scheduled = turn.is_scheduled().then(|| phrase("scheduled", &[]));
    let texts =
        [borne_in_mind(standing), quote(turn), speaker, about_files, scheduled, Some(message)]
            .into_iter()
            .flatten();
    (history(turn).map(Part::History).into_iter())
        .chain(texts.map(Part::Text))
        .chain(files.iter().cloned().map(Part::File))
        .collect()
}

/// The earlier messages that the model is shown, quoted ones included.
pub fn background(turn: &Turn<'_>) -> String {
    [history(turn), quote(turn)].into_iter().flatten().collect()
}

fn with_rounds(template: &str, max_rounds: u32) -> String {
    template.trim_end().replace("{rounds}", &max_rounds.to_string())
}

/// Models copy the format that they are shown, so it is one that the tools accept.
fn now(Calendar { now, locale }: Calendar) -> String {
    format!("{} ({})", rfc3339(now, locale.zone), now.with_timezone(&locale.zone).format("%A"))
}

/// As lines of JSON, so that none can pose as anything else.
fn borne_in_mind(standing: &[Record]) -> Option<String> {
    let mut bytes = 0;
    let lines =
        standing.iter().map(|it| json!(shorten(it.content.as_str(), BRIEF_UNITS)).to_string());
    let lines = Vec::from_iter(lines.take_while(|line| {
        bytes += line.len() + 1;
        bytes <= STANDING_BYTES
    }));
    (!lines.is_empty()).then(|| phrase("standing", &[("facts", &lines.join("\n"))]))
}

fn quote(turn: &Turn<'_>) -> Option<String> {
    match &turn.conversation.quote {
        Quote::None => None,
        Quote::Unknown => Some(phrase("unknown_quote", &[])),
        Quote::Known(quoted) => {
            let units = if quoted.len() == 1 { WHOLE_UNITS } else { BRIEF_UNITS };
            let lines: Vec<String> =
                quoted.iter().map(|it| line(it, units, turn.calendar)).collect();
            Some(phrase("quote", &[("turns", &lines.join("\n"))]))
        }
    }
}

/// As many of the latest turns as fit. The last reply and the model's last answer are whole, since
/// the message may refer to any part of them.
fn history(turn: &Turn<'_>) -> Option<String> {
    let telling: Vec<&TurnRecord> = (turn.conversation.recent.iter().rev())
        .filter(|earlier| !earlier.text.is_empty() || !earlier.subjects().is_empty())
        .collect();
    let last_answer =
        telling.iter().take(ANSWER_LIFE).position(|it| it.exit == ExitReason::Answered);
    let (mut lines, mut bytes) = (Vec::new(), 0);
    for (age, earlier) in telling.into_iter().enumerate() {
        let is_whole = age == 0 || Some(age) == last_answer;
        let brief = line(earlier, BRIEF_UNITS, turn.calendar);
        bytes += brief.len() + 1;
        if bytes > HISTORY_BYTES && age > last_answer.unwrap_or(0) {
            break;
        }
        lines.push(if is_whole { line(earlier, WHOLE_UNITS, turn.calendar) } else { brief });
    }
    lines.reverse();
    (!lines.is_empty()).then(|| phrase("history", &[("turns", &lines.join("\n"))]))
}

/// A line of JSON, so that no text can pose as another turn. The reply is cut to `units`.
fn line(earlier: &TurnRecord, units: usize, calendar: Calendar) -> String {
    let at = earlier.at.with_timezone(&calendar.locale.zone).format("%Y-%m-%dT%H:%M").to_string();
    // What a command or another server printed is for the user alone.
    let has_output = earlier.tools.iter().any(|tool| tool == "exec_shell")
        || (earlier.exit == ExitReason::QuickRule
            && earlier.tools.iter().any(|tool| tool.starts_with("mcp_")));
    let reply = if has_output { &phrase("output_left_out", &[]) } else { &earlier.reply };
    // What was filed can be looked up. What was only talked about is nowhere else.
    let said_units =
        if earlier.records.is_empty() { units.min(4 * BRIEF_UNITS) } else { BRIEF_UNITS };
    let (user, app) = (shorten(&without_tokens(&earlier.text), said_units), shorten(reply, units));
    match earlier.subjects().get(..MAX_IDS).unwrap_or(earlier.subjects()) {
        [] => json!({"at": at, "user": user, "app": app}),
        ids if earlier.exit == ExitReason::Answered => {
            json!({"at": at, "user": user, "app": app, "ids_in_no_order": ids})
        }
        ids => json!({"at": at, "user": user, "app": app, "ids": ids}),
    }
    .to_string()
}
