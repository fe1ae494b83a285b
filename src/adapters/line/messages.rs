//! Turns what the secretary says into LINE's message objects.
//!
//! One oversized button makes LINE refuse the whole request, so every limit is applied here.
//! LINE counts some fields in graphemes; counting UTF-16 units never comes out lower.

use serde_json::{Value, json};

use super::flex;
use crate::domain::{
    chat::outgoing::{Button, ButtonAction, Outgoing, SendLimits},
    text,
};

pub const LIMITS: SendLimits = SendLimits { text_units: 5000, bubbles: 5 };
const QUICK_REPLIES: usize = 13;
const LABEL_UNITS: usize = 20;
const ACTION_UNITS: usize = 300;
const URI_UNITS: usize = 1000;

/// A message with pinned buttons becomes a Flex message.
pub fn render(messages: &[Outgoing]) -> Vec<Value> {
    let render = |message: &Outgoing| match flex::message(message) {
        Some(flex) => with_quick_replies(flex, message.buttons.iter()),
        None => text_message(message),
    };
    messages.iter().map(render).collect()
}

/// Without Flex: pinned buttons become quick replies.
pub fn render_plain(messages: &[Outgoing]) -> Vec<Value> {
    messages.iter().map(text_message).collect()
}

fn text_message(message: &Outgoing) -> Value {
    // Joined messages' buttons look alike once they are away from their own words.
    let pinned = message.pinned.iter().flatten().filter(|_| message.seams.is_empty());
    let text = json!({ "type": "text", "text": message.text });
    with_quick_replies(text, message.buttons.iter().chain(pinned))
}

fn with_quick_replies<'a>(mut message: Value, buttons: impl Iterator<Item = &'a Button>) -> Value {
    let item = |action| json!({ "type": "action", "action": action });
    let items: Vec<Value> = buttons.filter_map(action).map(item).take(QUICK_REPLIES).collect();
    if let Some(fields) = message.as_object_mut().filter(|_| !items.is_empty()) {
        fields.insert("quickReply".to_owned(), json!({ "items": items }));
    }
    message
}

/// A label may be shortened, but cut data would mean something else, so that button is left out.
pub fn action(button: &Button) -> Option<Value> {
    let label = text::one_line(&button.label, LABEL_UNITS);
    let (ButtonAction::Say(payload)
    | ButtonAction::Press(payload)
    | ButtonAction::Open(payload)
    | ButtonAction::PickTime { data: payload, .. }) = &button.action;
    let room =
        if matches!(button.action, ButtonAction::Open(_)) { URI_UNITS } else { ACTION_UNITS };
    if label.is_empty() || payload.trim().is_empty() || text::utf16_len(payload) > room {
        return None;
    }
    Some(match &button.action {
        ButtonAction::Say(words) => json!({ "type": "message", "label": label, "text": words }),
        ButtonAction::Open(url) => json!({ "type": "uri", "label": label, "uri": url }),
        ButtonAction::PickTime { data, initial } => json!({
            "type": "datetimepicker",
            "label": label,
            "data": data,
            "mode": "datetime",
            "initial": initial.format("%Y-%m-%dT%H:%M").to_string(),
        }),
        ButtonAction::Press(data) => json!({
            "type": "postback",
            "label": label,
            "data": data,
            "displayText": text::one_line(&button.label, ACTION_UNITS),
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(label: &str, data: &str) -> Button {
        Button { label: label.to_owned(), action: ButtonAction::Press(data.to_owned()) }
    }

    fn rendered(buttons: Vec<Button>) -> Value {
        text_message(&Outgoing { text: "Saved".to_owned(), buttons, ..Outgoing::default() })
    }

    #[test]
    fn a_link_may_be_longer_than_a_buttons_data() {
        let link = |length| {
            let url = format!("https://example.com/{}", "a".repeat(length));
            action(&Button { label: "Open".to_owned(), action: ButtonAction::Open(url) })
        };
        assert!(link(900).is_some() && link(1000).is_none());
    }

    #[test]
    fn buttons_become_quick_replies_with_labels_that_fit() {
        let say = Button { label: "List".to_owned(), action: ButtonAction::Say("list".to_owned()) };
        let long = "🍎".repeat(11);

        assert_eq!(
            rendered(vec![say, press(&long, "undo:1")])["quickReply"]["items"],
            json!([
                { "type": "action", "action": { "type": "message", "label": "List", "text": "list" } },
                { "type": "action", "action": {
                    "type": "postback",
                    "label": format!("{}…", "🍎".repeat(9)),
                    "data": "undo:1",
                    "displayText": long,
                } },
            ])
        );
    }

    #[test]
    fn a_button_that_cannot_fit_is_left_out_and_the_text_is_kept() {
        let buttons = vec![press("Undo", &"🍎".repeat(151)), press(" ", "x"), press("Undo", "")];

        assert_eq!(rendered(buttons), json!({ "type": "text", "text": "Saved" }));
    }

    #[test]
    fn the_first_thirteen_buttons_are_kept() {
        let message = rendered((1..=20).map(|n| press("Done", &n.to_string())).collect());

        let items = message["quickReply"]["items"].as_array().unwrap();
        assert_eq!(items.len(), 13);
        assert_eq!(items[12]["action"]["data"], "13");
    }
}
