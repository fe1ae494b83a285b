//! Checks on a single call. A fault is worded for the model, which gets it as the call's result.

use serde_json::{Map, Value};

use super::prompts;
use crate::ports::tool::{Effect, ToolDefinition};

/// How alike two names must be, from 0 to 1, for one to be taken as a slip for the other.
const LIKENESS: f64 = 0.8;

/// The tool that the model meant, when there is no doubt.
pub fn find_tool<'a>(
    name: &str,
    tools: &'a [ToolDefinition],
) -> Result<&'a ToolDefinition, String> {
    let bare = bare_name(name);
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut fitting = tools.iter().filter(|tool| fits(&letters(&tool.name)));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let exact = tools.iter().find(|tool| tool.name == name);
    exact
        .or_else(|| only(&|known| known == bare || Some(known) == bare.strip_suffix("tool")))
        .or_else(|| {
            // A wrong guess must do no harm, so an action is never guessed.
            only(&|known| strsim::normalized_damerau_levenshtein(known, &bare) >= LIKENESS)
                .filter(|tool| tool.effect == Effect::Read)
        })
        .ok_or_else(|| {
            let names: Vec<_> = tools.iter().map(|tool| tool.name.as_str()).collect();
            format!("{} {}", prompts::UNKNOWN_TOOL, names.join(", "))
        })
}

/// Without trailing markup, and without a namespace such as `default_api.` or `mcp__server__`.
fn bare_name(name: &str) -> String {
    let name = name.split(['<', '>', '(', '{', '"', '\'', '\n']).find(|it| !it.trim().is_empty());
    let pieces = name.unwrap_or_default().split(['.', ':', '/', '=']).flat_map(|it| it.split("__"));
    pieces.map(letters).filter(|word| word.contains(char::is_alphabetic)).last().unwrap_or_default()
}

/// Makes `CreateRecord`, `create-record` and `create_record` one name. No real one is this long.
fn letters(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).take(128).collect()
}

/// Whether the server failed to parse a call and passed it on as words, which are no answer.
pub fn is_call_as_text(text: &str) -> bool {
    let is_marked =
        ["<tool_call>", "<function=", "[TOOL_CALLS]"].iter().any(|mark| text.contains(mark));
    is_marked
        || (text.starts_with(['{', '['])
            && text.contains("\"name\"")
            && text.contains("\"arguments\""))
}

/// No text means no arguments, and an object that was encoded twice is still an object.
pub fn parse_arguments(text: &str) -> Result<Map<String, Value>, String> {
    let inner = serde_json::from_str::<String>(text);
    match inner.as_deref().unwrap_or(text).trim() {
        "" | "null" => Ok(Map::new()),
        json => serde_json::from_str(json).map_err(|fault| {
            // The parser may quote what it was given, which can be of any length.
            let fault = crate::domain::text::shorten(&fault.to_string(), 200);
            format!("{} {fault}", prompts::BAD_ARGUMENTS)
        }),
    }
}

/// Cuts a result to `limit` bytes, of which the last say so. True if it was longer.
pub fn cap(result: &mut String, limit: usize) -> bool {
    let too_long = result.len() > limit;
    if too_long {
        let room = limit.saturating_sub(prompts::RESULT_CUT.len());
        result.truncate(result.floor_char_boundary(room));
        result.push_str(prompts::RESULT_CUT);
    }
    too_long
}
