//! Amounts that have to be worked out: 80x2, 220+50, 「三箱，一箱1250」, 「800 打八折」.

use std::ops::Range;

use rust_decimal::Decimal;

use crate::domain::{
    reading::grammar::{Amount, Class, Unit, Words},
    text::language::Language,
};

/// Of two bare numbers that are both larger, neither is a count: a desk is 120x60.
const MAX_COUNT: Decimal = Decimal::from_parts(48, 0, 0, false, 0);

#[derive(Debug, Clone)]
pub struct Calculation {
    pub value: Decimal,
    pub unit: Unit,
    /// As the receipt shows it: `80 × 2`.
    pub working: String,
    /// The words that it took, the price first.
    pub places: Vec<Range<usize>>,
}

/// A number, with the word for what it counts.
#[derive(Clone)]
struct Term {
    number: Amount,
    counter: Option<Range<usize>>,
}

/// A model's expression, as its value and its working.
pub fn calculate(expression: &str) -> Option<(Decimal, String)> {
    let words = Words::new(expression, Language::English, None);
    let terms = terms(&words);
    let calculation = chain(&words, &terms).or_else(|| Some(Calculation::of(terms.first()?)))?;
    let is_all = words.cut(calculation.places).keys().is_empty();
    is_all.then_some((calculation.value, calculation.working))
}

/// `None` unless there is something to work out, and every amount in the words is part of it.
pub fn find(words: &Words) -> Option<Calculation> {
    let terms = terms(words);
    let (adjustments, terms): (Vec<Term>, Vec<Term>) =
        terms.into_iter().partition(|term| term.adjustment(words).is_some());
    let amounts = words.amounts();
    let is_price = |term: &&Term| amounts.iter().any(|amount| amount.range == term.number.range);
    let worked = chain(words, &terms)
        .filter(|_| is_plausible(words, &terms))
        .or_else(|| per_unit(words, &terms));
    let mut calculation =
        worked.clone().or_else(|| terms.iter().find(is_price).map(Calculation::of))?;

    // A discount that stands before the price has been taken off it already.
    let price = calculation.places.first()?.start;
    let half_price = words.entries(Class::HalfPrice).next().filter(|_| !words.has(Class::Ordinal));
    let steps = (adjustments.iter().filter_map(|term| term.adjustment(words)))
        .chain(half_price.map(|word| (Decimal::from(50), word.range.clone())));
    let steps = Vec::from_iter(steps);
    if steps.iter().any(|(_, place)| place.start < price) || (worked.is_none() && steps.is_empty())
    {
        return None;
    }
    for (percent, place) in steps {
        let is_sum = calculation.working.contains(['+', '−']);
        let before =
            if is_sum { format!("({})", calculation.working) } else { calculation.working };
        calculation.working = format!("{before} × {}%", percent.normalize());
        calculation.value = calculation.value.checked_mul(percent / Decimal::ONE_HUNDRED)?;
        calculation.places.push(place);
    }
    let is_taken =
        |amount: &Amount| calculation.places.iter().any(|it| it.contains(&amount.range.start));
    (amounts.iter().all(is_taken) && calculation.value > Decimal::ZERO).then_some(calculation)
}

impl Calculation {
    fn of(term: &Term) -> Self {
        let Amount { value, unit, .. } = term.number;
        Self { value, unit, working: value.to_string(), places: vec![term.range()] }
    }
}

impl Term {
    fn range(&self) -> Range<usize> {
        self.number.range.start..self.counter.as_ref().map_or(self.number.range.end, |it| it.end)
    }

