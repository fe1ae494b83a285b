//! Reads a webhook: the signature first, then each event on its own.
//!
//! Events are read field by field rather than into structs, so that a surprise in a field that
//! we can do without never costs the message.

use std::collections::HashMap;

use chrono::{DateTime, Datelike, NaiveDateTime, Utc};
use secrecy::SecretString;
use serde_json::{Value, value::RawValue};

use super::{
    fields::{Malformed, id, string},
    incoming::{message, other_mentions, own_mentions},
    messages::ONLY_FILLS,
    signature,
};
use crate::{
    adapters::webhook_json,
    domain::{
        chat::{
            event::{Body, ChannelName, Chat, EventId, InboundEvent, ReplyToken},
            group::Member,
        },
        text,
        time::YEARS,
    },
};

pub const SIGNATURE_HEADER: &str = "x-line-signature";
const MAX_DEPTH: usize = 64;

/// The events that call for work, in order. `now` stands in for a timestamp that is of no use.
pub fn read(
    secret: &SecretString,
    signature: Option<&[u8]>,
    body: &[u8],
    now: DateTime<Utc>,
) -> Result<Vec<InboundEvent>, WebhookError> {
    if !signature.is_some_and(|signature| signature::is_valid(secret, signature, body)) {
        return Err(WebhookError::Signature);
    }
    parse(body, now)
}

/// No variant quotes the body, which holds chat text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WebhookError {
    #[error("{SIGNATURE_HEADER} is missing, or was not made with LINE_CHANNEL_SECRET")]
    Signature,
    #[error("the body is not a JSON object with a list of events")]
    NotABatch,
    #[error("the body is nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
}

fn parse(body: &[u8], now: DateTime<Utc>) -> Result<Vec<InboundEvent>, WebhookError> {
    let body = String::from_utf8_lossy(body);
    if webhook_json::depth(&body) > MAX_DEPTH {
        return Err(WebhookError::TooDeep);
    }
    let body = webhook_json::without_lone_surrogates(&body);
    let batch = raw_events(&body).ok_or(WebhookError::NotABatch)?;
    let events = batch.into_iter().enumerate().filter_map(|(position, raw)| {
        event(raw, now).unwrap_or_else(|Malformed(part)| {
            tracing::warn!(position, part, "skipped a malformed LINE event");
            None
        })
    });
    Ok(events.collect())
}

fn raw_events(body: &str) -> Option<Vec<&RawValue>> {
    let fields: HashMap<String, &RawValue> = serde_json::from_str(body).ok()?;
    serde_json::from_str(fields.get("events")?.get()).ok()
}

/// `None` for a sound event that is not for us.
fn event(raw: &RawValue, now: DateTime<Utc>) -> Result<Option<InboundEvent>, Malformed> {
    let event: Value = serde_json::from_str(raw.get()).map_err(|_| Malformed("JSON"))?;
    // On standby, another channel holds the chat and we are to say nothing.
    if string(&event, "/mode").is_ok_and(|mode| mode == "standby") {
        return Ok(None);
    }
    let body = match string(&event, "/type")? {
        "message" => message(&event)?,
        "messageEdited" => match message(&event)? {
            Body::Text { text, message_id: Some(message_id), .. } => {
                Body::Edited { text, message_id }
            }
            _ => return Ok(None),
        },
        "postback" if string(&event, "/postback/data")? == ONLY_FILLS => return Ok(None),
        "postback" => Body::Button {
            data: text::without_nul(string(&event, "/postback/data")?),
            picked: string(&event, "/postback/params/datetime").ok().and_then(|time| {
                NaiveDateTime::parse_from_str(&time.to_ascii_uppercase(), "%Y-%m-%dT%H:%M").ok()
            }),
        },
        "follow" => Body::Followed,
        "unfollow" | "leave" => Body::Unfollowed,
        "unsend" => Body::Unsent { message_id: id(&event, "/unsend/messageId")? },
        _ => return Ok(None),
    };
    let member = Member {
        id: id(&event, "/source/userId").ok(),
        name: None,
        is_mention: !own_mentions(&event).is_empty(),
        quote_handle: id(&event, "/message/quoteToken").ok(),
        mentioned: other_mentions(&event),
    };
    let (chat, member) = match string(&event, "/source/type")? {
        "user" => (id(&event, "/source/userId")?, None),
        "group" => (id(&event, "/source/groupId")?, Some(member)),
        "room" => (id(&event, "/source/roomId")?, Some(member)),
        _ => return Ok(None),
    };
    Ok(Some(InboundEvent {
        id: EventId::new(format!("line-{}", id(&event, "/webhookEventId")?)),
        chat: Chat { channel: ChannelName::Line, id: chat },
        member,
        occurred_at: timestamp(&event).unwrap_or(now),
        reply_token: (id(&event, "/replyToken").ok().map(ReplyToken::new))
            .filter(|_| !body.is_silent()),
        body,
    }))
}

