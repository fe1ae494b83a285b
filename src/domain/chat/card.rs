//! An answer laid out for the eye. Each channel draws it as it can, or shows the words instead.

use serde::{Deserialize, Serialize};

use super::outgoing::Button;

/// Stored as JSON in the outbox, and sent as such to the page.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    /// The stretch of the message's text that the card stands for.
    pub words: String,
    pub rows: Vec<Row>,
    pub footer: Vec<Button>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Row {
    Title {
        text: String,
    },
    /// The figure that matters most, with a smaller one to hold it against.
    Headline {
        text: String,
        beside: Option<String>,
    },
    Item {
        text: String,
        button: Option<Button>,
    },
    /// Pressing it presses its button.
    Amount {
        label: String,
        amount: String,
        bar: Option<Bar>,
        button: Option<Button>,
    },
    Note {
        text: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bar {
    /// From 0 to 100.
    pub percent: u8,
    pub is_over: bool,
}

impl Card {
    /// Those of the rows, in order.
    pub fn row_buttons(&self) -> impl Iterator<Item = &Button> {
        self.rows.iter().filter_map(|row| match row {
            Row::Item { button, .. } | Row::Amount { button, .. } => button.as_ref(),
            Row::Title { .. } | Row::Headline { .. } | Row::Note { .. } => None,
        })
    }
}

impl Bar {
    /// `None` unless the whole is positive.
    pub fn of(part: i128, whole: i128) -> Option<Self> {
        let percent = (whole > 0).then(|| (part.clamp(0, whole) * 200 / whole + 1) / 2)?;
        Some(Self { percent: percent.try_into().ok()?, is_over: part > whole })
    }
}
