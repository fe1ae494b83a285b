//! What Notion accepts in a cell, and what it gives back.

use chrono::{DateTime, NaiveDate};
use serde_json::{Value, json};

#[derive(Debug)]
pub enum Refusal {
    NotFound,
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
        _ if value.is_null() => Ok(Value::Null),
        "select" => option(&mut column[&kind], value),
        "date" => date(value),
        _ => refuse(!value.is_number(), "a number was expected").map(|()| value.clone()),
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

pub fn option(config: &mut Value, written: &Value) -> Result<Value, Refusal> {
    only_keys(written, &["name", "color"])?;
    let name = written["name"].as_str().unwrap();
    refuse(name.contains(','), "commas are not allowed in options")?;
    refuse(!(1..=100).contains(&name.encode_utf16().count()), "an option's length is wrong")?;
    let options = config["options"].as_array_mut().unwrap();
    let is_like = |known: &&Value| known["name"].as_str().unwrap().eq_ignore_ascii_case(name);
    match options.iter().find(is_like) {
        Some(known) if known["name"] == name => Ok(known.clone()),
        Some(_) => Err(Refusal::Conflicts("options must differ in more than case".into())),
        None => {
            let new = json!({"id": format!("o{}", options.len()), "name": name, "color": "gray"});
            options.push(new.clone());
            Ok(new)
        }
    }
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
