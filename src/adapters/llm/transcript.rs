//! One engine's conversation within one turn, from which a provider builds each request.

use std::time::Duration;

use serde_json::Value;

use super::{guards, model::Call, prompts};
use crate::{
    domain::chat::media::File,
    ports::{
        llm::Part,
        tool::{ToolDefinition, ToolResult},
    },
};

/// Thinking counts against the cap, so it is far above the length of a chat reply.
const OUTPUT_TOKENS: u32 = 4096;
const SHRUNK_RESULT_BYTES: usize = 2 * 1024;

/// The system prompt and the tools never change, and entries are only appended unless the context
/// overflows. Caches and thinking signatures both depend on that.
pub struct Transcript<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolDefinition],
    pub tool_use: ToolUse,
    pub output_tokens: u32,
    /// False once signatures are known to be void. Earlier rounds then go without their thinking.
    pub echoes_thinking: bool,
    /// Never ends with the assistant.
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolUse {
    Allowed,
    /// The tools stay declared, because removing them would change the cached prefix.
    Forbidden,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Entry {
    User(Vec<Part>),
    /// The calls that an earlier engine made, told as plain text.
    Carried(Vec<String>),
    /// An assistant turn, and one result for each of its calls, in order.
    Round {
        raw: Value,
        results: Vec<(Call, ToolResult)>,
    },
    /// A word from the loop, in the user's role.
    Instruction(&'static str),
}

impl Entry {
    pub fn files(&self) -> Vec<&File> {
        let Self::User(parts) = self else { return Vec::new() };
        parts.iter().filter_map(Part::file).collect()
    }

    /// What the entry says in the user's role, tool results aside.
    pub fn paragraphs(&self) -> Vec<&str> {
        match self {
            Self::User(parts) => parts.iter().filter_map(Part::text).collect(),
            Self::Carried(calls) => [prompts::CARRIED_CALLS]
                .into_iter()
                .chain(calls.iter().map(String::as_str))
                .collect(),
            Self::Instruction(text) => vec![text],
            Self::Round { .. } => Vec::new(),
        }
    }
}

impl<'a> Transcript<'a> {
    pub fn new(system: &'a str, tools: &'a [ToolDefinition], entries: Vec<Entry>) -> Self {
        Self {
            system,
            tools,
            tool_use: ToolUse::Allowed,
            output_tokens: OUTPUT_TOKENS,
            echoes_thinking: true,
            entries,
        }
    }

    /// Files must be uploaded and read before the first word can come.
    pub fn stall(&self, usual: Duration) -> Duration {
        usual * if self.entries.iter().all(|entry| entry.files().is_empty()) { 1 } else { 3 }
    }

    /// Each round alone, and the entries between rounds together, because some chat templates
    /// refuse two user messages in a row.
    pub fn groups(&self) -> impl Iterator<Item = &[Entry]> {
        let is_round = |entry: &Entry| matches!(entry, Entry::Round { .. });
        self.entries.chunk_by(move |one, next| !is_round(one) && !is_round(next))
    }

    /// Drops the history or, when there is none, shortens the results. False if neither is left
    /// to do.
    pub fn shrink(&mut self) -> bool {
        let has_shrunk = self.drop_history() || self.shorten_results();
        // A signature covers everything before it.
        self.echoes_thinking &= !has_shrunk;
        has_shrunk
    }

    fn drop_history(&mut self) -> bool {
        let Some(Entry::User(parts)) = self.entries.first_mut() else { return false };
        parts.extract_if(.., |part| matches!(part, Part::History(_))).count() > 0
    }

    fn shorten_results(&mut self) -> bool {
        let mut shortened = false;
        let mut shorten = |text: &mut String| shortened |= guards::cap(text, SHRUNK_RESULT_BYTES);
        for entry in &mut self.entries {
            match entry {
                Entry::Carried(calls) => calls.iter_mut().for_each(&mut shorten),
                Entry::Round { results, .. } => {
                    results.iter_mut().for_each(|(_, result)| shorten(&mut result.content));
                }
                Entry::User(_) | Entry::Instruction(_) => {}
            }
        }
        shortened
    }
}
