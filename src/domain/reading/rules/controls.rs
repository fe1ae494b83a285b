//! Undo, help, settings and greetings.

use chrono::NaiveTime;

use super::{Intent, message::Message};
use crate::domain::{
    chat::wording::Calendar,
    notebook::Preferences,
    reading::{
        grammar::{Form, Slot, Words},
        words_of,
    },
    record::operation::Operation,
    series::reminder::Brief,
};

const USUAL_BRIEF: Brief = Brief::At(NaiveTime::from_hms_opt(8, 0, 0).expect("a time of day"));

pub fn read(message: &Message) -> Option<Intent> {
    let Message { whole, words, .. } = message;
    if words.is(Form::Help) || whole.is(Form::Help) {
        Some(Intent::sure(Operation::Help))
    } else if whole.is(Form::Greeting) || whole.trimmed().keys().is_empty() {
        Some(Intent::sure(Operation::SmallTalk))
    } else if message.is_marked_question {
        None
    } else if let Some(found) = words.read_as(Form::Undo) {
        Some(Intent::sure_if(found.is_sure, Operation::Undo(None)))
    } else {
        let brief =
            brief(words).map(|it| Preferences { brief: Some(it), ..Preferences::default() });
        brief.map(Operation::Prefer).map(Intent::sure).or_else(|| setting(words))
    }
}

/// "Set my currency to EUR", 「請說英文」, "I'm in London".
fn setting(words: &Words) -> Option<Intent> {
    let found = words.read_as(Form::Setting)?;
    let preferences = Preferences {
        zone: found.get(Slot::Zone).and_then(|name| name.as_zone()),
        language: found.get(Slot::Language).and_then(|name| name.as_language()),
        currency: found.get(Slot::Currency).and_then(|name| name.as_currency()),
        brief: None,
    };
    Some(Intent::sure_if(found.is_sure, Operation::Prefer(preferences)))
}

fn brief(words: &Words) -> Option<Brief> {
    let found = words.read_as(Form::Brief)?;
    let time = found.get(Slot::Clock).and_then(|clock| clock.as_clock());
    Some(if found.value == "off" { Brief::Off } else { time.map_or(USUAL_BRIEF, Brief::At) })
}

/// A model's `on`, `off` or time of day.
pub fn read_brief(value: &str, calendar: Calendar) -> Option<Brief> {
    match words_of(value, calendar).key().as_str() {
        "true" => Some(USUAL_BRIEF),
        "false" => Some(Brief::Off),
        key => (key.parse().ok())
            .or_else(|| brief(&words_of(&format!("morning brief {value}"), calendar))),
    }
}
