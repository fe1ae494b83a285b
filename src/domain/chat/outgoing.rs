//! What the secretary says, in the same shape whatever the channel.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::{card::Card, group::Mention};
use crate::domain::text;

pub const JOINT: &str = "\n\n";

/// Plain text with optional buttons. Stored as JSON in the outbox.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outgoing {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<Button>,
    /// Rows of buttons that stay on the message, where the others go with the next one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pinned: Vec<Vec<Button>>,
    /// Where messages were joined, so that each one's pinned rows stay under its own words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seams: Vec<Seam>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub card: Option<Box<Card>>,
    /// In a group, the channel's own handle for the message that is answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quotes: Option<String>,
    /// In a group, the people whom it is for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentions: Vec<Mention>,
}

/// How much of the text, in bytes, and how many pinned rows come before a join.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seam {
    text: usize,
    rows: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    pub label: String,
    pub action: ButtonAction,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ButtonAction {
    /// Sends these words as if the user had typed them.
    Say(String),
    /// Sends this data back as [`Body::Button`](crate::domain::chat::event::Body::Button).
    Press(String),
    /// Likewise, with a time that the user picks on their wall clock, starting from `initial`.
    PickTime {
        data: String,
        initial: NaiveDateTime,
    },
    /// Opens this address.
    Open(String),
    /// Puts these words into the input box, for the user to finish.
    Fill(String),
    Camera {},
}

impl ButtonAction {
    /// Whether it only helps to write the next message, and so is no loss where it cannot be had.
    pub fn is_writing_aid(&self) -> bool {
        matches!(self, Self::Fill(_) | Self::Camera {})
    }
}

/// How much a channel takes at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SendLimits {
    /// UTF-16 units in one bubble.
    pub text_units: usize,
    /// Bubbles in one reply or push.
    pub bubbles: usize,
}

impl Outgoing {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// An empty line adds nothing.
    pub fn add_line(&mut self, line: &str) {
        if !self.text.is_empty() && !line.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(line);
    }

    pub fn append(&mut self, other: Self) {
        self.add_line(&other.text);
        self.buttons.extend(other.buttons);
        self.pinned.extend(other.pinned);
        self.card = self.card.take().or(other.card);
    }

    /// The card, with the text that goes before and after it. `None` if its words have been cut
    /// into several bubbles, or joined to a message with buttons of its own.
    pub fn around_card(&self) -> Option<(&str, &Card, &str)> {
        let card = self.card.as_deref().filter(|_| self.pinned.is_empty())?;
        let (before, after) = self.text.split_once(&card.words)?;
        Some((before.trim(), card, after.trim()))
    }

    /// The passing buttons that the card does not hold as well.
    pub fn buttons_beside_card(&self) -> impl Iterator<Item = &Button> {
        let footer = self.around_card().map_or(&[][..], |(_, card, _)| &card.footer);
        self.buttons.iter().filter(|button| !footer.contains(button))
    }

    /// Makes one bubble of two. Only the later one's passing buttons would have shown.
    pub fn join(&mut self, later: &Self) {
        if !self.pinned.is_empty() {
            self.seams.push(Seam { text: self.text.len(), rows: self.pinned.len() });
        }
        self.text.extend([JOINT, &later.text]);
        self.buttons.clone_from(&later.buttons);
        self.pinned.extend_from_slice(&later.pinned);
        self.card = later.card.clone().or(self.card.take());
        self.mentions.extend_from_slice(&later.mentions);
    }

    /// The text between seams, each piece with its pinned rows.
    pub fn sections(&self) -> impl Iterator<Item = (&str, &[Vec<Button>])> {
        let end = Seam { text: self.text.len(), rows: self.pinned.len() };
        let mut from = Seam { text: 0, rows: 0 };
        self.seams.iter().copied().chain([end]).filter_map(move |to| {
            let section =
                (self.text.get(from.text..to.text)?, self.pinned.get(from.rows..to.rows)?);
            from = Seam { text: to.text + JOINT.len(), ..to };
            Some(section)
        })
    }

    /// Cuts the message into bubbles that fit, none of them blank, with the buttons on the last.
    pub fn into_bubbles(self, limits: SendLimits) -> Vec<Self> {
        let mut bubbles: Vec<Self> = text::split(&self.text, limits.text_units)
            .into_iter()
            .filter(|piece| !piece.trim().is_empty())
            .map(Self::text)
            .collect();
        if let Some(last) = bubbles.last_mut() {
            *last = Self { text: std::mem::take(&mut last.text), seams: Vec::new(), ..self };
        }
        bubbles
    }
}
