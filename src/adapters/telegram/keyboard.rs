//! Buttons as an inline keyboard, and back.

use serde_json::{Value, json};

use crate::domain::{
    chat::{
        event::Body,
        outgoing::{Button, ButtonAction, Outgoing},
    },
    text::without_nul,
};

const MAX_DATA_BYTES: usize = 64;
const MAX_BUTTONS: usize = 100;
const BUTTONS_IN_A_ROW: usize = 3;
/// No command begins with it.
const SAY: char = '>';

pub fn render(message: &Outgoing) -> Option<Vec<Vec<Value>>> {
    let of_card = message.around_card().into_iter().flat_map(|(_, card, _)| card.row_buttons());
    let of_card = Vec::from_iter(of_card.cloned());
    let passing =
        Vec::from_iter(message.buttons.iter().filter(|it| !it.action.is_writing_aid()).cloned());
    let rows = (message.pinned.iter().map(Vec::as_slice))
        .chain(of_card.chunks(BUTTONS_IN_A_ROW))
        .chain(passing.chunks(BUTTONS_IN_A_ROW));
    let mut room = MAX_BUTTONS;
    let rows: Vec<Vec<Value>> = rows
        .map(|row| {
            let row: Vec<Value> = row.iter().filter_map(button).take(room).collect();
            room -= row.len();
            row
        })
        .filter(|row| !row.is_empty())
        .collect();
    (!rows.is_empty()).then_some(rows)
}

/// One whose data does not fit is left out, since typing its word does the same.
fn button(Button { label, action }: &Button) -> Option<Value> {
    let data = match action {
        ButtonAction::Open(url) => return Some(json!({"text": label, "url": url})),
        ButtonAction::Fill(_) | ButtonAction::Camera {} => return None,
        ButtonAction::Press(data) => data.clone(),
        ButtonAction::Say(words) => format!("{SAY}{words}"),
        // There is no picker, and the button's own word is answered with how to type a time.
        ButtonAction::PickTime { .. } => format!("{SAY}{label}"),
    };
    (data.len() <= MAX_DATA_BYTES).then(|| json!({"text": label, "callback_data": data}))
}

/// `under` is the message that the button is on.
pub fn pressed(data: &str, under: Option<String>) -> Body {
    match data.strip_prefix(SAY) {
        Some(words) => {
            Body::Text { text: without_nul(words), message_id: None, quoted_message_id: under }
        }
        None => Body::Button { data: without_nul(data), picked: None },
    }
}
