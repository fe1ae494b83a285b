//! Questions that code answers: when, how often, how much, which was largest, what was done.

mod asked;

use chrono::{Datelike, Days, Months, Weekday};

use self::asked::Asked;
use super::{
    FirstTry, Intent, labels, message::Message, questions::joined, requests, timed::Timed,
};
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Form, Words},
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
const USUAL_GAP_MINUTES: u32 = 60;

pub fn read(message: &Message) -> Option<Intent> {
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
            Measure::Sum | Measure::Net | Measure::Against(_) => true,
            _ => false,
        };
    Some(Intent::sure_if(is_sure, operation(inquiry)))
}

/// "Next yoga class" asks, if there is such a thing.
pub fn first_try(message: &Message, otherwise: Option<&Intent>) -> Option<FirstTry> {
    let words = &message.words;
    let cue = words.starting(Class::Ask, 0).or(words.starting(Class::AskLikeTime, 0))?.value();
    let is_errand = cue == "next" && words.has(Class::Errand);
    let is_open =
        otherwise.is_none_or(|it| !it.is_sure() && !matches!(it.operation, Operation::Query(_)));
    if !matches!(cue, "last" | "next") || words.weight() > MAX_TERSE_WEIGHT || is_errand || !is_open
    {
        return None;
    }
    let asked = take_apart(message).filter(|it| it.periods.is_empty())?;
    Some(FirstTry { operation: operation(inquiry(message, &asked, true)?), is_command: false })
}

/// The last question again, for the period or the thing that the words name and nothing else.
pub fn asking_again(words: &Words, last: &Inquiry, calendar: Calendar) -> Option<Intent> {
    let bare = words.trim_end(&[Class::QuestionMark, Class::Softener]).trim(&[Class::AndFor]);
    let is_marked = bare.len() < words.trimmed().len() || words.keys().contains(&'?');
    let leaning = if last.measure.looks_ahead() { Leaning::Future } else { Leaning::Past };
    let asked = Asked::read(&bare, leaning, calendar)
        .filter(|it| it.periods.len() < 2 && it.rest.amounts().is_empty())?;
    let earlier = last
        .query
        .period
        .filter(|_| asked.has("previous"))
        .and_then(|it| it.before(calendar.locale.zone));
    let period = asked.hours.or(asked.periods.first().copied()).or(earlier);
    let is_new_question = asked.rest.has(Class::Ask) && earlier.is_none()
        || [Class::HowMuch, Class::Spend, Class::Agenda, Class::Tasks, Class::Attribute]
            .into_iter()
            .any(|it| asked.rest.has(it));
    let is_thing = asked.has_subject()
        && is_marked
        && asked.rest.weight() <= MAX_TERSE_WEIGHT / 2
        && !bare.is(Form::Question);
    if is_new_question || (asked.has_subject() && !is_thing) || (period.is_none() && !is_thing) {
        return None;
    }
    let mut again = Inquiry { is_period_assumed: false, ..last.clone() };
    again.query.period = period.or(again.query.period);
    if is_thing {
        (again.query.text, again.query.category, again.looser) =
            (asked.query.text, asked.query.category, asked.looser);
        again.query.also.clear();
    }
    if let (Measure::Against(_), Some(period)) = (again.measure, period) {
        again.measure = Measure::Against(period.before(calendar.locale.zone)?);
    }
    Some(Intent::sure_if(!is_thing, operation(again)))
}

/// `None` for a message that tells or requests something, whatever words it has.
fn take_apart(message: &Message) -> Option<Asked> {
    let Message { words, calendar, .. } = message;
    let is_request = (words.has(Class::Reminding) && !words.has(Class::Show) && !message.asks())
        || requests::reminder(message).is_some_and(|it| !it.drafts().is_empty())
        || (!message.asks()
            && message.timed(Leaning::Future).repeats()
            && !words.entries(Class::Ask).any(|it| it.value() == "average"))
        || words.is(Form::Drafting)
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
        && words.weight() <= MAX_TERSE_WEIGHT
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
    let pieces =
        asked.rest.apart_from(&[Class::QuestionWord, Class::Asking, Class::Show, Class::AskTie]);
    joined(&pieces).filter(|_| is_wanted && !is_measured)
}

fn inquiry(message: &Message, asked: &Asked, is_asked: bool) -> Option<Inquiry> {
    let (words, calendar) = (&message.words, message.calendar);
    let tells = !is_asked
        && (asked.hours.is_some() && !asked.rest.has(Class::Agenda)
            || words.is(Form::Chat)
            || words.is(Form::Intention)
            || words.weight() > 2 * MAX_TERSE_WEIGHT);
    let mut query = RecordQuery { period: asked.periods.first().copied(), ..asked.query.clone() };
    let measure = (plans(asked, is_asked, &mut query, calendar)
        .or_else(|| rows(asked, is_asked, &mut query)))
    .or_else(|| money(message, asked, is_asked, &mut query))
    .or_else(|| occasions(words, asked, is_asked))
    .filter(|measure| {
        !tells && (asked.periods.len() < 2 || matches!(measure, Measure::Against(_)))
    })?;
    if asked.has("income") && measure.is_of_money() {
        query.kinds = vec![RecordKind::Income];
    }
    let usual = usual_period(measure, asked, calendar)
        .filter(|_| query.period.is_none() && !asked.rest.has(Class::AllTime));
    query.period = query.period.or(usual);
    let looser = asked.looser.clone().filter(|_| query.text.is_some());
    Some(Inquiry { looser, is_period_assumed: usual.is_some(), ..Inquiry::new(measure, query) })
}

