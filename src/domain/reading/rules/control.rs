//! Undo, help, preferences and small talk.

use super::{
    Operation, Parsed,
    message::{Message, guess, sure, sure_if, trim_end, trim_start},
    vocabulary::{controls::*, manner::VENTING},
    words::Words,
};
use crate::domain::{
    ledger::money::Currency, notebook::Preferences, text::language::Language, time::zones,
};

pub fn parse(whole: &Words, message: &Message) -> Option<Parsed> {
    let words = &message.words;
    if words.is(&UNDO) {
        Some(sure(Operation::Undo(None)))
    } else if words.is(&HELP) || whole.is(&HELP) {
        Some(sure(Operation::Help))
    } else if whole.has(&GREETING) && whole.without(&[&GREETING, &GREETING_TAIL]).is_blank() {
        Some(sure(Operation::SmallTalk))
    } else if message.is_marked_question {
        None
    } else {
        setting(words).or_else(|| whereabouts(words))
    }
}

/// For a message that no other rule has taken.
pub fn chat(whole: &Words) -> Option<Parsed> {
    let is_chat = whole.starts(&GREETING) || whole.trimmed().is(&ASSENT) || whole.has(&VENTING);
    is_chat.then(|| guess(Operation::SmallTalk))
}

/// "Set my currency to EUR", 「請說英文」, 「タイムゾーン 東京」.
fn setting(words: &Words) -> Option<Parsed> {
    let value_of = |name| {
        let (left, right) = words.around(name)?;
        let bare = |side| trim_end(&trim_start(side, &[&SETTING_TIE]), &[&SETTING_TIE]);
        Some(bare(&left).join(&bare(&right)))
    };
    let languages = [
        (&CHINESE, Language::Chinese),
        (&JAPANESE, Language::Japanese),
        (&ENGLISH, Language::English),
    ];
    let preferences = Preferences {
        zone: value_of(&ZONE).and_then(|name| zones::find(name.typed())),
        language: value_of(&LANGUAGE).and_then(|name| {
            languages.iter().find(|(names, _)| name.is(names)).map(|(_, language)| *language)
        }),
        currency: value_of(&CURRENCY).and_then(|name| Currency::parse(name.typed()).ok()),
        brief: None,
    };
    (preferences != Preferences::default()).then(|| sure(Operation::Prefer(preferences)))
}

/// "I'm in London", with nothing but the place.
fn whereabouts(words: &Words) -> Option<Parsed> {
    let is_present = words.starts(&I_AM_IN) || words.ends(&AM_HERE);
    let place = (words.after(&I_AM_IN).or_else(|| words.after(&ARRIVED_IN)))
        .or_else(|| words.before(&AM_HERE).or_else(|| words.before(&ARRIVED_HERE)))?;
    let place = trim_end(&trim_start(&place, &[&NOW]), &[&NOW]);
    let zone = Some(zones::find(place.typed())?);
    Some(sure_if(is_present, Operation::Prefer(Preferences { zone, ..Preferences::default() })))
}
