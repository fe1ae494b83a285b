//! Converts between plain text and Notion's rich text.

use serde_json::{Value, json};

use super::client::text_at;

const MAX_ITEM_UNITS: usize = 2_000;

/// Fills every item to the limit, since a cell takes only a hundred of them.
pub fn rich_text(text: &str) -> Value {
    let mut units = 0;
    let mut items: Vec<String> = Vec::new();
    for character in text.chars() {
        units += character.len_utf16();
        match items.last_mut() {
            Some(item) if units <= MAX_ITEM_UNITS => item.push(character),
            _ => {
                items.push(character.into());
                units = character.len_utf16();
            }
        }
    }
    items.into_iter().map(|item| json!({"type": "text", "text": {"content": item}})).collect()
}

pub fn plain_text(items: &Value) -> String {
    items.as_array().into_iter().flatten().filter_map(|item| text_at(item, "/plain_text")).collect()
}
