//! What LINE tells of a group or a room.

use std::time::Duration;

use serde_json::Value;
use tokio::time::timeout;

use super::LineChannel;
use crate::domain::chat::event::Chat;

/// A message or a reminder is waiting, and can do without the answer.
const PATIENCE: Duration = Duration::from_secs(2);

impl LineChannel {
    /// `None` for a private chat.
    pub(super) async fn ask_group(&self, chat: &Chat, path: &str) -> Option<Value> {
        let kind = kind(chat).filter(|_| fits_a_path(&chat.id))?;
        let answer =
            timeout(PATIENCE, self.read(&format!("{kind}/{}/{path}", chat.id))).await.ok()?;
        answer.inspect_err(|error| tracing::warn!(%error, "cannot ask LINE about a group")).ok()
    }
}

pub fn kind(chat: &Chat) -> Option<&'static str> {
    match chat.id.chars().next()? {
        'C' => Some("group"),
        'R' => Some("room"),
        _ => None,
    }
}

/// An id comes from outside, and must not lead a request somewhere else.
pub fn fits_a_path(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}
