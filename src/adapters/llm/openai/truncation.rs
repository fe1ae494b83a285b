//! Notices a server that cut the prompt to fit and said nothing, as Ollama does. The model has then
//! lost its instructions or the user's words, and the only sign is its count of tokens.

use serde_json::Value;

use crate::{
    adapters::llm::{
        failure::{Class, Failure},
        json::Lenient,
    },
    domain::chat::turn::Tokens,
};

/// Up to about here a prompt fits 2,048 tokens, the smallest context in common use.
const SHORT_BYTES: u64 = 9_000;
/// No context is this small, so a lower count is a placeholder or leaves out what was cached.
const FEWEST_TOKENS: u64 = 512;
/// Prose in any common script averages fewer bytes to a token than this.
const MOST_BYTES_PER_TOKEN: u64 = 10;
/// A count may land on a context's size by chance, so the prompt must be too long for it as well.
const USUAL_BYTES_PER_TOKEN: u64 = 3;
/// A cut prompt fills the context or half of it, give or take the few tokens kept from its start.
const PINNED_WITHIN: u64 = 4;

pub fn check(request: &Value, tokens: Tokens) -> Result<(), Failure> {
    let (sent, read) = (prompt_bytes(request), tokens.input.saturating_add(tokens.cached));
    let is_pinned = (10..=18).any(|power| read.abs_diff(1 << power) <= PINNED_WITHIN);
    let bytes_per_token = if is_pinned { USUAL_BYTES_PER_TOKEN } else { MOST_BYTES_PER_TOKEN };
    if sent <= SHORT_BYTES || read < FEWEST_TOKENS || read >= sent / bytes_per_token {
        return Ok(());
    }
    let detail = format!(
        "the server read only {read} tokens of {sent} bytes; give it a larger context, \
         which for Ollama is OLLAMA_CONTEXT_LENGTH"
    );
    Err(Failure::new(Class::ContextOverflow, detail))
}

/// Leaves out echoed thinking, which a server need not show to the model.
fn prompt_bytes(request: &Value) -> u64 {
    let tools = request.field("tools").items().iter().map(|tool| weight(&tool.to_string()));
    let messages = request.field("messages").items().iter();
    tools.chain(messages.map(|message| weight(message.field("content").text()))).sum()
}

/// A run of one ASCII character, such as a ruled line, takes very few tokens, so it counts once.
fn weight(text: &str) -> u64 {
    text.as_bytes().chunk_by(|one, next| one == next && one.is_ascii()).count() as u64
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn is_cut(text: &str, times: usize, input: u64, cached: u64) -> bool {
        let message = json!({"content": text.repeat(times), "reasoning": "ab".repeat(50_000)});
        check(&json!({"messages": [message]}), Tokens { input, cached, output: 0 }).is_err()
    }

    #[test]
    fn a_count_pinned_at_a_context_size_or_far_too_low_is_a_cut() {
        for read in [2048, 2050, 4095, 4096, 1300] {
            assert!(is_cut("buy milk ", 2000, read, 0), "{read}");
            assert!(is_cut("明天繳電費", 1200, read, 0), "{read}");
        }
    }

    #[test]
    fn an_honest_missing_or_placeholder_count_is_no_cut() {
        for (input, cached) in [(0, 0), (100, 0), (3000, 0), (4500, 0), (600, 3900), (8192, 0)] {
            assert!(!is_cut("buy milk ", 2000, input, cached), "{input} {cached}");
        }
    }

    #[test]
    fn a_short_prompt_or_a_ruled_line_is_no_cut_whatever_the_count() {
        for read in [600, 1024, 2048] {
            assert!(!is_cut("buy milk ", 900, read, 0), "{read}");
            assert!(!is_cut("-", 50_000, read, 0), "{read}");
        }
    }
}
