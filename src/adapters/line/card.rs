//! A card's rows as Flex components.

use serde_json::{Value, json};

use super::messages::{action, with_field};
use crate::domain::chat::{
    card::{Bar, Row},
    outgoing::Button,
};

const ACCENT: &str = "#0B7A55";
const ALARM: &str = "#C2410C";
const FAINT: &str = "#5A6661";
const TINT: &str = "#E2F3EB";

pub fn row(row: &Row) -> Value {
    match row {
        Row::Title { text } => {
            json!({ "type": "text", "text": text, "wrap": true, "weight": "bold", "color": ACCENT })
        }
        Row::Headline { text, beside } => {
            let figure = json!({ "type": "text", "text": text, "wrap": true, "weight": "bold", "size": "xxl" });
            stack("vertical", [Some(figure), beside.as_deref().map(note)])
        }
        Row::Item { text, button } => {
            stack("horizontal", [Some(line(text)), button.as_ref().and_then(tick)])
        }
        Row::Amount { label, amount, bar, button } => {
            let amount = json!({
                "type": "text", "text": amount, "wrap": true, "size": "sm", "weight": "bold", "align": "end",
            });
            let figures = stack("horizontal", [Some(line(label)), Some(amount)]);
            let whole = stack("vertical", [Some(figures), bar.map(track)]);
            with_field(whole, "action", button.as_ref().and_then(action))
        }
        Row::Note { text } => note(text),
    }
}

fn stack(layout: &str, contents: [Option<Value>; 2]) -> Value {
    let contents = Vec::from_iter(contents.into_iter().flatten());
    json!({ "type": "box", "layout": layout, "spacing": "sm", "contents": contents })
}

fn line(text: &str) -> Value {
    json!({ "type": "text", "text": text, "wrap": true, "size": "sm", "gravity": "center" })
}

fn note(text: &str) -> Value {
    json!({ "type": "text", "text": text, "wrap": true, "size": "xs", "color": FAINT })
}

/// A box, since a Flex button is taller and wider than a row should be.
fn tick(button: &Button) -> Option<Value> {
    let mark =
        json!({ "type": "text", "text": "✓", "wrap": true, "align": "center", "color": ACCENT });
    Some(json!({
        "type": "box", "layout": "vertical", "width": "44px", "height": "36px", "flex": 0,
        "justifyContent": "center", "cornerRadius": "8px", "backgroundColor": TINT,
        "action": action(button)?, "contents": [mark],
    }))
}

fn track(Bar { percent, is_over }: Bar) -> Value {
    let strip = |colour: &str, contents: Vec<Value>| {
        json!({
            "type": "box", "layout": "vertical", "height": "6px", "cornerRadius": "3px",
            "backgroundColor": colour, "contents": contents,
        })
    };
    let filled = strip(if is_over { ALARM } else { ACCENT }, Vec::new());
    strip(TINT, vec![with_field(filled, "width", Some(format!("{}%", percent.max(1))))])
}
