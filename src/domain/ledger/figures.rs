//! Checks the figures in a model's answer. One is good if it stands in a source, or is one step of
//! arithmetic from figures that do.

use std::{
    collections::{BTreeSet, HashMap},
    sync::LazyLock,
};

use chrono::{Datelike, NaiveDate};
use regex::{Captures, Regex};
use rust_decimal::prelude::ToPrimitive;

use crate::domain::{
    chat::wording::Calendar,
    ledger::{money::Money, numerals},
    record::{
        Record,
        query::{Found, Total},
    },
    text::{fixed_pattern as pattern, fold},
    time::Period,
};

/// A whole number below this may be a day, an hour or a position in a list.
const SMALL: f64 = 32.0;
/// Every pair of operands is tried, so their number is capped.
const MAX_OPERANDS: usize = 400;
/// From more records than this, some pair gives almost any figure. An answer must then name the
/// figures that it calculates with.
const FEW_RECORDS: usize = 6;

static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?|(?:[0-9]{4}/)?[0-9]{1,2}/[0-9]{1,2}(?:/[0-9]{2,4})?\\b|[0-9]{1,2}(?::[0-9]{2})+|\
         [0-9]{1,4} ?[年月]|\
         (?<about>(?:about|around|roughly|approximately|nearly|almost|over|under|~|約|大概|將近|超過|およそ) ?)?\
         (?<sign>(?:nt|us|hk)?[$¥€£₩฿] ?|(?:twd|jpy|usd|eur) ?)?\
         (?<number>[0-9]+(?:,[0-9]{3})*(?:\\.[0-9]+)?)(?:(?<scale> ?[萬万千]|k\\b)(?<rest>[0-9]+(?:,[0-9]{3})?)?)?\
         (?<more>多)? ?(?<unit>%|元|塊|円|yen|dollars|twd|jpy|usd|days?|天|日)?(?<loosely>左右|ほど|くらい|程度|前後|弱|強)?",
    )
});

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// As it is written.
    pub text: String,
    value: f64,
    /// How far the true value may be from it, since people round.
    leeway: f64,
    unit: Unit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unit {
    Money,
    Percent,
    Days,
    None,
}

/// The figures of a text, without its dates and clock times.
pub fn find(text: &str) -> Vec<Figure> {
    FIGURE.captures_iter(&in_digits(text)).filter_map(|found| Figure::read(&found)).collect()
}

/// The folded text, with 一萬五 as 15000.
fn in_digits(text: &str) -> String {
    let mut letters: Vec<char> = fold(text).chars().collect();
    for run in numerals::runs(&letters).into_iter().rev() {
        let number = String::from_iter(letters.get(run.clone()).unwrap_or_default());
        let is_spelled = (run.len() > 1 || !"百千萬万".contains(&number))
            && !number.contains(|letter: char| letter.is_ascii());
        let value = numerals::value(&number).and_then(|value| value.to_u64());
        if let Some(value) = value.filter(|value| is_spelled && *value > 0) {
            letters.splice(run, value.to_string().chars());
        }
    }
    letters.into_iter().collect()
}

impl Figure {
    fn read(found: &Captures<'_>) -> Option<Self> {
        let part = |name| found.name(name).map(|part| part.as_str().trim());
        let number = |digits: &str| digits.replace(',', "").parse::<f64>().ok();
        let digits = part("number")?;
        let scale = match part("scale") {
            None => 1.0,
            Some("萬" | "万") => 10_000.0,
            Some(_) => 1_000.0,
        };
        // 「1萬2」 is 12,000, and 「1万2000」 too.
        let rest =
            part("rest").and_then(number).map(|it| if it < 10.0 { it * scale / 10.0 } else { it });
        let value = number(digits)? * scale + rest.unwrap_or(0.0);
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let last_place = 0.1_f64.powi(decimals as i32) * if rest.is_some() { 1.0 } else { scale };
        let is_rough = ["about", "more", "loosely"].into_iter().any(|name| part(name).is_some());
        let round_place = [1_000.0, 100.0, 10.0].into_iter().find(|place| value % place == 0.0);
        let rough = round_place.filter(|_| is_rough).map(|place: f64| place.min(value / 20.0));
        let unit = match part("unit") {
            Some("%") => Unit::Percent,
            Some("day" | "days" | "天" | "日") if part("sign").is_none() => Unit::Days,
            None if part("sign").is_none() => Unit::None,
            _ => Unit::Money,
        };
        let text = [part("sign"), Some(digits), part("scale"), part("rest")];
        let leeway = rough.unwrap_or(0.0).max(last_place) * 0.999;
        Some(Self { text: text.into_iter().flatten().collect(), value, leeway, unit })
    }

    /// Whether it is money, or too large to be a day or a count.
    pub fn is_amount(&self) -> bool {
        self.unit == Unit::Money || (self.unit == Unit::None && self.value >= 100.0)
    }

