//! Questions that code answers: when, how often, how much, which was largest, what was done.

mod again;
mod asked;
mod doings;
mod spending;
mod unmarked;

use chrono::{Datelike, Days, Months, Weekday};

use self::asked::Asked;
pub use self::{
    again::asking_again,
    unmarked::{first_try, instead_of_filing, is_buried_in},
};
use super::{Intent, labels, message::Message, questions::joined, requests, timed::Timed};
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Form, Slot, Words},
    record::{
        RecordKind,
        inquiry::{Grouping, Inquiry, Measure, Stretch},
        operation::{Operation, Query},
        query::{Date, Order, RecordQuery},
    },
    time::{Period, phrase::Leaning},
};

/// With no word of asking, more than this is a sentence about something.
const MAX_TERSE_WEIGHT: usize = 12;
/// Likewise where it ends in what is wanted, as 「宅配ボックスの今の暗証番号」 does.
const MAX_FACT_WEIGHT: usize = 18;

pub fn read(message: &Message) -> Option<Intent> {
    if let Some(inquiry) = notes_about(message) {
        return Some(Intent::guess(operation(inquiry)));
    }
    let asked = take_apart(message)?;
    if let Some(question) = fact(message, &asked) {
        return Some(Intent::guess(Operation::Query(Query::Question(question))));
    }
    let inquiry =
        inquiry(message, &asked, message.asks() || asked.has_any(&["ago", "until", "tell"]))?;
    // Words such as "drinks" may stand for records that do not hold them, which a model would know.
    let is_sure = inquiry.query.text.is_none()
        && inquiry.query.excluding.is_empty()
        && match inquiry.measure {
            Measure::Busy | Measure::FreeFor(_) | Measure::Review => {
                asked.is_only_about(&[Class::Agenda])
            }
            Measure::Sum | Measure::Net => true,
            Measure::Against(_) => !asked.has("net"),
            _ => false,
        };
    Some(Intent::sure_if(is_sure, operation(inquiry)))
}

/// "My notes on Lisbon". With a time in it, the question is what was noted then.
fn notes_about(message: &Message) -> Option<Inquiry> {
    let subject = message.words.read_as(Form::NotesAbout)?.words(Slot::Text);
    let asked = Asked::read(&subject, Leaning::Past, message.calendar)
        .filter(|it| it.periods.is_empty() && !it.rest.has(Class::UsualList))?;
    let text = Some(joined(&asked.rest.apart_from(&[Class::Asking]))?);
    let kinds = vec![RecordKind::Note, RecordKind::Idea];
    let notes =
        RecordQuery { text, kinds, date: Date::Written, order: Order::Latest, ..asked.query };
    Some(Inquiry::new(Measure::Rows, RecordQuery { category: None, ..notes }))
}

/// `None` for a message that tells or requests something, whatever words it has.
fn take_apart(message: &Message) -> Option<Asked> {
    let Message { words, calendar, .. } = message;
    let is_averaged = words.entries(Class::Ask).any(|it| it.value() == "average");
    let is_request = (words.has(Class::Reminding) && !words.has(Class::Show) && !message.asks())
        || requests::reminder(message).is_some_and(|it| !it.drafts().is_empty())
        || (!message.asks() && !is_averaged && message.timed(Leaning::Future).repeats())
        || words.is(Form::Drafting)
        || (message.only_seems_to_ask() && !words.is(Form::Threshold))
        || words.read_as(Form::Search).is_some_and(|it| it.is_sure)
        || (labels::long_note(message).is_some_and(|it| it.is_sure()) && !message.asks());
    let untimed = Timed::in_question(words, *calendar, Leaning::Past).rest;
    let is_of_accounts =
        words.has(Class::Budget) || words.is(Form::Accounts) || untimed.is(Form::Accounts);
    if is_request || is_of_accounts {
        return None;
    }
    let behind = Asked::read(words, Leaning::Past, *calendar)?;
    let looks_ahead = behind.has_any(&["next", "free"])
        || (behind.has("when") && !is_past(words, &behind))
        || behind.hours.is_some() && !is_past(words, &behind);
    let asked = if looks_ahead { Asked::read(words, Leaning::Future, *calendar)? } else { behind };
    let has_number = asked.rest.amounts().iter().any(|it| it.is_marked() || !message.asks());
    (!has_number).then_some(asked)
}

