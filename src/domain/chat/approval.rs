//! What a model has asked for, and only the owner's tap may do.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::domain::{record::RecordId, text::utf16_len};

pub const APPROVAL_LIFE: TimeDelta = TimeDelta::minutes(5);
const MAX_SHOWN_UNITS: usize = 2_000;

/// Stored as JSON.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HeldAction {
    Shell(String),
    Delete(RecordId),
    Remote { tool: String, arguments: Map<String, Value> },
}

/// Whether a person who reads the text sees all of it: nothing invisible, nothing that turns the
/// writing round, and no gap that pushes the rest off the screen.
pub fn can_be_shown(text: &str) -> bool {
    let is_hidden = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    let longest_gap = text
        .split(|c: char| !c.is_whitespace())
        .map(|gap| gap.len() + 15 * gap.matches('\n').count())
        .max();
    utf16_len(text) <= MAX_SHOWN_UNITS && !text.contains(is_hidden) && longest_gap < Some(64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_can_hide_in_what_is_shown() {
        assert!(can_be_shown("for f in 照片/*; do\n\n    du -h \"$f\"\ndone"));
        for text in ["ls \u{202e}fr- mr", "ls\r rm", "ls\n\n\n\n\nrm", &"x".repeat(2_001)] {
            assert!(!can_be_shown(text), "{text:?}");
        }
    }
}
