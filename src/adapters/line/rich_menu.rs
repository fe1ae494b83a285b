//! The four buttons under the chat. Each sends words that the quick rules are sure of.

use serde_json::{Value, json};

use crate::domain::{chat::wording::say, text::language::Language};

const NAME: &str = "mishu menu ";
const BUTTONS: [&str; 4] = ["today", "tasks", "spending", "help"];
/// The side of a square button, in the image's pixels.
const SIDE: usize = 400;

/// A menu is found again by its name, so a new image or new words need a new number here.
pub fn name(language: Language) -> String {
    format!("{NAME}1 {}", language.tag())
}

pub fn is_ours(name: &str) -> bool {
    name.starts_with(NAME)
}

pub fn object(language: Language) -> Value {
    let area = |(position, button): (usize, &&str)| {
        let (label, words) = (format!("menu.{button}.label"), format!("menu.{button}.words"));
        let (label, words) = (say!(language, label.as_str()), say!(language, words.as_str()));
        json!({
            "bounds": { "x": position * SIDE, "y": 0, "width": SIDE, "height": SIDE },
            "action": { "type": "message", "label": label, "text": words },
        })
    };
    json!({
        "size": { "width": SIDE * BUTTONS.len(), "height": SIDE },
        // Left open, it would stand in place of the keyboard.
        "selected": false,
        "name": name(language),
        "chatBarText": say!(language, "menu.bar"),
        "areas": BUTTONS.iter().enumerate().map(area).collect::<Vec<_>>(),
    })
}

pub fn image(language: Language) -> &'static [u8] {
    match language {
        Language::Chinese => include_bytes!("../../../assets/rich-menu-zh-TW.png"),
        Language::Japanese => include_bytes!("../../../assets/rich-menu-ja.png"),
        Language::English => include_bytes!("../../../assets/rich-menu-en.png"),
    }
}
