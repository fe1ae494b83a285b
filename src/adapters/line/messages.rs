//! Turns what the secretary says into LINE's message objects.
//!
//! One oversized button makes LINE refuse the whole request, so every limit is applied here.
//! LINE counts some fields in graphemes; counting UTF-16 units never comes out lower.

use itertools::Itertools;
use serde_json::{Map, Value, json};
use url::Url;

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
const MENTIONS: usize = 20;
/// The data of a button that only fills the input box. LINE tells of its press all the same.
pub const ONLY_FILLS: &str = "fill";

/// A message with a card or with pinned buttons becomes a Flex message.
pub fn render(messages: &[Outgoing]) -> Vec<Value> {
    let render = |message: &Outgoing| match flex::message(message) {
        Some(flex) => with_quick_replies(flex, message.buttons_beside_card()),
        None => with_field(text_message(message), "quoteToken", message.quotes.as_deref()),
    };
    let mut rendered = Vec::from_iter(messages.iter().map(render));
    if let Some(call) = mention_message(messages).filter(|_| rendered.len() < LIMITS.bubbles) {
        // Only the last message's quick replies show.
        let last = rendered.last_mut().and_then(Value::as_object_mut);
        let quick_replies = last.and_then(|last| last.shift_remove("quickReply"));
        rendered.push(with_field(call, "quickReply", quick_replies));
    }
    rendered
}

/// Without Flex, quotes and mentions: pinned buttons become quick replies.
pub fn render_plain(messages: &[Outgoing]) -> Vec<Value> {
    messages.iter().map(text_message).collect()
}

/// A Flex message cannot mention anybody, so a bubble under it does. It holds none of the user's words.
fn mention_message(messages: &[Outgoing]) -> Option<Value> {
    let people =
        messages.iter().flat_map(|it| &it.mentions).map(|it| &it.id).unique().take(MENTIONS);
    let mention = |(number, id)| {
        let mentionee = json!({ "type": "user", "userId": id });
        (format!("m{number}"), json!({ "type": "mention", "mentionee": mentionee }))
    };
    let substitution = Map::from_iter(people.enumerate().map(mention));
    let text = substitution.keys().map(|key| format!("{{{key}}} ")).join("") + "⏰";
    (!substitution.is_empty())
        .then(|| json!({ "type": "textV2", "text": text, "substitution": substitution }))
}

fn text_message(message: &Outgoing) -> Value {
    // Joined messages' buttons look alike once they are away from their own words.
    let pinned = message.pinned.iter().flatten().filter(|_| message.seams.is_empty());
    let text = json!({ "type": "text", "text": message.text });
    with_quick_replies(text, message.buttons.iter().chain(pinned))
}

fn with_quick_replies<'a>(message: Value, buttons: impl Iterator<Item = &'a Button>) -> Value {
    let item = |action| json!({ "type": "action", "action": action });
    let items: Vec<Value> = buttons.filter_map(action).map(item).take(QUICK_REPLIES).collect();
    with_field(message, "quickReply", (!items.is_empty()).then(|| json!({ "items": items })))
}

pub fn with_field(mut object: Value, name: &str, value: Option<impl Into<Value>>) -> Value {
    if let Some((fields, value)) = object.as_object_mut().zip(value) {
        fields.insert(name.to_owned(), value.into());
    }
    object
}

/// A label may be shortened, but cut data would mean something else, so that button is left out.
pub fn action(button: &Button) -> Option<Value> {
    let label = Some(text::one_line(&button.label, LABEL_UNITS)).filter(|it| !it.is_empty())?;
    let within = |room: usize, payload: &str| {
        (!payload.trim().is_empty() && text::utf16_len(payload) <= room).then(|| payload.to_owned())
    };
    let short = |payload: &str| within(ACTION_UNITS, payload);
    Some(match &button.action {
        ButtonAction::Say(words) => {
            json!({ "type": "message", "label": label, "text": short(words)? })
        }
        ButtonAction::Open(url) => {
            json!({ "type": "uri", "label": label, "uri": within(URI_UNITS, &in_outside_browser(url)?)? })
        }
        ButtonAction::PickTime { data, initial } => json!({
            "type": "datetimepicker",
            "label": label,
            "data": short(data)?,
            "mode": "datetime",
            "initial": initial.format("%Y-%m-%dT%H:%M").to_string(),
        }),
        ButtonAction::Press(data) => json!({
            "type": "postback",
            "label": label,
            "data": short(data)?,
            "displayText": text::one_line(&button.label, ACTION_UNITS),
        }),
        ButtonAction::Fill(words) => json!({
            "type": "postback",
            "label": label,
            "data": ONLY_FILLS,
            "inputOption": "openKeyboard",
            "fillInText": short(words)?,
        }),
        ButtonAction::Camera {} => json!({ "type": "camera", "label": label }),
    })
}

/// Nobody is signed in to Notion or Google in LINE's own browser.
fn in_outside_browser(url: &str) -> Option<String> {
    let mut url = Url::parse(url).ok()?;
    url.query_pairs_mut().append_pair("openExternalBrowser", "1");
    Some(url.into())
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
