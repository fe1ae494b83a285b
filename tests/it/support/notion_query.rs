//! Queries in the fake Notion: they lag, hide the trash, come in pages and stop at a cap.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::{
    notion_rules::{Refusal, only_keys, plain, refuse},
    notion_workspace::{Database, Row},
};

type Test = Box<dyn Fn(&Row) -> bool>;

impl Database {
    pub(super) fn query(
        &mut self,
        body: &Value,
        lag: Duration,
        cap: usize,
    ) -> Result<Value, Refusal> {
        only_keys(body, &["filter", "sorts", "page_size", "start_cursor"])?;
        let test = body.get("filter").map(|filter| self.test(filter)).transpose()?;
        let unsorted = json!({"timestamp": "created_time", "direction": "descending"});
        let sort = body.pointer("/sorts/0").unwrap_or(&unsorted);
        only_keys(sort, &["timestamp", "direction"])?;
        let minute = minute_reader(&sort["timestamp"])?;
        let sign = if sort["direction"] == "ascending" { 1 } else { -1 };

        let seen = (0..).zip(&self.rows).filter_map(|(at, row)| Some((at, row.as_of(lag)?)));
        let mut rows: Vec<(i64, &Row)> = seen
            .filter(|(_, row)| !row.in_trash && test.as_ref().is_none_or(|test| test(row)))
            .map(|(at, row): (i64, _)| (sign * (minute(row) * 1_000_000 + at), row))
            .collect();
        rows.sort_by_key(|(place, _)| *place);
        let is_capped = rows.len() > cap;
        rows.truncate(cap);
        let mut answer = list(&rows, body, |row| self.page(row))?;
        if is_capped {
            answer["request_status"] =
                json!({"type": "incomplete", "incomplete_reason": "query_result_limit_reached"});
        }
        Ok(answer)
    }

    fn test(&mut self, filter: &Value) -> Result<Test, Refusal> {
        for joint in ["and", "or"] {
            let Some(parts) = filter[joint].as_array() else { continue };
            only_keys(filter, &[joint])?;
            let parts: Vec<Test> =
                parts.iter().map(|part| self.test(part)).collect::<Result<_, _>>()?;
            return Ok(Box::new(move |row| match joint {
                "and" => parts.iter().all(|part| part(row)),
                _ => parts.iter().any(|part| part(row)),
            }));
        }
        let Some(property) = filter["property"].as_str() else { return time_test(filter) };
        let column = self.column(property)?.clone();
        let kind = column["type"].as_str().unwrap();
        if !["title", "rich_text"].contains(&kind) {
            return Err(Refusal::Conflicts(format!("{property} is not a text column")));
        }
        only_keys(filter, &["property", kind])?;
        only_keys(&filter[kind], &["equals", "is_empty", "is_not_empty"])?;
        let condition = filter[kind].clone();
        Ok(Box::new(move |row| {
            let text = plain(&row.cell(&column));
            let emptiness = if text.is_empty() { "is_empty" } else { "is_not_empty" };
            condition["equals"] == text || condition[emptiness] == true
        }))
    }
}

fn time_test(filter: &Value) -> Result<Test, Refusal> {
    let minute = minute_reader(&filter["timestamp"])?;
    let name = filter["timestamp"].as_str().unwrap();
    only_keys(filter, &["timestamp", name])?;
    only_keys(&filter[name], &["equals", "before", "after", "on_or_before", "on_or_after"])?;
    let (operator, bound) = filter[name].as_object().unwrap().iter().next().unwrap();
    let bound = bound.as_str().and_then(|bound| bound.parse::<DateTime<Utc>>().ok());
    let bound = bound.ok_or(Refusal::Invalid("not a time".into()))?.timestamp_millis();
    let operator = operator.clone();
    Ok(Box::new(move |row| match (minute(row) * 60_000).cmp(&bound) {
        std::cmp::Ordering::Less => operator.ends_with("before"),
        std::cmp::Ordering::Equal => operator == "equals" || operator.starts_with("on_or"),
        std::cmp::Ordering::Greater => operator.ends_with("after"),
    }))
}

/// Notion knows its times only to the minute.
fn minute_reader(timestamp: &Value) -> Result<fn(&Row) -> i64, Refusal> {
    match timestamp.as_str() {
        Some("created_time") => Ok(|row| row.created.timestamp() / 60),
        Some("last_edited_time") => Ok(|row| row.edited.timestamp() / 60),
        _ => Err(Refusal::Invalid("unknown timestamp".into())),
    }
}

/// One page of items, which are sorted by their numbers. A cursor names the next of those.
pub fn list<T>(
    all: &[(i64, T)],
    asked: &Value,
    show: impl Fn(&T) -> Value,
) -> Result<Value, Refusal> {
    let size = asked["page_size"].as_u64().unwrap_or(100).try_into().unwrap();
    refuse(!(1..=100).contains(&size), "page_size must be 1 to 100")?;
    let from = match asked.get("start_cursor") {
        None => Some(i64::MIN),
        Some(cursor) => cursor.as_str().and_then(|text| text.strip_prefix("s:")?.parse().ok()),
    };
    let from = from.ok_or(Refusal::Invalid("start_cursor is not one of ours".into()))?;
    let rest = &all[all.partition_point(|(place, _)| *place < from)..];
    let results: Vec<Value> = rest.iter().take(size).map(|(_, item)| show(item)).collect();
    let next = rest.get(size).map(|(place, _)| format!("s:{place}"));
    Ok(json!({"object": "list", "results": results, "has_more": next.is_some(),
        "next_cursor": next}))
}
