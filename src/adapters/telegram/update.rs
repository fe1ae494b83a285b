//! Reads an update, field by field, so that a surprise in one costs no more than it must.

use chrono::{DateTime, Datelike, TimeDelta, Utc};
use serde_json::Value;

use super::keyboard;
use crate::domain::{
    chat::{
        event::{Body, ChannelName, Chat, EventId, InboundEvent, ReplyToken},
        group::Member,
        media::{Media, PlaceInSet, SentAs},
    },
    text::{without_nul, without_spans},
};

/// The kinds of message that somebody meant to send. Others are notices, such as a pinned message.
const UNREAD: [&str; 5] = ["contact", "poll", "dice", "story", "game"];
const FILES: [(&str, SentAs); 5] = [
    ("voice", SentAs::Voice),
    ("audio", SentAs::Voice),
    ("video", SentAs::Video),
    ("video_note", SentAs::Video),
    ("document", SentAs::File),
];

pub struct Bot<'a> {
    pub id: &'a str,
    /// Empty unless [`needs_username`].
    pub username: &'a str,
}

/// Whether it may name the bot in a group.
pub fn needs_username(update: &Value) -> bool {
    let names_somebody = |pointer| text(update, pointer).is_some_and(|words| words.contains('@'));
    text(update, "/message/chat/type") != Some("private")
        && (names_somebody("/message/text") || names_somebody("/message/caption"))
}

/// `None` for an update that is not for us, or is unreadable.
pub fn read(update: &Value, bot: &Bot<'_>, now: DateTime<Utc>) -> Option<InboundEvent> {
    let (about, sender, id, body, is_mention) = if let Some(message) = update.get("message") {
        let id = message_id(bot.id, message)?;
        let (words, is_mention) = words(message, bot);
        (message, message.get("from"), id.clone(), body(message, bot, id, words)?, is_mention)
    } else if let Some(press) = update.get("callback_query") {
        let message = press.get("message")?;
        let id =
            text(press, "/id").filter(|id| id.len() <= 64 && !id.contains(char::is_control))?;
        let body = keyboard::pressed(text(press, "/data")?, message_id(bot.id, message));
        (message, press.get("from"), format!("tg-press-{id}"), body, true)
    } else {
        let change = update.get("my_chat_member")?;
        text(change, "/new_chat_member/status")
            .filter(|status| matches!(*status, "kicked" | "left"))?;
        let id = format!("tg-{}-update-{}", bot.id, number(update, "/update_id")?);
        (change, change.get("from"), id, Body::Unfollowed, false)
    };
    let chat = number(about, "/chat/id")?;
    let member = (text(about, "/chat/type")? != "private").then(|| Member {
        id: sender.and_then(|sender| number(sender, "/id")).map(|id| id.to_string()),
        name: sender.and_then(|sender| text(sender, "/first_name")).map(without_nul),
        is_mention,
        quote_handle: number(update, "/message/message_id").map(|id| id.to_string()),
        mentioned: Vec::new(),
    });
    let place = topic(about).map_or(chat.to_string(), |topic| format!("{chat}/{topic}"));
    Some(InboundEvent {
        reply_token: (!body.is_silent()).then(|| ReplyToken::new(format!("{place} {id}"))),
        id: EventId::new(id),
        chat: Chat { channel: ChannelName::Telegram, id: chat.to_string() },
        member,
        occurred_at: sent_at(about, now)
            .filter(|_| update.get("callback_query").is_none())
            .unwrap_or(now),
        body,
    })
}

/// Telegram has no reply tokens. Ours names the chat and any forum topic, and differs for each event.
pub fn place_of(token: &ReplyToken) -> (&str, Option<i64>) {
    let place = token.expose().split(' ').next().unwrap_or_default();
    place.split_once('/').map_or((place, None), |(chat, topic)| (chat, topic.parse().ok()))
}

/// Outside a forum, a thread is only a chain of replies, and cannot be sent to.
fn topic(message: &Value) -> Option<i64> {
    let is_in_topic = message.get("is_topic_message").and_then(Value::as_bool)?;
    number(message, "/message_thread_id").filter(|_| is_in_topic)
}

/// In a topic, a message that answers nothing is given as a reply to the topic's opening notice.
fn quoted(message: &Value) -> Option<&Value> {
    message.get("reply_to_message").filter(|quoted| quoted.get("forum_topic_created").is_none())
}

/// Telegram's own number is unique only within one bot's chat.
pub fn message_id(bot: &str, message: &Value) -> Option<String> {
    Some(format!("tg-{bot}-{}-{}", number(message, "/chat/id")?, number(message, "/message_id")?))
}

