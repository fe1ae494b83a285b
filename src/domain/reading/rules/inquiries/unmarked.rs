//! Questions that do not look like one, and would otherwise be filed.

use chrono::TimeDelta;

use super::{MAX_FACT_WEIGHT, MAX_TERSE_WEIGHT, inquiry, operation, take_apart, wanted_fact};
use crate::domain::{
    reading::{
        grammar::{Class, Entry, Form, Words},
        rules::{FirstTry, Intent, message::Message, requests},
    },
    record::operation::{Draft, Operation, Query},
    text::{language::Language, links},
    time::{Period, phrase::Leaning},
};

/// The cues of a question that only records can answer.
const MEASURING: [&str; 9] =
    ["when", "ago", "until", "count", "average", "largest", "compare", "free", "tell"];

/// "Next yoga class" asks, if there is such a thing. So may any words of asking that would
/// otherwise only be kept as a note.
pub fn first_try(message: &Message, otherwise: Option<&Intent>) -> Option<FirstTry> {
    let words = &message.words;
    let opening = words.starting(Class::Ask, 0).or(words.starting(Class::AskLikeTime, 0));
    let is_terse = match opening.map(Entry::value) {
        Some("last") => true,
        Some("next") => !words.has(Class::Errand),
        _ => false,
    };
    let is_terse = is_terse && words.weight() <= MAX_TERSE_WEIGHT;
    let is_note = otherwise.is_some_and(Intent::only_keeps_words)
        && !words.has_digits()
        && words.weight() <= MAX_FACT_WEIGHT
        && words.entries(Class::Ask).any(|it| MEASURING.contains(&it.value()));
    let is_open =
        otherwise.is_none_or(|it| !it.is_sure() && !matches!(it.operation, Operation::Query(_)));
    if !is_open || !(is_terse || is_note) {
        return None;
    }
    let asked = take_apart(message).filter(|it| it.periods.is_empty() || it.has("compare"))?;
    let inquiry = inquiry(message, &asked, true)
        .filter(|it| asked.has_subject() || it.measure.is_of_money())?;
    Some(FirstTry { operation: operation(inquiry), is_command: false })
}

/// Words that would be filed as a guess, read once more as the terse question that they may be:
/// "net cash flow june", 「8月にガソリンで使った金額」. Nobody plans a month that has begun.
pub fn instead_of_filing(message: &Message, intent: &Intent) -> Option<Intent> {
    let drafts = intent.drafts();
    let has_amount = drafts.iter().any(|it| it.money.is_some());
    if intent.is_sure() || drafts.is_empty() || has_amount || message.words.is(Form::Intention) {
        return None;
    }
    if intent.only_keeps_words() && lacks_its_value(&message.words) {
        let asked = take_apart(message)?;
        return Some(Intent::guess(Operation::Query(Query::Question(wanted_fact(&asked)?))));
    }
    let asked = take_apart(message).filter(|it| !it.rest.has_digits())?;
    let is_long = |it: &Period| it.until_day - it.first_day >= TimeDelta::weeks(1);
    let has_begun = asked.periods.iter().any(|it| it.from <= message.calendar.now && is_long(it));
    let is_measured = asked.rest.has(Class::Sum)
        || asked.has_any(&[
            "count", "average", "net", "price", "heading", "largest", "smallest", "compare",
        ]);
    let inquiry = inquiry(message, &asked, true).filter(|_| has_begun && is_measured)?;
    Some(Intent::guess(operation(inquiry)))
}

/// "Code for the gate" and 「大門最新的密碼」 name a fact and do not give it.
fn lacks_its_value(words: &Words) -> bool {
    let ends_in_it =
        words.ending(Class::Attribute, words.len()).is_some_and(|it| it.value() != "phone");
    let tells = [Form::Errand, Form::Past, Form::Command].into_iter().any(|form| words.is(form));
    !words.has_digits()
        && !tells
        && (words.is(Form::WantedFact) || ends_in_it && words.weight() <= MAX_FACT_WEIGHT)
}

/// Whether a question about past records stands somewhere in a message that would be filed as a
/// guess: "the plumber asked, when did I last have the boiler done? can't remember".
pub fn is_buried_in(message: &Message, intent: &Intent) -> bool {
    let (whole, drafts) = (&message.whole, intent.drafts());
    if intent.is_sure() || drafts.is_empty() || message.only_seems_to_ask() {
        return false;
    }
    let has_clock = |draft: &Draft| draft.timing().is_some_and(|it| it.has_clock());
    if requests::asks_for_reminder(whole, message.calendar) {
        return whole.is(Form::Wondering) && !drafts.iter().any(has_clock);
    }
    // A note is only what is left when nothing else fits, so less is needed to doubt one.
    if intent.only_keeps_words() && wants_something_shown(message) {
        return true;
    }
    let is_anchored = drafts.iter().any(|it| has_clock(it) || it.money.is_some());
    let looks_back = whole.is(Form::Wondering) || whole.has(Class::HowMuch);
    let is_marked = whole.keys().contains(&'?') && links::runs(&whole.typed()).next().is_none();
    let asks = |sentence: &Words| {
        let mut cues = sentence.entries(Class::Ask).chain(sentence.entries(Class::AskLikeTime));
        let measures =
            sentence.has(Class::HowMuch) || cues.any(|it| MEASURING.contains(&it.value()));
        let part = message.part(sentence);
        let is_question = part.asks() && !part.words.is(Form::Intention);
        (is_question && (measures || is_marked))
            || (measures && is_marked)
            || sentence.is(Form::Wondering)
    };
    (looks_back || !is_anchored) && whole.sentences().iter().any(asks)
}

fn wants_something_shown(message: &Message) -> bool {
    let whole = &message.whole;
    let is_averaged = whole.entries(Class::Ask).any(|it| it.value() == "average");
    let wants_figure = (whole.has(Class::Sum) || is_averaged)
        && (whole.has(Class::Spend) || whole.has(Class::Category))
        && !message.timed(Leaning::Past).rest.has_digits();
    // In English "show" and "list" are nouns too, and a clause may well open with "is".
    let ends_in_question = || whole.sentences().last().is_some_and(|it| message.part(it).asks());
    wants_figure
        || (whole.language() != Language::English && (whole.has(Class::Show) || ends_in_question()))
}
