//! Reads the text of rows' bodies, so that it can be searched.

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::Value;

use super::{mirror::Mirror, tables};
use crate::{
    adapters::{
        notion::{
            api::{NotionError, text_at},
            schema::Layout,
        },
        sql::{DueBody, RowEdit, TrackedRecord},
    },
    domain::text::{shorten, without_nul},
    ports::StoreError,
};

const MAX_BODY_UNITS: usize = 50_000;
const MINUTE: TimeDelta = TimeDelta::minutes(1);
const CLOCK_SLACK: TimeDelta = TimeDelta::seconds(5);
const SHORTEST_PAUSE: TimeDelta = TimeDelta::seconds(4);

pub async fn read(mirror: &Mirror, layout: &Layout, due: &DueBody) -> Result<(), NotionError> {
    let read_at = mirror.clock.now();
    let body = match mirror.client.get(&format!("pages/{}/markdown", due.page_id)).await {
        Ok(answer) => text_at(&answer, "/markdown").map(plain),
        Err(NotionError::Refused(_) | NotionError::TooLarge) => None,
        Err(NotionError::NotFound) => {
            tables::ensure_all_answer(mirror, layout).await.map(|()| None)?
        }
        Err(error @ (NotionError::Unanswered(_) | NotionError::Blocked(_))) => {
            // It may be this body that Notion chokes on, so the others get their turn.
            let pause = (read_at - due.noticed_at).clamp(SHORTEST_PAUSE, TimeDelta::hours(1));
            mirror.ledger.keep_body(&due.id, None, Some(mirror.clock.now() + pause)).await?;
            return Err(error);
        }
        Err(error) => return Err(error),
    };
    let again = (read_at < due.settles_at && body.is_some())
        .then(|| next_reading(mirror, read_at, due.noticed_at, due.settles_at));
    Ok(mirror.ledger.keep_body(&due.id, body.as_deref(), again).await?)
}

/// Schedules a read of the body, if the row has been edited since it was last seen.
pub async fn note_edit(
    mirror: &Mirror,
    item: &TrackedRecord,
    page: &Value,
) -> Result<(), StoreError> {
    let edit = edit_of(mirror, page);
    if edit.stamp == item.stamp {
        return Ok(());
    }
    mirror.ledger.note_edit(&item.record.id, &edit).await
}

pub fn edit_of(mirror: &Mirror, page: &Value) -> RowEdit {
    let now = mirror.clock.now();
    let [time, author] = ["/last_edited_time", "/last_edited_by/id"]
        .map(|pointer| text_at(page, pointer).unwrap_or_default());
    let minute = time
        .parse()
        .map_or(now, |at: DateTime<Utc>| now.min(at.min(now) + mirror.client.clock_lag()));
    RowEdit {
        stamp: format!("{time} {author}"),
        noticed_at: now.min(minute + MINUTE),
        settles_at: minute + MINUTE + CLOCK_SLACK,
        body_due: DateTime::UNIX_EPOCH,
    }
}

/// Our own write does not change the body, but can hide somebody's edit in the same minute, so
/// the body is read when that minute is over.
pub fn own_edit(mirror: &Mirror, reply: &Value) -> RowEdit {
    let edit = edit_of(mirror, reply);
    RowEdit { body_due: edit.settles_at, ..edit }
}

/// Notion rounds edit times to the minute, so a further edit in the same minute cannot be seen.
/// The body is therefore read again at growing intervals, and a last time when the minute is
/// over.
fn next_reading(
    mirror: &Mirror,
    now: DateTime<Utc>,
    noticed_at: DateTime<Utc>,
    settles_at: DateTime<Utc>,
) -> DateTime<Utc> {
    let pause = ((now - noticed_at) * 2).max(SHORTEST_PAUSE);
    settles_at.min((now + pause).max(now + mirror.pace.pull_every))
}

/// Notion's markdown without its tags, its escapes and the signed links of its files.
fn plain(markdown: &str) -> String {
    let mut text = String::new();
    let mut characters = markdown.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let skipped = match character {
            '\\' if rest.starts_with(|next: char| next.is_ascii_punctuation()) => {
                text.extend(characters.next());
                continue;
            }
            '<' if rest.starts_with(|next: char| next == '/' || next.is_ascii_lowercase()) => {
                enclosed(rest, '>').filter(|(tag, _)| tag.is_ascii() || tag.contains('='))
            }
            '(' if text.ends_with(']') => {
                enclosed(rest, ')').filter(|(link, _)| link.contains("X-Amz-"))
            }
            _ => None,
        };
        match skipped {
            Some((inside, after)) => {
                text.push(if inside == "br" { '\n' } else { ' ' });
                characters = after.chars();
            }
            None => text.push(character),
        }
    }
    shorten(without_nul(&text).trim(), MAX_BODY_UNITS)
}

/// What comes before `close`, and what follows it. The search is bounded, to stay linear.
fn enclosed(text: &str, close: char) -> Option<(&str, &str)> {
    let mut near = text.char_indices().take(4_000).take_while(|(_, it)| !['\n', '<'].contains(it));
    let (inside, after) = text.split_at_checked(near.find(|(_, it)| *it == close)?.0)?;
    Some((inside, after.strip_prefix(close)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_words_are_kept() {
        let markdown = "<callout icon=\"💡\">護照<br>1 < 2 \\* 3</callout>\n\
                        [scan](https://s3.example/a?X-Amz-Signature=f) [map](https://example.com)";
        assert_eq!(plain(markdown), "護照\n1 < 2 * 3 \n[scan]  [map](https://example.com)");
    }
}
