//! Weekdays that Chinese and Japanese write with one character: 週一三五, 毎週月・木, （水）.

use chrono::Weekday;

use crate::domain::time::phrase::token::{
    Token::{self, *},
    Unit,
};

/// The weekdays that `text` starts with, and their length.
pub fn scan(text: &[char], previous: Token) -> Option<(Vec<Token>, usize)> {
    let after_date = matches!(previous, N(..) | Mark(Unit::Day) | DayNumber | DaysAway(_));
    let after_step = matches!(previous, Step(_) | Every | Alternate | Classifier | N(..));
    match text {
        ['(', name, ')', ..] if after_date => {
            Some((vec![DayOfWeek(chinese(*name).or_else(|| japanese(*name))?)], 3))
        }
        ['週', rest @ ..] => {
            chinese_list(rest, after_step).map(|(days, length)| (days, length + 1))
        }
        ['星', '期', rest @ ..] | ['禮', '拜', rest @ ..] => {
            chinese_list(rest, after_step).map(|(days, length)| (days, length + 2))
        }
        _ => {
            let (days, length) =
                list(text, japanese, |rest| !matches!(rest, ['末' | '初' | '底' | '本', ..]))?;
            let rest = text.get(length..)?;
            let suffix =
                [&['曜', '日'][..], &['曜']].into_iter().find(|suffix| rest.starts_with(suffix));
            let ends_word = !rest.first().is_some_and(|next| ('一'..='龥').contains(next))
                || matches!(rest, ['朝' | '夜' | '午', ..]);
            let is_listed = match (days.len(), suffix) {
                (1, None) => previous == Measure(Unit::Week) && ends_word,
                (_, None) => {
                    let is_timed =
                        matches!(rest, [' ' | 'の' | 'は' | '朝' | '夜' | '0'..='9', ..]);
                    // 土日 is the weekend, and 月日 a date.
                    let is_pair =
                        is_timed && !days.contains(&DayOfWeek(Weekday::Sun)) && !after_date;
                    previous == Measure(Unit::Week) || (!after_step && (days.len() > 2 || is_pair))
                }
                (_, Some(_)) => !after_date || days.len() == 1,
            };
            // In 5日月曜 the first character belongs to the number.
            is_listed.then(|| (days, length + suffix.map_or(0, <[char]>::len)))
        }
    }
}

fn chinese_list(text: &[char], after_step: bool) -> Option<(Vec<Token>, usize)> {
    let is_other_word = match text {
        [_, '次' | '回', ..] | ['天', '氣', ..] | ['日', '本' | '曜', ..] => true,
        ['一', '起' | '定' | '直' | '共' | '樣', ..] => after_step,
        ['1'..='7', next, ..] => next.is_ascii_digit() || "點時:/月號日天個".contains(*next),
        _ => false,
    };
    // The 三 of 週一三點 is an hour, and the 五 of 週一五金行 starts a word.
    let is_free = |rest: &[char]| {
        !rest.first().is_some_and(|next| "點時十個月號本氣金人位次百千".contains(*next))
    };
    match text.first()? {
        _ if is_other_word => None,
        digit @ '1'..='7' => Some((vec![DayOfWeek(nth(digit.to_digit(10)? as usize - 1)?)], 1)),
        '天' => Some((vec![DayOfWeek(Weekday::Sun)], 1)),
        _ => list(text, chinese, is_free),
    }
}

/// Weekdays in rising order. Each after the first counts only if `is_free` of what follows it.
fn list(
    text: &[char],
    name: fn(char) -> Option<Weekday>,
    is_free: impl Fn(&[char]) -> bool,
) -> Option<(Vec<Token>, usize)> {
    let mut last = name(*text.first()?)?;
    let (mut tokens, mut length) = (vec![DayOfWeek(last)], 1);
    loop {
        let (link, gap) = match text.get(length) {
            Some('到' | '至' | '-') => (Some(To), 1),
            Some('、' | '・' | ',' | '/' | '和' | '跟' | '或') => (None, 1),
            _ => (None, 0),
        };
        let next = text.get(length + gap).copied().and_then(name).filter(|next| {
            next.number_from_monday() > last.number_from_monday()
                && text.get(length + gap + 1..).is_some_and(&is_free)
        });
        let Some(next) = next else {
            return Some((tokens, length));
        };
        tokens.extend(link.into_iter().chain([DayOfWeek(next)]));
        (last, length) = (next, length + gap + 1);
    }
}

fn chinese(name: char) -> Option<Weekday> {
    nth("一二三四五六日".chars().position(|listed| listed == name)?)
}

fn japanese(name: char) -> Option<Weekday> {
    nth("月火水木金土日".chars().position(|listed| listed == name)?)
}

fn nth(from_monday: usize) -> Option<Weekday> {
    Weekday::try_from(from_monday as u8).ok()
}
