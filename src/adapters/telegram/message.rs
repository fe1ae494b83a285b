//! The body of `sendMessage`. It has no `parse_mode`, so that text stays text.

use serde_json::{Map, Value, json};

use super::keyboard;
use crate::domain::{chat::outgoing::Outgoing, text::utf16_len};

pub const TEXT_UNITS: usize = 4_096;

pub fn body(chat: Value, topic: Option<i64>, message: &Outgoing) -> Value {
    let (text, mentions) = with_mentions(message);
    let quoted = message.quotes.as_deref().and_then(|id| id.parse::<i64>().ok());
    let fields = [
        ("chat_id", Some(chat)),
        ("text", Some(text.into())),
        ("entities", (!mentions.is_empty()).then(|| mentions.into())),
        ("reply_markup", keyboard::render(message).map(|rows| json!({"inline_keyboard": rows}))),
        ("message_thread_id", topic.map(Value::from)),
        (
            "reply_parameters",
            quoted.map(|id| json!({"message_id": id, "allow_sending_without_reply": true})),
        ),
    ];
    let given = fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    Map::from_iter(given).into()
}

/// The names go under the text, as far as there is room.
fn with_mentions(message: &Outgoing) -> (String, Vec<Value>) {
    let (mut text, mut entities) = (message.text.clone(), Vec::new());
    for person in &message.mentions {
        let (offset, length) = (utf16_len(&text) + 1, utf16_len(&person.name));
        let Ok(id) = person.id.parse::<i64>() else { continue };
        if offset + length <= TEXT_UNITS {
            text.extend([if entities.is_empty() { "\n" } else { " " }, &person.name]);
            let user = json!({"id": id, "is_bot": false, "first_name": person.name});
            entities.push(
                json!({"type": "text_mention", "offset": offset, "length": length, "user": user}),
            );
        }
    }
    (text, entities)
}