/// Whether the user is free, and reviews.
fn plans(
    asked: &Asked,
    is_asked: bool,
    query: &mut RecordQuery,
    calendar: Calendar,
) -> Option<Measure> {
    let is_bare = asked.is_only_about(&[Class::Agenda]);
    let is_free = asked.has("free") && is_asked && (is_bare || !asked.periods.is_empty());
    let is_part_of_day = asked.hours.is_some_and(|it| it.until > calendar.now)
        && is_bare
        && (is_asked || asked.rest.has(Class::Agenda) && !asked.has("free"));
    let measure = match () {
        () if asked.has_any(&["review", "week_review"]) && is_bare => Measure::Review,
        () if is_free && (asked.has("when") || asked.minutes.is_some()) => {
            Measure::FreeFor(asked.minutes.unwrap_or(USUAL_GAP_MINUTES))
        }
        () if is_free
            || (is_part_of_day
                && !asked.has_any(&["finished", "noted", "bought", "did"])
                && !asked.rest.has(Class::Spend)) =>
        {
            Measure::Busy
        }
        () => return None,
    };
    *query = RecordQuery { period: asked.hours.or(query.period), ..RecordQuery::default() };
    Some(measure)
}

/// What was finished, noted, bought or done.
fn rows(asked: &Asked, is_asked: bool, query: &mut RecordQuery) -> Option<Measure> {
    let rest = &asked.rest;
    let is_noun = (rest.has(Class::Tasks) || rest.has(Class::Kind) || asked.has("things"))
        && query.period.is_some();
    let is_bare = asked.is_only_about(&[Class::Tasks, Class::Kind, Class::Itemised]);
    let is_measured = asked.has_any(&[
        "when", "ago", "largest", "smallest", "most", "average", "compare", "last", "open",
    ]) || rest.has(Class::Sum)
        || asked.has("price");
    let is_listed =
        (is_asked || (is_noun && is_bare)) && !is_measured && (is_bare || asked.has("what"));
    let (kinds, date, measure): (&[RecordKind], _, _) = match () {
        () if !is_listed => return None,
        () if asked.has("finished") && is_bare => {
            (&[RecordKind::Task], Date::Finished, Measure::Rows)
        }
        () if asked.has("count") => return None,
        () if asked.has("jotted") && query.period.is_some() => {
            (&[RecordKind::Note, RecordKind::Idea], Date::Written, Measure::Rows)
        }
        () if asked.has("noted") && query.period.is_some() => (&[], Date::Written, Measure::Rows),
        () if (asked.has("bought") && query.period.is_some() || query.amounts.is_some())
            && !rest.has(Class::HowMuch) | asked.has("bought") =>
        {
            (&[RecordKind::Expense], Date::Due, Measure::Rows)
        }
        () if asked.has("did") && is_bare && query.period.is_some() && !rest.has(Class::Spend) => {
            (&[], Date::Due, Measure::Doings)
        }
        () => return None,
    };
    if is_bare {
        (query.text, query.category) = (None, None);
    }
    let order = if query.period.is_some() { Order::Earliest } else { Order::Latest };
    (query.kinds, query.date, query.order) = (kinds.to_vec(), date, order);
    Some(measure)
}

