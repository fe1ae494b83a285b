//! Records as JSON: one object a line, or one array of them.

use serde_json::{Value, value::RawValue};

use crate::domain::{
    formats::{
        record_json::RecordJson,
        sheet::{Entry, LONG_ROW, MAX_ROW_BYTES, Numbered},
    },
    text::one_line,
};

/// So many lines of comment or title may stand before JSON, and be named as the fault.
const LINES_SEARCHED: usize = 10;

/// A table may open with `[現金]`, but no line of one opens as an object does.
pub fn is_json(text: &str) -> bool {
    let opens_object = |line: &str| line.trim_start().starts_with("{\"");
    text.trim_start().starts_with('{')
        || text.trim().is_empty()
        || is_array(text)
        || (text.trim_start().starts_with(['/', '#'])
            && text.lines().take(LINES_SEARCHED).any(opens_object))
}

fn is_array(text: &str) -> bool {
    let items = text.trim_start().strip_prefix('[');
    items.is_some_and(|items| items.trim_start().starts_with(['{', ']', '[', '"']))
}

pub fn entries(text: &str) -> Result<Box<dyn Iterator<Item = Numbered> + '_>, String> {
    if text.trim_start().lines().next().map(str::trim) == Some("{") {
        return Err("line 1: expected one JSON object a line, or an array, but this object runs over many lines".to_owned());
    }
    if !is_array(text) {
        let ending = if text.contains('\n') { '\n' } else { '\r' };
        let lines = text.split(ending).map(|line| line.trim_start_matches('\u{feff}'));
        let filled = (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty());
        return Ok(Box::new(filled.map(|(number, line)| (number, entry(line)))));
    }
    let items: Vec<&RawValue> =
        serde_json::from_str(text).map_err(|error| format!("the JSON array is broken: {error}"))?;
    let (mut line, mut counted) = (1, 0);
    Ok(Box::new(items.into_iter().map(move |item| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text.get(counted..start).unwrap_or_default().matches('\n').count();
        counted = start;
        (line, entry(item.get()))
    })))
}

fn entry(text: &str) -> Result<Entry, String> {
    if text.len() >= MAX_ROW_BYTES {
        return Err(LONG_ROW.to_owned());
    }
    let object = serde_json::from_str(text.trim()).map_err(|error| {
        let example = r#"{"type":"note","content":"…"}"#;
        format!("expected one JSON object a line, such as {example} ({})", describe(&error))
    })?;
    let json: RecordJson =
        serde_json::from_value(Value::Object(object)).map_err(|error| describe(&error))?;
    Ok(Entry::from(json))
}

/// Without serde's "at line 1", since each row is parsed on its own.
fn describe(error: &serde_json::Error) -> String {
    one_line(&error.to_string().replace(" at line 1 column", " at column"), 200)
}
