//! Which question about money the words ask.

use super::asked::Asked;
use crate::domain::{
    chat::wording::Calendar,
    reading::{
        grammar::{Class, Form},
        rules::message::Message,
    },
    record::{
        inquiry::{Grouping, Measure, Stretch},
        query::RecordQuery,
    },
};

const GROUPINGS: [(&str, Grouping); 5] = [
    ("day", Grouping::Day),
    ("weekday", Grouping::Weekday),
    ("month", Grouping::Month),
    ("category", Grouping::Category),
    ("place", Grouping::Content),
];
const STRETCHES: [(&str, Stretch); 3] =
    [("per_day", Stretch::Day), ("per_week", Stretch::Week), ("per_month", Stretch::Month)];

/// What shows that words are about money, and that they ask.
struct Signs {
    has_period: bool,
    /// A word such as "spend" or "total".
    is_spending: bool,
    /// It names something that people pay for.
    is_goods: bool,
    /// It is the name of a cost, as 「ガス代」 is.
    is_cost: bool,
    is_asked: bool,
}

/// The first reading that fits, from the most particular to a plain total.
pub fn measure(
    message: &Message,
    asked: &Asked,
    is_asked: bool,
    query: &mut RecordQuery,
) -> Option<Measure> {
    let signs = Signs::of(message, asked, is_asked, query);
    if (asked.has_any(&["compare", "most"]) || message.words.is(Form::Either))
        && (signs.is_asked || signs.compares(asked))
        && asked.periods.len() < 2
        && let Some([one, other]) = asked.rivals.clone()
    {
        (query.text, query.also, query.category) = (Some(one), vec![other], None);
        return Some(Measure::Between);
    }
    let has_both_sides =
        asked.has("income") && asked.rest.entries(Class::Kind).any(|it| it.value() == "expense");
    // 「収支の差額」 compares no periods.
    let is_balance = has_both_sides
        || (asked.has("net") && !asked.rest.has(Class::Versus) && !asked.has("previous"));
    if is_balance && asked.has("compare") && asked.periods.len() < 2 && !asked.has_subject() {
        return Some(Measure::Net);
    }
    if signs.compares(asked) {
        return comparison(asked, query, message.calendar);
    }
    if signs.nets(asked) {
        return Some(Measure::Net);
    }
    if asked.has("count") && !signs.is_spending {
        return None;
    }
    let particular = signs.average(asked).or_else(|| signs.ranking(asked));
    let is_other = asked.has_any(&["when", "ago", "last", "next", "count", "compare", "smallest"])
        || asked.rest.has(Class::Itemised);
    if particular.is_some() || is_other {
        return particular;
    }
    if let Some([one, other]) = asked.rivals.clone().filter(|_| asked.rest.has(Class::AndItem)) {
        (query.text, query.also) = (Some(one), vec![other]);
    }
    query.by_tag = asked.rest.has(Class::ByTag);
    let asks_how_much =
        asked.rest.has(Class::HowMuch) && (signs.is_evident() || asked.has_subject());
    (signs.is_asked && (signs.is_spending || asks_how_much || signs.is_cost))
        .then_some(Measure::Sum)
}

impl Signs {
    fn of(message: &Message, asked: &Asked, is_asked: bool, query: &RecordQuery) -> Self {
        let (rest, has_period, is_category) =
            (&asked.rest, query.period.is_some(), query.category.is_some());
        let ends_in = |class| rest.ending(class, rest.len()).is_some();
        let is_spending =
            rest.has(Class::Spend) || rest.has(Class::Sum) || asked.has_any(&["price", "income"]);
        let is_goods = is_category || rest.has(Class::Category);
        let noun = rest.trim_end(&[Class::Asking, Class::Show, Class::AskTie]);
        let names_cost =
            is_category || (is_goods && noun.ending(Class::Generic, noun.len()).is_some());
        let has_begun = query.period.is_some_and(|it| it.first_day <= message.calendar.today());
        // 「先月の食費」.
        let is_past_cost = is_category && ends_in(Class::Generic) && has_begun;
        // 「這個月花太多了」 tells, and 「本月支出」 asks.
        let is_heading = ends_in(Class::Kind)
            || ends_in(Class::Sum)
            || asked.has("heading")
            || (has_period && rest.has(Class::Sum));
        let is_bare = match asked.has_subject() {
            true => is_category && (is_spending || is_past_cost),
            false => has_period || !rest.is(Form::Paid),
        };
        let is_asked = is_asked
            || rest.has(Class::HowMuch)
            || ((is_heading || is_bare) && !rest.is(Form::Errand));
        let is_cost = (names_cost && (message.asks() || is_past_cost)) || asked.has("tell");
        Self { has_period, is_spending, is_goods, is_cost, is_asked }
    }

    fn is_evident(&self) -> bool {
        self.is_spending || self.is_goods || self.has_period
    }

    fn compares(&self, asked: &Asked) -> bool {
        let has_other = self.has_period || asked.has_any(&["previous", "last"]);
        let seems_to_ask = (self.is_spending || self.is_goods) && !asked.rest.is(Form::Past);
        asked.has("compare") && has_other && (self.is_asked || seems_to_ask)
    }

    fn nets(&self, asked: &Asked) -> bool {
        asked.has("net")
            && !asked.has_subject()
            && (self.is_asked || self.has_period)
            && (self.is_evident() || asked.has("heading"))
    }

    fn average(&self, asked: &Asked) -> Option<Measure> {
        let is_averaged = asked.has("average");
        let measure = match first_named(asked, &STRETCHES).filter(|_| !asked.has("most")) {
            Some(stretch) => (self.is_asked || is_averaged).then_some(Measure::AveragePer(stretch)),
            None => (is_averaged && (self.is_asked || !asked.rest.is(Form::Fact)))
                .then_some(Measure::Average),
        };
        measure.filter(|_| self.is_evident() || (is_averaged && self.is_asked))
    }

    fn ranking(&self, asked: &Asked) -> Option<Measure> {
        // In "my priciest Tesco shop", the shop is no place to be chosen.
        let is_one_entry = asked.has("largest") && asked.query.text.is_some();
        let grouping =
            first_named(asked, &GROUPINGS).filter(|it| *it != Grouping::Content || !is_one_entry);
        let is_wanted = self.is_asked || self.has_period;
        let is_ranked = asked.has_any(&["most", "largest", "by"]) || asked.top.is_some();
        match (grouping, asked.top) {
            (Some(grouping), _) if is_ranked && is_wanted && self.is_evident() => {
                Some(Measure::By(grouping))
            }
            (_, Some(count)) if is_wanted && self.is_evident() => Some(Measure::Top(count)),
            _ if (asked.has("largest") || (asked.has("most") && asked.has("entry")))
                && is_wanted =>
            {
                Some(Measure::Largest)
            }
            (None, _) if asked.has("smallest") && is_wanted => Some(Measure::Smallest),
            _ if asked.has("most") && self.is_spending && self.is_asked => {
                Some(Measure::By(Grouping::Category))
            }
            _ => None,
        }
    }
}

fn first_named<T: Copy>(asked: &Asked, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|(cue, _)| asked.has(cue)).map(|(_, choice)| *choice)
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