fn timestamp(event: &Value) -> Option<DateTime<Utc>> {
    let time = DateTime::from_timestamp_millis(event.get("timestamp")?.as_i64()?)?;
    YEARS.contains(&time.year()).then_some(time)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const NOW: DateTime<Utc> = DateTime::from_timestamp_millis(1_900_000_000_000).unwrap();

    fn sound_event() -> Value {
        json!({
            "type": "message",
            "mode": "active",
            "webhookEventId": "E1",
            "timestamp": 1_800_000_000_123_i64,
            "replyToken": "T1",
            "source": { "type": "user", "userId": "U1" },
            "message": { "type": "text", "id": "M2", "quotedMessageId": "M1", "text": "a\0b" },
        })
    }

    fn read_with(pointer: &str, value: Value) -> Option<InboundEvent> {
        let mut event = sound_event();
        *event.pointer_mut(pointer).unwrap() = value;
        parse(json!({ "events": [event] }).to_string().as_bytes(), NOW).unwrap().pop()
    }

    #[test]
    fn a_text_message_is_read_whole() {
        let expected = InboundEvent {
            id: EventId::new("line-E1"),
            chat: Chat { channel: ChannelName::Line, id: "U1".to_owned() },
            member: None,
            occurred_at: DateTime::from_timestamp_millis(1_800_000_000_123).unwrap(),
            reply_token: Some(ReplyToken::new("T1")),
            body: Body::Text {
                text: "ab".to_owned(),
                message_id: Some("M2".to_owned()),
                quoted_message_id: Some("M1".to_owned()),
            },
        };
        assert_eq!(read_with("/mode", json!("a mode from the future")), Some(expected));
    }

    #[test]
    fn a_mixed_batch_yields_the_events_that_can_be_read() {
        let batch = include_bytes!("../../../fixtures/webhooks/mixed_batch.json");

        let bodies: Vec<Body> = parse(batch, NOW).unwrap().into_iter().map(|e| e.body).collect();

        let expected = [
            Body::Followed,
            Body::Sticker,
            Body::Unsupported,
            Body::Unfollowed,
            Body::text("in a group"),
            Body::text("in a room"),
            Body::Button { data: "undo:k7m2xq".to_owned(), picked: None },
            Body::text("cut short \u{fffd}"),
        ];
        assert_eq!(bodies, expected);
    }

    #[test]
    fn an_unusable_id_never_reaches_the_store() {
        for bad in [json!(""), json!("a\0b"), json!("a".repeat(256)), json!(7), Value::Null] {
            assert_eq!(read_with("/webhookEventId", bad.clone()), None);
            assert_eq!(read_with("/source/userId", bad.clone()), None);
            assert_eq!(read_with("/replyToken", bad.clone()).unwrap().reply_token, None);
            let body = read_with("/message/id", bad).unwrap().body;
            assert!(matches!(body, Body::Text { message_id: None, .. }));
        }
    }

    #[test]
    fn an_unusable_timestamp_becomes_now() {
        let years_2101_and_1899 = [json!(4_133_980_800_000_i64), json!(-2_208_988_800_001_i64)];
        for bad in [json!(i64::MAX), json!("soon"), Value::Null].iter().chain(&years_2101_and_1899)
        {
            assert_eq!(read_with("/timestamp", bad.clone()).unwrap().occurred_at, NOW);
        }
    }

    #[test]
    fn a_body_that_is_no_batch_is_refused() {
        for body in ["", "{", "[[]]", "{}", r#"{"events":{}}"#, r#"{"events":[]}x"#] {
            assert_eq!(parse(body.as_bytes(), NOW), Err(WebhookError::NotABatch), "{body}");
        }
    }

    #[test]
    fn sixty_four_levels_is_the_deepest() {
        let nested = |n| format!(r#"{{"events":[],"x":{}{}}}"#, "[".repeat(n), "]".repeat(n));

        assert_eq!(parse(nested(63).as_bytes(), NOW), Ok(vec![]));
        assert_eq!(parse(nested(64).as_bytes(), NOW), Err(WebhookError::TooDeep));
    }
}
