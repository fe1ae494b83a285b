//! Webhook events as LINE writes them, and their signature.

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
use uuid::Uuid;

use super::line::{CHANNEL_SECRET, FakeLine};

pub const OWNER: &str = "U0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a";
pub const STRANGER: &str = "U5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e";

/// Every event is new, happens now, and has a reply token that this fake will honour.
impl FakeLine {
    pub fn text(&self, user: &str, text: &str) -> Value {
        self.message(user, json!({ "type": "text", "text": text, "quoteToken": unique() }))
    }

    pub fn quote(&self, user: &str, text: &str, quoted_id: &str) -> Value {
        let mut event = self.text(user, text);
        event["message"]["quotedMessageId"] = json!(quoted_id);
        event
    }

    pub fn postback(&self, user: &str, data: &str) -> Value {
        self.event(user, "postback", json!({ "data": data }))
    }

    /// The one event here that has no reply token.
    pub fn unfollow(&self, user: &str) -> Value {
        let mut event = self.event(user, "unfollow", Value::Null);
        event.as_object_mut().unwrap().retain(|name, _| name != "replyToken" && name != "unfollow");
        event
    }

    pub fn message(&self, user: &str, mut message: Value) -> Value {
        message["id"] = json!(rand::random::<u64>().to_string());
        self.event(user, "message", message)
    }

    /// The payload goes under the event's own type, as in `"type": "follow", "follow": {…}`.
    pub fn event(&self, user: &str, kind: &str, payload: Value) -> Value {
        json!({
            "type": kind,
            kind: payload,
            "webhookEventId": unique().to_uppercase(),
            "deliveryContext": { "isRedelivery": false },
            "timestamp": chrono::Utc::now().timestamp_millis(),
            "source": { "type": "user", "userId": user },
            "replyToken": self.issue_reply_token(user),
            "mode": "active",
        })
    }
}

pub fn redelivered(event: &Value) -> Value {
    let mut event = event.clone();
    event["deliveryContext"]["isRedelivery"] = json!(true);
    event
}

pub fn reply_token(event: &Value) -> &str {
    event["replyToken"].as_str().unwrap()
}

pub fn message_id(event: &Value) -> &str {
    event["message"]["id"].as_str().unwrap()
}

pub fn batch(events: &[&Value]) -> String {
    json!({ "destination": "U00000000000000000000000000000000", "events": events }).to_string()
}

pub fn sign(body: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(CHANNEL_SECRET.as_bytes()).unwrap();
    BASE64_STANDARD.encode(mac.chain_update(body).finalize().into_bytes())
}

pub fn unique() -> String {
    Uuid::new_v4().simple().to_string()
}
