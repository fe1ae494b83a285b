//! The Flex message, whose buttons stay in the chat and also show on a desktop.

use serde_json::{Value, json};

use super::{card, messages::action};
use crate::domain::{
    chat::outgoing::{Button, Outgoing},
    text,
};

const ALT_TEXT_UNITS: usize = 1_500;
const BUBBLE_BYTES: usize = 30_000;

/// `None` if there is no card and no button to pin, or the bubble would be too large.
pub fn message(message: &Outgoing) -> Option<Value> {
    let mut contents = Vec::new();
    if let Some((before, card, after)) = message.around_card() {
        let words = |words: &str| (!words.is_empty()).then(|| wrapped(words));
        contents.extend(words(before));
        contents.extend(card.rows.iter().map(card::row));
        contents.extend(words(after));
        contents.extend(row(&card.footer));
    } else if message.pinned.is_empty() {
        return None;
    } else {
        for (words, rows) in message.sections() {
            contents.push(wrapped(words));
            contents.extend(rows.iter().filter_map(|buttons| row(buttons)));
        }
    }
    let body =
        json!({ "type": "box", "layout": "vertical", "spacing": "md", "contents": contents });
    let bubble = json!({ "type": "bubble", "body": body });
    let alt_text = text::shorten(&message.text, ALT_TEXT_UNITS);
    (bubble.to_string().len() <= BUBBLE_BYTES)
        .then(|| json!({ "type": "flex", "altText": alt_text, "contents": bubble }))
}

fn wrapped(words: &str) -> Value {
    json!({ "type": "text", "text": words, "wrap": true })
}

fn row(buttons: &[Button]) -> Option<Value> {
    let button = |action| {
        json!({
            "type": "button",
            "style": "secondary",
            "height": "sm",
            "adjustMode": "shrink-to-fit",
            "action": action,
        })
    };
    let buttons: Vec<Value> = buttons.iter().filter_map(action).map(button).collect();
    (!buttons.is_empty()).then(
        || json!({ "type": "box", "layout": "horizontal", "spacing": "sm", "contents": buttons }),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{adapters::line::messages::render, domain::chat::outgoing::ButtonAction};

    fn pinned(text: &str, rows: usize) -> Outgoing {
        let done = Button { label: "Done".into(), action: ButtonAction::Press("d".repeat(300)) };
        Outgoing { pinned: vec![vec![done]; rows], ..Outgoing::text(text) }
    }

    #[test]
    fn the_body_holds_the_whole_text_and_the_alt_text_what_fits() {
        let words = "🍎".repeat(2_500);

        let flex = message(&pinned(&words, 1)).unwrap();

        assert_eq!(flex["contents"]["body"]["contents"][0]["text"], words);
        assert_eq!(flex["altText"], format!("{}…", "🍎".repeat(749)));
    }

    #[test]
    fn a_bubble_too_large_for_line_goes_as_text() {
        let rendered = render(&[pinned("Pay", 100)]).remove(0);

        assert_eq!((&rendered["type"], &rendered["text"]), (&json!("text"), &json!("Pay")));
    }
}
