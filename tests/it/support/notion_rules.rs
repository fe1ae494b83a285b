//! What Notion accepts in a cell, and what it gives back.

use chrono::{DateTime, NaiveDate};
use serde_json::{Value, json};

#[derive(Debug)]
pub enum Refusal {
    NotFound,
    /// A free workspace has used its 1,000 blocks.
    OutOfBlocks,
    /// Well formed, but at odds with a workspace that the client could not know in advance.
    Conflicts(String),
    /// The client's own fault.
    Invalid(String),
}

pub fn refuse(is_wrong: bool, why: &str) -> Result<(), Refusal> {
    if is_wrong { Err(Refusal::Invalid(why.to_owned())) } else { Ok(()) }
}

pub fn only_keys(object: &Value, allowed: &[&str]) -> Result<(), Refusal> {
    refuse(!object.is_object(), "an object was expected")?;
    let mut keys = object.as_object().unwrap().keys();
    keys.try_for_each(|key| refuse(!allowed.contains(&key.as_str()), &format!("unknown key {key}")))
}

pub fn plain(items: &Value) -> String {
    let items = items.as_array().into_iter().flatten();
    items.map(|item| item["plain_text"].as_str().unwrap()).collect()
}

/// Checks a written value, adds any new option to the column, and returns the value as read.
pub fn stored(column: &mut Value, written: &Value) -> Result<Value, Refusal> {
    let kind = column["type"].as_str().unwrap().to_owned();
    let Some(value) = written.get(&kind) else {
        return Err(Refusal::Conflicts(format!("{} is expected to be {kind}", column["name"])));
    };
    only_keys(written, &[&kind, "type"])?;
    match kind.as_str() {
        "title" | "rich_text" => rich_text(value),
        "multi_select" => list(value)?.iter().map(|one| option(&mut column[&kind], one)).collect(),
        "checkbox" => refuse(!value.is_boolean(), "not a boolean").map(|()| value.clone()),
        _ if value.is_null() => Ok(Value::Null),
        "select" => option(&mut column[&kind], value),
        "date" => date(value),
        "status" => known_option(&column[&kind], value)?
            .ok_or(Refusal::Conflicts("a write never adds a status option".into())),
        "number" => refuse(!value.is_number(), "not a number").map(|()| value.clone()),
        "url" => {
            let is_wrong = value.as_str().is_none_or(|url| !(1..=2_000).contains(&url.len()));
            refuse(is_wrong, "not a URL").map(|()| value.clone())
        }
        _ => Err(Refusal::Invalid(format!("a {kind} cell is not ours to write"))),
    }
}

pub fn rich_text(items: &Value) -> Result<Value, Refusal> {
    let read = |item: &Value| {
        only_keys(item, &["type", "text"])?;
        only_keys(&item["text"], &["content", "link"])?;
        let content = item["text"]["content"].as_str().unwrap();
        refuse(content.encode_utf16().count() > 2_000, "text.content.length should be ≤ 2000")?;
        Ok(json!({"type": "text", "text": item["text"], "plain_text": content, "href": null}))
    };
    list(items)?.iter().map(read).collect()
}

fn list(value: &Value) -> Result<&Vec<Value>, Refusal> {
    refuse(value.as_array().is_none_or(|items| items.len() > 100), "not a list of at most 100")?;
    Ok(value.as_array().unwrap())
}

/// The column's option of this name or id, if it has one.
pub fn known_option(config: &Value, written: &Value) -> Result<Option<Value>, Refusal> {
    only_keys(written, &["id", "name", "color", "description", "group"])?;
    let mut options = config["options"].as_array().unwrap().iter();
    if let Some(id) = written.get("id") {
        let known = options.find(|known| known["id"] == *id).cloned();
        return known.map(Some).ok_or(Refusal::Conflicts("no option has this id".into()));
    }
    refuse(!written["name"].is_string(), "an option needs a name or an id")?;
    let name = written["name"].as_str().unwrap();
    refuse(name.contains(','), "commas are not allowed in options")?;
    refuse(!(1..=100).contains(&name.encode_utf16().count()), "an option's length is wrong")?;
    let lower = name.to_lowercase();
    match options.find(|known| known["name"].as_str().unwrap().to_lowercase() == lower) {
        Some(known) if known["name"] != name => {
            Err(Refusal::Conflicts("options must differ in more than case".into()))
        }
        known => Ok(known.cloned()),
    }
}

/// As [`known_option`], but an unknown name is added to the column.
pub fn option(config: &mut Value, written: &Value) -> Result<Value, Refusal> {
    Ok(known_option(config, written)?.unwrap_or_else(|| {
        let id = format!("o{:x}", rand::random::<u32>());
        let new = json!({"id": id, "name": written["name"], "color": "gray"});
        config["options"].as_array_mut().unwrap().push(new.clone());
        new
    }))
}

fn date(written: &Value) -> Result<Value, Refusal> {
    only_keys(written, &["start", "end"])?;
    let to_minute = |text: &str| match DateTime::parse_from_rfc3339(text) {
        Ok(time) => Ok(time.format("%Y-%m-%dT%H:%M:00.000%:z").to_string()),
        Err(_) => refuse(text.parse::<NaiveDate>().is_err(), "not a date").map(|()| text.into()),
    };
    let start: String = to_minute(written["start"].as_str().unwrap())?;
    let end = written["end"].as_str().map(to_minute).transpose()?;
    let is_odd = |end: &String| end.len() != start.len() || *end < start;
    refuse(end.as_ref().is_some_and(is_odd), "the end does not suit the start")?;
    Ok(json!({"start": start, "end": end, "time_zone": null}))
}