fn is_past(words: &Words, asked: &Asked) -> bool {
    asked.has_any(&["last", "ago", "first", "past", "bought", "finished", "noted", "did"])
        || words.is(Form::Paid)
}

/// "The office's wifi password" wants one, with or without a question mark.
fn fact(message: &Message, asked: &Asked) -> Option<String> {
    let words = &message.words;
    let ending = words.ending(Class::Attribute, words.len());
    let is_terse = ending.is_some_and(|it| it.value() != "phone" || it.range.len() > 2)
        && words.weight() <= MAX_FACT_WEIGHT
        && !words.has(Class::Replacing)
        && words.starting(Class::Label, 0).is_none()
        && ![Form::Errand, Form::Intention, Form::Past, Form::Command]
            .into_iter()
            .any(|form| words.is(form));
    let is_measured = asked.has_any(&["count", "average", "compare", "when", "ago", "largest"])
        || words.has(Class::Spend)
        || !asked.periods.is_empty();
    let is_wanted = words.entries(Class::Attribute).any(|it| !words.is_inside_name(it.range.end))
        && (message.asks() || is_terse);
    wanted_fact(asked).filter(|_| is_wanted && !is_measured)
}

fn wanted_fact(asked: &Asked) -> Option<String> {
    let asking = [Class::QuestionWord, Class::Asking, Class::Show, Class::AskTie];
    joined(&asked::apart_from(&asked.rest, &asking))
}

fn inquiry(message: &Message, asked: &Asked, is_asked: bool) -> Option<Inquiry> {
    let (words, calendar) = (&message.words, message.calendar);
    let tells = !is_asked
        && (asked.hours.is_some() && !asked.rest.has(Class::Agenda)
            || words.is(Form::Chat)
            || words.is(Form::Intention)
            || words.weight() > 2 * MAX_TERSE_WEIGHT);
    let mut query = RecordQuery { period: asked.periods.first().copied(), ..asked.query.clone() };
    let measure = (doings::plans(asked, is_asked, &mut query, calendar)
        .or_else(|| doings::rows(asked, is_asked, &mut query)))
    .or_else(|| spending::measure(message, asked, is_asked, &mut query))
    .or_else(|| doings::occasions(words, asked, is_asked))
    .filter(|measure| {
        !tells && (asked.periods.len() < 2 || matches!(measure, Measure::Against(_)))
    })?;
    if asked.has("income") && measure.is_of_money() {
        query.kinds = vec![RecordKind::Income];
    }
    let usual = usual_period(measure, asked, calendar)
        .filter(|_| query.period.is_none() && !asked.rest.has(Class::AllTime));
    query.period = query.period.or(usual);
    let looser = asked.looser.clone().filter(|_| query.text.is_some() && query.also.is_empty());
    Some(Inquiry { looser, is_period_assumed: usual.is_some(), ..Inquiry::new(measure, query) })
}

/// For a question that names none.
fn usual_period(measure: Measure, asked: &Asked, calendar: Calendar) -> Option<Period> {
    let (zone, today) = (calendar.locale.zone, calendar.today());
    let (monday, new_year) = (today.week(Weekday::Mon).first_day(), today.with_ordinal(1)?);
    match measure {
        Measure::Review if asked.has("week_review") => {
            Some(Period::days(monday, monday + Days::new(7), zone))
        }
        Measure::By(Grouping::Month) | Measure::AveragePer(Stretch::Month) => {
            Some(Period::days(new_year, new_year + Months::new(12), zone))
        }
        Measure::Largest | Measure::Top(_) | Measure::Smallest | Measure::Average
            if asked.has_subject() =>
        {
            None
        }
        Measure::AgainstPrevious => None,
        _ => (measure.is_of_money() || matches!(measure, Measure::Net | Measure::Review))
            .then(|| Period::month_of(today, zone)),
    }
}

fn operation(inquiry: Inquiry) -> Operation {
    Operation::Query(Query::Inquire(Box::new(inquiry)))
}