fn money(
    message: &Message,
    asked: &Asked,
    is_asked: bool,
    query: &mut RecordQuery,
) -> Option<Measure> {
    let (rest, has_period) = (&asked.rest, query.period.is_some());
    let is_spending =
        rest.has(Class::Spend) || rest.has(Class::Sum) || asked.has_any(&["price", "income"]);
    let is_goods = query.category.is_some() || rest.has(Class::Category);
    let is_cost = query.category.is_some()
        || rest
            .ending(
                Class::Generic,
                rest.trim_end(&[Class::Asking, Class::Show, Class::AskTie]).len(),
            )
            .is_some()
            && is_goods;
    let is_cost_noun = query.category.is_some()
        && rest.ending(Class::Generic, rest.len()).is_some()
        && query.period.is_some_and(|it| it.first_day <= message.calendar.today());
    // 「這個月花太多了」 tells, and 「本月支出」 asks.
    let is_heading =
        rest.ending(Class::Kind, rest.len()).or(rest.ending(Class::Sum, rest.len())).is_some()
            || asked.has("heading")
            || (has_period && rest.has(Class::Sum));
    let is_bare = !asked.has_subject() && (has_period || !rest.is(Form::Paid))
        || query.category.is_some() && (is_spending || is_cost_noun);
    let is_asked =
        is_asked || rest.has(Class::HowMuch) || ((is_heading || is_bare) && !rest.is(Form::Errand));
    let grouping = [
        ("day", Grouping::Day),
        ("weekday", Grouping::Weekday),
        ("month", Grouping::Month),
        ("category", Grouping::Category),
        ("place", Grouping::Content),
    ];
    let grouping = grouping.into_iter().find(|(cue, _)| asked.has(cue)).map(|(_, it)| it);
    let stretch =
        [("per_day", Stretch::Day), ("per_week", Stretch::Week), ("per_month", Stretch::Month)];
    let stretch = stretch.into_iter().find(|(cue, _)| asked.has(cue)).map(|(_, it)| it);
    let is_evident = is_spending || is_goods || has_period;
    Some(match () {
        () if asked.has("compare")
            && (is_asked || !rest.is(Form::Past))
            && (has_period || asked.has_any(&["previous", "last"]))
            && (is_asked || is_spending || is_goods) =>
        {
            comparison(asked, query, message.calendar)?
        }
        () if asked.has("net")
            && !asked.has_subject()
            && (is_asked || has_period)
            && (is_evident || asked.has("heading")) =>
        {
            Measure::Net
        }
        () if asked.has("count") && !is_spending => return None,
        () if let Some(stretch) = stretch
            .filter(|_| is_evident && !asked.has("most") && (is_asked || asked.has("average"))) =>
        {
            Measure::AveragePer(stretch)
        }
        () if asked.has("average") && is_evident && !rest.is(Form::Fact) | is_asked => {
            Measure::Average
        }
        () if asked.has_any(&["most", "largest", "by"])
            && is_evident
            && let Some(grouping) = grouping.filter(|_| is_asked || has_period) =>
        {
            Measure::By(grouping)
        }
        () if asked.has("largest") && (is_asked || has_period) => Measure::Largest,
        () if asked.has("smallest") && is_asked && grouping.is_none() => Measure::Smallest,
        () if asked.has("most") && is_spending && is_asked => Measure::By(Grouping::Category),
        () if asked.has_any(&["when", "ago", "last", "next", "count", "compare", "smallest"])
            || rest.has(Class::Itemised) =>
        {
            return None;
        }
        () if is_asked
            && (is_spending
                || (rest.has(Class::HowMuch) && is_evident)
                || (is_cost && (message.asks() || is_cost_noun))) =>
        {
            query.by_tag = rest.has(Class::ByTag);
            Measure::Sum
        }
        () => return None,
    })
}

/// With one period, the other is the present one, or else the one before.
fn comparison(asked: &Asked, query: &mut RecordQuery, calendar: Calendar) -> Option<Measure> {
    let (zone, today) = (calendar.locale.zone, calendar.today());
    let (this, other) = match *asked.periods.as_slice() {
        [] if asked.has_subject() => return Some(Measure::AgainstPrevious),
        [_] if asked.has("last") && asked.has_subject() => return Some(Measure::AgainstPrevious),
        [one] => match one.after(zone).filter(|next| next.holds(today) && !asked.has("previous")) {
            Some(present) => (present, one),
            None => (one, one.before(zone)?),
        },
        [one, other] if one.from < other.from => (other, one),
        [one, other] => (one, other),
        _ => return None,
    };
    query.period = Some(this);
    Some(Measure::Against(other))
}

fn occasions(words: &Words, asked: &Asked, is_asked: bool) -> Option<Measure> {
    let is_counted = asked.has("count")
        && (is_asked || asked.has("heading") || words.starting(Class::Ask, 0).is_some());
    Some(match () {
        () if !asked.has_subject() || !(is_asked || is_counted) => return None,
        () if asked.has("next") => Measure::Next,
        () if asked.has("first") && asked.has("when") => Measure::First,
        () if asked.has("ago") => Measure::Last,
        () if is_counted => Measure::Count,
        () if asked.has("last")
            && (asked.has_any(&["when", "price"])
                || words.has(Class::HowMuch)
                || !asked.has("what")) =>
        {
            Measure::Last
        }
        () if asked.has("when") && is_past(words, asked) => Measure::Last,
        () if asked.has_any(&["when", "until"]) => Measure::When,
        () => return None,
    })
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
        Measure::Largest | Measure::Smallest | Measure::Average if asked.has_subject() => None,
        Measure::AgainstPrevious => None,
        _ => (measure.is_of_money() || matches!(measure, Measure::Net | Measure::Review))
            .then(|| Period::month_of(today, zone)),
    }
}

fn operation(inquiry: Inquiry) -> Operation {
    Operation::Query(Query::Inquire(Box::new(inquiry)))
}
