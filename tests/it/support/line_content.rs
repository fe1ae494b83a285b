//! Files and groups, as LINE serves and announces them.

use serde_json::{Value, json};

use super::{http::Response, line::FakeLine, line_api::error, line_events::message_id};

pub const GROUP: &str = "C0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c";
pub const MEMBERS: u32 = 30;

pub struct Content {
    pub bytes: Vec<u8>,
    /// How many more requests get a 202.
    pub unready: u32,
}

impl Content {
    pub fn serve(content: Option<&mut Self>, path: &str) -> Response {
        match (content, path) {
            (Some(content), "content/transcoding") => {
                let status = if content.unready > 0 { "processing" } else { "succeeded" };
                Response::json(200, json!({ "status": status }))
            }
            (Some(content), "content") if content.unready > 0 => {
                content.unready -= 1;
                Response::text(202, "text/plain", "")
            }
            (Some(content), "content") => {
                Response::text(200, "application/octet-stream", content.bytes.clone())
            }
            _ => error(404, "not found"),
        }
    }
}

/// A member is named after the start of their id.
pub fn about_group(path: &str) -> Response {
    match path.strip_prefix(&format!("/v2/bot/group/{GROUP}/")) {
        Some("members/count") => Response::json(200, json!({ "count": MEMBERS })),
        Some(member) if member.starts_with("member/U") => {
            Response::json(200, json!({ "displayName": member.get(7..10) }))
        }
        _ => error(404, "Not found"),
    }
}

pub fn jpeg(mark: &str) -> Vec<u8> {
    [b"\xff\xd8\xff\xe0", mark.as_bytes()].concat()
}

impl FakeLine {
    pub fn media(&self, user: &str, mut message: Value, bytes: Vec<u8>) -> Value {
        if message["type"] != "file" {
            message["contentProvider"] = json!({ "type": "line" });
        }
        let unready = if message["type"] == "audio" { 2 } else { 0 };
        let event = self.message(user, message);
        self.hold(message_id(&event), Content { bytes, unready });
        event
    }

    pub fn in_group(&self, mut event: Value) -> Value {
        event["source"] =
            json!({ "type": "group", "groupId": GROUP, "userId": event["source"]["userId"] });
        event["replyToken"] = json!(self.issue_reply_token(GROUP));
        event
    }

    pub fn mention(&self, user: &str, text: &str) -> Value {
        let mut event = self.in_group(self.text(user, &format!("@祕書🤖 {text}")));
        let own = json!({ "type": "user", "index": 0, "length": 5, "isSelf": true });
        event["message"]["mention"] = json!({ "mentionees": [own] });
        event
    }
}