/// Dates are in whole seconds. The moment of that second which is nearest to our clock keeps
/// messages in order, and behind the button press or the reminder that came just before them.
fn sent_at(about: &Value, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let second = DateTime::from_timestamp(number(about, "/date")?, 0)
        .filter(|time| (1900..=2100).contains(&time.year()))?;
    Some(now.clamp(second, second + TimeDelta::milliseconds(999)))
}

/// The text or caption without the bot's name, and whether it names or answers the bot.
fn words(message: &Value, bot: &Bot<'_>) -> (String, bool) {
    let words = text(message, "/text").or(text(message, "/caption")).unwrap_or_default();
    let (units, name): (Vec<u16>, _) =
        (words.encode_utf16().collect(), format!("@{}", bot.username));
    let entities =
        message.get("entities").or(message.get("caption_entities")).and_then(Value::as_array);
    let own = |entity: &Value| {
        text(entity, "/type").filter(|kind| matches!(*kind, "mention" | "bot_command"))?;
        let end =
            usize::try_from(number(entity, "/offset")?.checked_add(number(entity, "/length")?)?)
                .ok()?;
        let start = end.checked_sub(name.len()).filter(|_| !bot.username.is_empty())?;
        let is_own = String::from_utf16_lossy(units.get(start..end)?).eq_ignore_ascii_case(&name);
        is_own.then_some((start as u64, name.len() as u64))
    };
    let spans: Vec<_> = entities.into_iter().flatten().filter_map(own).collect();
    let answers_us = quoted(message)
        .and_then(|quoted| number(quoted, "/from/id"))
        .is_some_and(|id| id.to_string() == bot.id);
    (without_nul(&without_spans(words, &spans)), answers_us || !spans.is_empty())
}

fn body(message: &Value, bot: &Bot<'_>, id: String, words: String) -> Option<Body> {
    if message.get("text").is_some() {
        let text = match words.split_once(' ').unwrap_or((&words, "")) {
            ("/start", "") => return Some(Body::Followed),
            ("/start", code) => code.to_owned(),
            (
                command @ ("/help" | "/today" | "/tasks" | "/report" | "/undo" | "/enable"
                | "/disable"),
                "",
            ) => command.replace('/', ""),
            _ => words,
        };
        let quoted_message_id = quoted(message).and_then(|quoted| message_id(bot.id, quoted));
        return Some(Body::Text { text, message_id: Some(id), quoted_message_id });
    }
    if message.get("sticker").or(message.get("animation")).is_some() {
        return Some(Body::Sticker);
    }
    let degrees = |pointer| message.pointer(pointer).and_then(Value::as_f64);
    if let Some(point) = degrees("/location/latitude").zip(degrees("/location/longitude")) {
        return Some(Body::location(
            [text(message, "/venue/title"), text(message, "/venue/address")],
            point,
            Some(id),
        ));
    }
    let area = |size: &&Value| {
        number(size, "/width").zip(number(size, "/height")).map(|(w, h)| w.saturating_mul(h))
    };
    let largest = message
        .get("photo")
        .and_then(Value::as_array)
        .and_then(|sizes| sizes.iter().max_by_key(area));
    let file = || FILES.iter().find_map(|(field, sent_as)| Some((message.get(field)?, *sent_as)));
    let Some((file, sent_as)) = largest.map(|photo| (photo, SentAs::Photo)).or_else(file) else {
        return UNREAD
            .iter()
            .any(|field| message.get(field).is_some())
            .then_some(Body::Unsupported);
    };
    let index = number(message, "/message_id").and_then(|number| number.try_into().ok());
    let set = text(message, "/media_group_id").filter(|id| id.len() <= 64);
    Some(Body::Media(Media {
        message_id: id,
        sent_as,
        handle: text(file, "/file_id").map(without_nul),
        name: text(file, "/file_name").map(without_nul),
        size: file.get("file_size").and_then(Value::as_u64),
        caption: words,
        set: set.map(|id| PlaceInSet { id: without_nul(id), index, total: None }),
    }))
}

fn text<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    value.pointer(pointer)?.as_str()
}

fn number(value: &Value, pointer: &str) -> Option<i64> {
    value.pointer(pointer)?.as_i64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_of_one_second_stay_in_order_when_the_last_arrives_in_the_next() {
        let message = serde_json::json!({"date": 1_800_000_000});
        let arriving = |millis| sent_at(&message, DateTime::from_timestamp_millis(millis).unwrap());

        assert!(arriving(1_800_000_000_990) <= arriving(1_800_000_001_010));
        assert_eq!(arriving(1_800_000_060_000).unwrap().timestamp(), 1_800_000_000);
    }
}
