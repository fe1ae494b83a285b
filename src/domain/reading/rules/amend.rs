//! Changes to a record's time or amount.

use super::{
    Action, Certainty, Meaning, Operation, Parsed, Target, amount,
    close::{is_self_contained, target},
    message::{Message, is_question, sure_if, trim_end, trim_start},
    timed::context,
    vocabulary::{changing::*, manner::TIE_LAST},
    words::Words,
};
use crate::domain::time::{
    Moment,
    phrase::{self, Leaning, Unread},
};

/// A message that is a time and nothing else.
pub fn follow_up(message: &Message) -> Option<Parsed> {
    let words = &message.words;
    let is_number = words.key().chars().all(|c| c.is_ascii_digit());
    if is_number || message.is_marked_question || words.has(&SHIFT) {
        return None;
    }
    phrase::read(words.typed(), context(message.calendar, Leaning::Future)).ok()?;
    Some(Parsed {
        meaning: Meaning::BareTime(words.typed().to_owned()),
        certainty: Certainty::Sure,
    })
}

pub fn parse(message: &Message) -> Option<Parsed> {
    if message.is_marked_question || is_question(&message.words) {
        return None;
    }
    let words = trim_end(&trim_start(&message.words, &[&SECOND_THOUGHT]), &[&SAME_TIME]);
    let now = Moment::Instant(message.calendar.now);
    let mut partly_read = None;
    for (name, value) in readings(&words) {
        let target = target(&name);
        let is_sure = match target {
            Target::Named(_) => message.is_plain() && is_self_contained(&name),
            _ => true,
        };
        if let Some(amount) = amount::whole(&value) {
            // "Make it 4" may be an hour, and "move it to 4" is one.
            let may_be_hour = !amount.is_marked && amount.major.parse().is_ok_and(|n: u8| n <= 24);
            let action = if may_be_hour && words.starts(&MOVE) {
                Action::Move(format!("at {}", amount.major))
            } else {
                Action::SetAmount(amount.major, amount.currency)
            };
            let is_sure = is_sure && !may_be_hour && !matches!(target, Target::Named(_));
            return Some(sure_if(is_sure, Operation::Change(target, action)));
        }
        let action = Operation::Change(target, Action::Move(value.typed().to_owned()));
        match phrase::amend(value.typed(), now, context(message.calendar, Leaning::Future)) {
            Ok(_) => return Some(sure_if(is_sure, action)),
            Err(Unread::Nothing) => {}
            Err(_) => partly_read = partly_read.or(Some(action)),
        }
    }
    let is_explicit = words.has(&CHANGE_TO) || words.ends(&CHANGED_LAST) || words.starts(&MOVE);
    partly_read.filter(|_| is_explicit && message.is_plain()).map(|action| sure_if(false, action))
}

/// The ways in which the words might divide into a record's name and its new value.
fn readings(words: &Words) -> Vec<(Words, Words)> {
    let mut readings = Vec::new();
    readings.extend(words.around(&CHANGE_TO));
    readings.extend(words.after(&MAKE_IT).map(|value| (Words::default(), value)));
    if let Some(rest) = words.before(&CHANGED_LAST) {
        readings.extend(rest.around(&OBJECT_MARK));
        readings.push((Words::default(), rest));
    }
    if let Some(rest) = words.after(&MOVE).or_else(|| words.after(&CHANGE)) {
        let splits = TO.matches(rest.key()).take(3);
        readings.extend(splits.map(|to| (rest.head(to.start), rest.tail(to.end))));
        let is_earlier = words.has(&EARLIER);
        if let Some((name, length)) = rest.around(&SHIFT_BY).or_else(|| after_pronoun(&rest)) {
            let length = trim_end(&trim_start(&length, &[&SHIFT_BY]), &[&SHIFT]);
            let direction = Words::new(if is_earlier { "earlier" } else { "later" });
            readings.push((name, length.join(&direction)));
        }
    }
    if let Some(shift) = words.find(&SHIFT) {
        let words = trim_end(words, &[&VERB_ENDING, &TIE_LAST]);
        readings.push((Words::default(), words.clone()));
        readings.extend(words.around(&OBJECT_MARK));
        readings.push((words.head(shift.start), words.tail(shift.start)));
    }
    readings
}

fn after_pronoun(words: &Words) -> Option<(Words, Words)> {
    words.after(&THAT).map(|rest| (Words::default(), rest))
}
