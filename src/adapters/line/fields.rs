//! Reads single fields of a webhook's event.

use serde_json::Value;

/// LINE's ids and reply tokens are a few dozen characters long.
const MAX_ID_BYTES: usize = 255;

/// Names the part of an event that is missing or unusable.
pub struct Malformed(pub &'static str);

/// Ids become database keys and log fields, so they must be short and printable.
pub fn id(event: &Value, pointer: &'static str) -> Result<String, Malformed> {
    let id = string(event, pointer)?;
    let sound = (1..=MAX_ID_BYTES).contains(&id.len()) && !id.contains(char::is_control);
    sound.then(|| id.to_owned()).ok_or(Malformed(pointer))
}

pub fn string<'a>(event: &'a Value, pointer: &'static str) -> Result<&'a str, Malformed> {
    event.pointer(pointer).and_then(Value::as_str).ok_or(Malformed(pointer))
}