    /// The percentage of the price that is paid, if this is a discount or a surcharge.
    fn adjustment(&self, words: &Words) -> Option<(Decimal, Range<usize>)> {
        let after = words.skip_soft(self.number.range.end);
        let (number, hundred) = (self.number.value, Decimal::ONE_HUNDRED);
        let Some(word) = words.starting(Class::Discount, after) else {
            // "£45 minus 20%" says which way with its operator.
            let before = words.head(self.number.range.start).trimmed().len();
            let operator = words
                .ending(Class::Operator, before)
                .filter(|_| words.keys().get(after) == Some(&'%'))?;
            let percent = match operator.value() {
                "minus" if number < hundred => hundred - number,
                "plus" => hundred.checked_add(number)?,
                _ => return None,
            };
            return Some((percent, operator.range.start..after + 1));
        };
        // 「七五折」 and 「79折」 are hundredths, and 「八折」 tenths.
        let tenths = if number < Decimal::TEN { number * Decimal::TEN } else { number };
        let percent = match word.value() {
            _ if number >= hundred => return None,
            "tenths_paid" => tenths,
            "tenths_off" => hundred - tenths,
            "tenths_on" => hundred + tenths,
            "percent_off" => hundred - number,
            _ => hundred + number,
        };
        let opening = words.ending(Class::Operator, self.number.range.start);
        Some((
            percent,
            opening.map_or(self.number.range.start, |it| it.range.start)..word.range.end,
        ))
    }
}

/// The 一 of 一起 is no number, where that of 一箱 is.
fn terms(words: &Words) -> Vec<Term> {
    // The 2 of "RX2x 568" belongs to a name, where that of "80 x2" follows an operator.
    let is_in_code = |number: &Amount| {
        let before = words.keys().get(..number.range.start).unwrap_or_default();
        let letters = before.iter().rev().take_while(|key| key.is_ascii_alphabetic()).count();
        letters > 0 && !(letters == 1 && before.last() == Some(&'x'))
    };
    let term = |number: Amount| {
        let after = words.skip_soft(number.range.end);
        let counter = words
            .starting(Class::Counter, after)
            .filter(|_| !number.is_marked() && after <= number.range.end + 1);
        let is_amount = || words.amounts().iter().any(|amount| amount.range == number.range);
        let is_written = words.slice(number.range.clone()).has_digits() && !is_in_code(&number);
        let counts = is_written
            || counter.is_some()
            || words.starting(Class::Discount, after).is_some()
            || is_amount();
        let counter = counter.filter(|_| !is_amount()).map(|it| it.range.clone());
        counts.then(|| match counter {
            Some(counter)
                if words.keys().get(counter.end) == Some(&'半')
                    && words.starting(Class::HalfPrice, counter.end).is_none() =>
            {
                Term {
                    number: Amount {
                        value: number.value.saturating_add(Decimal::new(5, 1)),
                        ..number
                    },
                    counter: Some(counter.start..counter.end + 1),
                }
            }
            counter => Term { number, counter },
        })
    };
    words.numbers().into_iter().filter_map(term).collect()
}

/// The operator that is all there is between two terms.
fn operator(words: &Words, left: &Term, right: &Term) -> Option<&'static str> {
    let between = words.slice(left.range().end..right.range().start);
    let operator = between.starting(Class::Operator, between.skip_soft(0));
    let operator = operator.filter(|it| between.skip_soft(it.range.end) == between.len())?.value();
    (operator != "counted" || right.counter.is_some()).then_some(operator)
}

/// The first run of terms with operators between them. Products are taken before sums.
fn chain(words: &Words, terms: &[Term]) -> Option<Calculation> {
    let mut runs = terms.chunk_by(|left, right| operator(words, left, right).is_some());
    let run = runs.find(|run| run.len() > 1)?;
    let (first, last) = run.first().zip(run.last())?;
    let (mut sum, mut product, mut working) =
        (Decimal::ZERO, first.number.value, first.number.value.to_string());
    for (left, right) in run.iter().zip(run.iter().skip(1)) {
        let next = right.number.value;
        let sign;
        (sum, product, sign) = match operator(words, left, right)? {
            "plus" => (sum.checked_add(product)?, next, '+'),
            "minus" => (sum.checked_add(product)?, -next, '−'),
            "divided" => (sum, product.checked_div(next)?, '÷'),
            _ => (sum, product.checked_mul(next)?, '×'),
        };
        working += &format!(" {sign} {next}");
    }
    let mut units = run.iter().map(|term| term.number.unit).filter(|unit| *unit != Unit::None);
    let unit = units.next().unwrap_or(Unit::None);
    let place = first.range().start..last.range().end;
    let calculation =
        Calculation { value: sum.checked_add(product)?, unit, working, places: vec![place] };
    units.all(|other| other == unit).then_some(calculation)
}

