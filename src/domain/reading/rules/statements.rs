//! Messages that tell and do not ask: money, chatter, what is done or still to do, and facts.

use super::{Intent, message::Message, money, plans, targets, timed::Timed};
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Form, Slot},
    record::{
        RecordKind,
        operation::{Action, Doubt, Draft, Operation},
    },
    time::{
        Moment,
        phrase::{Leaning, Timing},
    },
};

/// A date that passed so lately is not next year's.
const LATELY_DAYS: i64 = 14;

/// `None` for a question or a command, which is never filed.
pub fn read(message: &Message) -> Option<Intent> {
    let words = &message.words;
    let is_number = words.as_amount().is_some();
    if message.asks()
        || message.is_polite_request && !words.is(Form::Errand)
        || words.is(Form::Command)
        || is_number
    {
        return None;
    }
    let intent = (money::read(message).or_else(|| chatter(message)))
        .or_else(|| not_yet(message))
        .or_else(|| deed(message))
        .or_else(|| plans::read(message));
    Some(intent.unwrap_or_else(|| note(message)))
}

/// Kept whole, and on its day if it tells of one that has come.
pub fn note(message: &Message) -> Intent {
    let timed = (message.words.len() <= super::MAX_LETTERS).then(|| message.timed(Leaning::Past));
    let is_dated = |timed: &Timed| {
        let is_one_day = timed.timing().is_some_and(|it| {
            let is_today =
                timed.days_ahead() == Some(0) && it.has_clock() && message.words.is(Form::Past);
            (it.names_day || is_today)
                && it.repeat.is_none()
                && (it.end.is_none() || it.has_clock())
        });
        let is_told =
            message.words.is(Form::Past) || timed.days_ahead().is_some_and(|days| days >= -2);
        let Calendar { locale, now } = message.calendar;
        is_one_day && is_told && timed.timing().is_some_and(|it| it.start.start(locale.zone) <= now)
    };
    // 「早上」 does not say that it was nine o'clock.
    let on_day = |timed: Timed| match timed.said.has_digits() || timed.said.has(Class::DateMark) {
        true => timed.when,
        false => Some(Ok(Timing::new(Moment::Day(timed.day()?), None))),
    };
    let when = timed.filter(is_dated).and_then(on_day);
    Intent::add(false, Draft { when, ..Draft::new(RecordKind::Note, message.whole.typed()) })
}

/// A sigh beside something to do or to know does not make it chatter.
fn chatter(message: &Message) -> Option<Intent> {
    let found = message.whole.read_as(Form::Chat);
    let is_slight = (message.words.weight() <= 1 && !message.words.has_digits())
        || message.words.is(Form::Yes)
        || message.words.read_as(Form::ReminderAnswer).is_some_and(|answer| answer.is_sure);
    let has_business = || {
        let timed = message.timed(Leaning::Future);
        let is_appointment = timed.has_clock()
            && (timed.rest.has(Class::Event)
                || (timed.repeats() && !timed.rest.has(Class::Feeling)));
        timed.rest.is(Form::Fact) || timed.rest.is(Form::Intention) || is_appointment
    };
    let is_chat = found.is_some_and(|found| found.is_sure || !has_business());
    let chatter = Intent::guess(Operation::Chatter);
    // "Finally sent the report 😭" also closes a task.
    (is_chat || is_slight).then(|| match is_done(message) {
        true => chatter.after_trying(finishing(message)),
        false => chatter,
    })
}

/// 「報告還沒交」 leaves that task open, or makes one.
fn not_yet(message: &Message) -> Option<Intent> {
    let timed = message.timed(Leaning::Future);
    let found = timed.rest.read_as(Form::NotYet)?;
    let name = found.words(Slot::Before).join(&found.words(Slot::After));
    let otherwise = match timed.rest.has(Class::Verb) {
        true => Intent::add(false, plans::draft(RecordKind::Task, &timed.rest, &timed)),
        false => note(message),
    };
    let leave = Operation::Change(targets::read(&name, message), Action::Leave);
    Some(if timed.when.is_some() { otherwise } else { otherwise.after_trying(leave) })
}

/// What has happened closes the task for it, if there is one, and is otherwise a note.
fn deed(message: &Message) -> Option<Intent> {
    if is_done(message) {
        return Some(note(message).after_trying(finishing(message)));
    }
    let [behind, ahead] = [Leaning::Past, Leaning::Future].map(|it| message.timed(it).days_ahead());
    let has_just_passed =
        behind.is_some_and(|days| (-LATELY_DAYS..0).contains(&days)) && ahead > Some(300);
    // "Vet on March 3 at 4pm", a week later, may be a slip of the date.
    let doubt = message.timed(Leaning::Past).has_clock().then_some(Doubt::Time);
    let is_told = message.words.is(Form::Unfinished);
    (is_told || has_just_passed && !message.words.is(Form::Intention))
        .then(|| note(message).each_draft(|note| note.doubt = doubt.filter(|_| !is_told)))
}

fn is_done(message: &Message) -> bool {
    let (behind, ahead) = (message.timed(Leaning::Past), message.timed(Leaning::Future));
    let is_over = match behind.days_ahead().zip(ahead.days_ahead()) {
        None => true,
        // "Booked the dentist for Friday" is about a day to come.
        Some((_, ahead)) if ahead >= 0 && behind.rest.is(Form::Arranged) => false,
        Some((behind, ahead)) => behind <= 0 && (ahead - behind <= 7 || -behind <= ahead.abs()),
    };
    is_over
        && !behind.repeats()
        && behind.rest.is(Form::Past)
        // 「週四前做完」 only reads as done once its deadline is cut out.
        && (message.words.is(Form::Past) || !behind.is_deadline())
        && !behind.rest.is(Form::Intention)
        && !behind.rest.is(Form::Unfinished)
}

fn finishing(message: &Message) -> Operation {
    let action = money::payment(message).unwrap_or(Action::Finish);
    Operation::Change(targets::of_deed(&message.timed(Leaning::Past).rest), action)
}