    /// Whether a sign or a unit says that it is money.
    pub fn is_money(&self) -> bool {
        self.unit == Unit::Money
    }

    fn is_small(&self) -> bool {
        self.value < SMALL && self.value.fract() == 0.0
    }

    fn needs_support(&self) -> bool {
        matches!(self.unit, Unit::Money | Unit::Percent) || !self.is_small()
    }

    fn is(&self, value: f64) -> bool {
        (self.value - value.abs()).abs() <= self.leeway
    }
}

/// What a model has been shown, as numbers.
#[derive(Debug, Default)]
pub struct Sources {
    /// Good as they stand.
    quoted: Vec<f64>,
    /// What may be added, subtracted and compared.
    amounts: Vec<f64>,
    /// What an amount may be multiplied or divided by: counts, days, and the user's own numbers.
    factors: Vec<f64>,
    days: BTreeSet<NaiveDate>,
}

impl Sources {
    pub fn new(calendar: Calendar) -> Self {
        let today = calendar.today();
        let years = (-1..=1).map(|step| f64::from(today.year() + step));
        let mut sources = Self { quoted: years.collect(), days: [today].into(), ..Self::default() };
        sources.add_period(Period::month_of(today, calendar.locale.zone), today);
        sources
    }

    /// Its figures may be repeated, but are too many to calculate with.
    pub fn add_background(&mut self, text: &str) {
        self.quoted.extend(find(text).iter().map(|figure| figure.value));
    }

    /// Its figures may be calculated with: a budget, a rate, a number of people.
    pub fn add_words(&mut self, text: &str) {
        for Figure { value, unit, .. } in find(text) {
            self.quoted.push(value);
            self.factors.push(value);
            match unit {
                Unit::Percent => {
                    self.factors.extend([value, 100.0 - value, 100.0 + value].map(|it| it / 100.0))
                }
                _ if unit == Unit::Money || value >= SMALL => self.amounts.push(value),
                _ => {}
            }
        }
    }

    pub fn add_totals(&mut self, found: &Found, period: Option<Period>, today: NaiveDate) {
        self.factors.push(found.count as f64);
        for Total { sum, count, .. } in
            found.totals.iter().chain(found.tag_totals.iter().map(|(_, total)| total))
        {
            self.amounts.push(major(*sum));
            self.factors.push(*count as f64);
        }
        period.into_iter().for_each(|period| self.add_period(period, today));
    }

    /// Each record once. Their sums by day, weekday, week, month, name and tag count as one step.
    pub fn add_records(&mut self, records: &[&Record], calendar: Calendar) {
        let mut sums: HashMap<String, (f64, f64)> = HashMap::new();
        let mut amounts = Vec::new();
        for record in records {
            let day = record.filed_under().day(calendar.locale.zone);
            self.days.insert(day);
            self.quoted.push(f64::from(day.year()));
            self.add_words(record.content.as_str());
            let Some(money) = record.money else { continue };
            amounts.push(major(money));
            let dates =
                ["", "%F", "%a", "%G-W%V", "%Y-%m"].map(|part| day.format(part).to_string());
            let names =
                record.tags.as_slice().iter().cloned().chain([fold(record.content.as_str())]);
            for group in dates.into_iter().chain(names) {
                let key = format!("{} {} {group}", record.kind.as_str(), money.currency.code());
                let (sum, count) = sums.entry(key).or_default();
                (*sum, *count) = (*sum + major(money), *count + 1.0);
            }
        }
        let are_few = amounts.len() <= FEW_RECORDS;
        for (sum, count) in sums.into_values().filter(|(_, count)| *count > 1.0) {
            amounts.push(sum);
            self.quoted.extend([count, sum / count]);
        }
        if are_few { &mut self.amounts } else { &mut self.quoted }.extend(amounts);
    }

    /// The figures of `answer` that nothing supports. One that is supported may support the next,
    /// so an answer that shows its working is followed step by step.
    pub fn unsupported(mut self, answer: &str) -> Vec<Figure> {
        let (mut open, small): (Vec<_>, Vec<_>) =
            find(answer).into_iter().take(MAX_OPERANDS).partition(Figure::needs_support);
        let stated = open.clone();
        self.factors.extend(small.iter().map(|figure| figure.value));
        loop {
            self.tidy();
            let good: Vec<Figure> = open.extract_if(.., |figure| self.support(figure)).collect();
            if good.is_empty() || open.is_empty() {
                return open;
            }
            let is_good = |figure: &&Figure| !open.contains(figure);
            let (days, amounts): (Vec<&Figure>, Vec<_>) =
                (stated.iter().filter(is_good).filter(|figure| figure.unit != Unit::Percent))
                    .partition(|figure| figure.unit == Unit::Days);
            self.factors.extend(days.iter().map(|figure| figure.value));
            let amounts: Vec<f64> = amounts.iter().map(|figure| figure.value).collect();
            self.quoted.extend(sums_of_runs(&amounts));
            self.amounts.splice(..0, amounts);
        }
    }