/// Whether each product and quotient has a count on one side, and none is part of a code.
fn is_plausible(words: &Words, terms: &[Term]) -> bool {
    let is_count = |term: &Term| {
        term.counter.is_some() || (!term.number.is_marked() && term.number.value <= MAX_COUNT)
    };
    // A filter is 16x25x1.
    let is_size = terms.iter().all(|term| !term.number.is_marked() && term.counter.is_none())
        && terms
            .array_windows()
            .any(|[a, b, c]| [operator(words, a, b), operator(words, b, c)] == [Some("times"); 2]);
    !is_size
        && terms.iter().zip(terms.iter().skip(1)).all(|(left, right)| {
            match operator(words, left, right) {
                Some("times" | "counted") => {
                    is_count(left)
                        || is_count(right)
                        || (left.number.is_marked() && !right.number.is_marked())
                }
                Some("divided") => {
                    is_count(right)
                        && left.counter.is_none()
                        && left.number.value > right.number.value
                }
                Some("minus") => left.number.value > right.number.value && left.counter.is_none(),
                Some(_) => left.counter.is_none() || right.counter.is_none(),
                None => true,
            }
        })
}

/// A price for one, and how many: 「40元/小時 停了3小時」, "3 coffees at $4 each".
fn per_unit(words: &Words, terms: &[Term]) -> Option<Calculation> {
    let (price, place) =
        terms.iter().find_map(|term| Some((term, priced_for_one(words, terms, term)?)))?;
    let is_count = |term: &&Term| {
        let is_counted =
            term.counter.is_some() || words.key().is_ascii() || term.number.value < Decimal::TEN;
        is_counted && !place.contains(&term.number.range.start) && !term.number.is_marked()
    };
    let [count] = <[&Term; 1]>::try_from(Vec::from_iter(terms.iter().filter(is_count))).ok()?;
    let (each, many) = (price.number.value, count.number.value);
    // With 「一斤80」, 「三個」 is not how many were paid for.
    let unit_word = |counter: &Range<usize>| words.slice(counter.clone()).key();
    let priced = words
        .entries(Class::Counter)
        .filter(|it| place.contains(&it.range.start))
        .max_by_key(|it| it.range.len());
    let is_other_unit = priced.zip(count.counter.as_ref()).is_some_and(|(it, counted)| {
        !unit_word(counted).starts_with(&unit_word(&it.range)) && !words.key().is_ascii()
    });
    let calculation = Calculation {
        value: each.checked_mul(many)?,
        unit: price.number.unit,
        working: format!("{each} × {many}"),
        places: vec![place, count.range()],
    };
    (!is_other_unit).then_some(calculation)
}

/// The place of a price with the words that make it the price of one.
fn priced_for_one(words: &Words, terms: &[Term], price: &Term) -> Option<Range<usize>> {
    let Range { start, end } = price.number.range;
    let before = words.head(start).trimmed().len() + words.skip_soft(0);
    let is_one = |term: &&Term| term.number.value == Decimal::ONE && term.counter.is_some();
    let counter_before = words.ending(Class::Counter, before).map_or(before, |it| it.range.start);
    let opening = (terms
        .iter()
        .filter(is_one)
        .find(|one| one.range().end == before)
        .map(|one| one.range().start))
    .or_else(|| {
        Some(
            words
                .ending(Class::Per, counter_before)
                .or(words.ending(Class::Per, before))?
                .range
                .start,
        )
    });
    let after = words.skip_soft(end);
    let per_counter = || {
        let per = words
            .starting(Class::Operator, after)
            .filter(|it| it.value() == "divided")
            .or(words.starting(Class::Per, after))?;
        Some(words.starting(Class::Counter, words.skip_soft(per.range.end))?.range.end)
    };
    let closing = (words.starting(Class::Each, after).map(|each| each.range.end))
        .or_else(per_counter)
        .or_else(|| {
            Some(terms.iter().filter(is_one).find(|one| one.range().start == end)?.range().end)
        });
    (price.counter.is_none() && opening.or(closing).is_some())
        .then(|| opening.unwrap_or(start)..closing.unwrap_or(end))
}
