//! What arrives from a channel, in the same shape whatever the channel.

use std::fmt;

use chrono::{DateTime, NaiveDateTime, Utc};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use crate::domain::{
    chat::{group::Member, media::Media},
    text::without_nul,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InboundEvent {
    pub id: EventId,
    /// A private chat's id is also its sender's.
    pub chat: Chat,
    /// Present in a group.
    pub member: Option<Member>,
    /// The "now" of the message, however late it is handled.
    pub occurred_at: DateTime<Utc>,
    pub reply_token: Option<ReplyToken>,
    pub body: Body,
}

/// Stored as JSON in the inbox, so names may be added but never changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Body {
    Text {
        text: String,
        /// The channel's own id, by which a later message may quote this one.
        message_id: Option<String>,
        quoted_message_id: Option<String>,
    },
    /// The new text of a message that its sender has changed.
    Edited {
        text: String,
        message_id: String,
    },
    /// The data of a [`ButtonAction::Press`](crate::domain::chat::outgoing::ButtonAction::Press).
    Button {
        data: String,
        /// What the user chose, if the button was a time picker.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        picked: Option<NaiveDateTime>,
    },
    Media(Media),
    Location {
        /// Its name and address, as far as they were given.
        label: String,
        /// Latitude and longitude, with a comma between.
        point: String,
        message_id: Option<String>,
    },
    Sticker,
    /// A scheduled prompt has come due.
    Scheduled {
        text: String,
    },
    /// The owner has turned a group on or off. It stands in for the message that did.
    GroupSwitched {
        is_on: bool,
    },
    /// A kind of message that is new to us.
    Unsupported,
    /// The sender added the bot as a friend, or unblocked it.
    Followed,
    /// The sender blocked the bot, or it has left the group. It is stored to hold the chat's messages, and never answered.
    Unfollowed,
    /// The sender has just become the owner. It stands in for the message with the code.
    Paired,
    /// The sender took a message back. Its text is erased, and nothing is answered.
    Unsent {
        message_id: String,
    },
}

impl Body {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), message_id: None, quoted_message_id: None }
    }

    pub fn location(
        names: [Option<&str>; 2],
        (latitude, longitude): (f64, f64),
        message_id: Option<String>,
    ) -> Self {
        let label = without_nul(&names.into_iter().flatten().collect::<Vec<_>>().join(" "));
        Self::Location { label, point: format!("{latitude},{longitude}"), message_id }
    }

    pub fn is_silent(&self) -> bool {
        matches!(self, Self::Unfollowed | Self::Unsent { .. })
    }

    /// What the sender typed, if anything.
    pub fn words(&self) -> &str {
        match self {
            Self::Text { text, .. } | Self::Edited { text, .. } | Self::Scheduled { text } => text,
            Self::Media(media) => &media.caption,
            _ => "",
        }
    }

    /// The channel's own id, by which the message may be quoted or unsent.
    pub fn message_id(&self) -> Option<&str> {
        match self {
            Self::Text { message_id, .. } | Self::Location { message_id, .. } => {
                message_id.as_deref()
            }
            Self::Edited { message_id, .. } => Some(message_id),
            Self::Media(media) => Some(&media.message_id),
            _ => None,
        }
    }

    pub fn photo_set(&self) -> Option<&str> {
        match self {
            Self::Media(Media { set: Some(set), .. }) => Some(&set.id),
            _ => None,
        }
    }

    pub fn quoted_message_id(&self) -> Option<&str> {
        match self {
            Self::Text { quoted_message_id, .. } => quoted_message_id.as_deref(),
            _ => None,
        }
    }
}

/// The same on every delivery of one event, and unique across channels.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct EventId(String);

impl EventId {
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    /// For a message from a driver that never delivers twice, such as the terminal.
    pub fn random() -> Self {
        Self(format!("local-{}", uuid::Uuid::new_v4().simple()))
    }

    pub fn of_scheduled_prompt() -> Self {
        Self(format!("prompt-{}", uuid::Uuid::new_v4().simple()))
    }

    pub fn is_of_scheduled_prompt(&self) -> bool {
        self.0.starts_with("prompt-")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for EventId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ChannelName {
    Line,
    Telegram,
    /// The owner's page, which fetches its answers and so has no `ChannelPort`.
    Page,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Chat {
    pub channel: ChannelName,
    /// The channel's own id for the chat.
    pub id: String,
}

impl Chat {
    pub fn page() -> Self {
        Self { channel: ChannelName::Page, id: "owner".to_owned() }
    }

    /// The form in which a chat is stored: `line:U4af…`.
    pub fn key(&self) -> String {
        format!("{}:{}", <&str>::from(self.channel), self.id)
    }

    pub fn from_key(key: &str) -> Option<Self> {
        let (channel, id) = key.split_once(':')?;
        Some(Self { channel: channel.parse().ok()?, id: id.to_owned() })
    }
}

/// The right to answer one event free of charge, once and within about a minute.
#[derive(Clone, PartialEq, Eq)]
pub struct ReplyToken(String);

impl ReplyToken {
    pub fn new(token: impl Into<String>) -> Self {
        Self(token.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for ReplyToken {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ReplyToken(..)")
    }
}