    fn add_period(&mut self, period: Period, today: NaiveDate) {
        let (whole, gone) = (period.until_day - period.first_day, today - period.first_day);
        let (whole, gone) = (whole.num_days(), gone.num_days());
        let lengths = match (0..whole).contains(&gone) {
            true => vec![whole, gone, gone + 1, whole - gone, whole - gone - 1],
            false => vec![whole],
        };
        self.factors.extend(lengths.into_iter().map(|days| days as f64));
    }

    fn tidy(&mut self) {
        for numbers in [&mut self.amounts, &mut self.factors] {
            let mut seen = BTreeSet::new();
            numbers.retain(|number| *number != 0.0 && seen.insert(number.to_bits()));
        }
    }

    fn support(&self, figure: &Figure) -> bool {
        let amounts = || self.amounts.iter().take(MAX_OPERANDS).copied();
        let factors = || self.factors.iter().take(MAX_OPERANDS).copied();
        let any = |values: &[f64]| values.iter().any(|value| figure.is(*value));
        let by_day = || {
            let mut pairs = self
                .days
                .iter()
                .flat_map(|one| self.days.iter().map(move |other| (*one - *other).num_days()));
            pairs.any(|days| any(&[days as f64, days as f64 + 1.0]))
        };
        let share =
            |part: f64, whole: f64| any(&[100.0 * part / whole, 100.0 * (part - whole) / whole]);
        let by_arithmetic = || {
            amounts().any(|one| {
                amounts().any(|other| {
                    any(&[one + other, one - other])
                        || (figure.unit == Unit::None && any(&[one / other]))
                }) || factors().any(|factor| any(&[one * factor, one / factor]))
            })
        };
        any(&self.quoted)
            || match figure.unit {
                Unit::Percent => {
                    amounts().any(|part| amounts().any(|whole| share(part, whole)))
                        || factors().any(|part| factors().any(|whole| any(&[100.0 * part / whole])))
                }
                Unit::Days => any(&self.factors) || by_day(),
                Unit::Money => figure.value == 0.0 || any(&self.amounts) || by_arithmetic(),
                Unit::None => {
                    any(&self.amounts) || any(&self.factors) || by_day() || by_arithmetic()
                }
            }
    }
}

/// The sum of each stretch of neighbours, as when an answer lists three items and their total.
fn sums_of_runs(amounts: &[f64]) -> Vec<f64> {
    let from = |start: usize| {
        amounts.iter().skip(start).scan(0.0, |sum, amount| {
            *sum += amount;
            Some(*sum)
        })
    };
    (0..amounts.len()).flat_map(from).collect()
}

fn major(money: Money) -> f64 {
    money.major_units().as_f64().unwrap_or_default().abs()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::domain::{
        formats::record_json::example, ledger::money::Currency, notebook::Locale,
        text::language::Language,
    };

    /// With four expenses on record, on 23 February, after a budget of 20,000 was named.
    fn unsupported(answer: &str) -> Vec<String> {
        let zone = chrono_tz::Asia::Taipei;
        let locale = Locale { zone, language: Language::English, currency: Currency::TWD };
        let calendar = Calendar { locale, now: "2027-02-23T02:00:00Z".parse().unwrap() };
        let records = [("power", 2_340, "01-09"), ("power", 1_788, "02-09"), ("taxi", 265, "02-09"), ("tea", 45, "02-09")]
            .map(|(content, amount, day)| {
                example(json!({"type": "expense", "content": content, "amount": amount, "due": format!("2027-{day}")}))
            });
        let mut sources = Sources::new(calendar);
        sources.add_words("預算兩萬");
        sources.add_records(&records.each_ref(), calendar);
        sources.unsupported(answer).into_iter().map(|figure| figure.text).collect()
    }

    #[test]
    fn right_arithmetic_is_supported() {
        for answer in [
            "552 more",
            "貴了 ５５２ 元，約 31%",
            "The average is $2,064.",
            "Feb 9 was the dearest day, at $2,098.",
            "$17,902 is left, or about $3,600 a day for 5 days.",
            "還剩 1.8萬",
            "2027/1/9 14:45, 45 days ago",
            "2,340, 265 and 45 make 2,650.",
        ] {
            assert_eq!(unsupported(answer), [""; 0], "{answer}");
        }
    }

    #[test]
    fn an_invented_figure_is_not() {
        assert_eq!(unsupported("That is $999. The taxi was $265."), ["$999"]);
        assert_eq!(unsupported("比上期貴 562 元"), ["562"]);
        assert_eq!(unsupported("貴了五百六十二元"), ["562"]);
        assert_eq!(unsupported("That was 58 days ago."), ["58"]);
    }
}
