//! Numbers as people type them: 1,280, 14.5, 3,50, 1.2k, 3萬5千, 一百二十, and the spoken 兩百五.

use std::ops::Range;

use rust_decimal::Decimal;

/// Every run of folded letters that could be one number.
pub fn runs(letters: &[char]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..letters.len()).filter(|at| is_in_number(letters, *at)) {
        match runs.last_mut().filter(|run| run.end == at) {
            Some(run) => run.end += 1,
            None => runs.push(at..at + 1),
        }
    }
    runs
}

/// A point or a comma belongs to a number only between digits, and a k only at its end.
fn is_in_number(letters: &[char], at: usize) -> bool {
    let follows_digit =
        at.checked_sub(1).and_then(|at| letters.get(at)).is_some_and(char::is_ascii_digit);
    match letters.get(at..) {
        Some(['.' | ',', next, ..]) => follows_digit && next.is_ascii_digit(),
        Some(['k', rest @ ..]) => {
            follows_digit && !rest.first().is_some_and(char::is_ascii_alphabetic)
        }
        Some([letter, ..]) => digit(*letter).is_some() || scale(*letter).is_some(),
        _ => false,
    }
}

/// `None` if the separators make no sense, as in 1,2,3.
pub fn value(number: &str) -> Option<Decimal> {
    let (mut total, mut digits, mut last_scale) = (Decimal::ZERO, String::new(), 10);
    for letter in without_grouping(number)?.chars() {
        let Some(scale) = scale(letter) else {
            digits.push(digit(letter).and_then(|it| char::from_digit(it, 10)).unwrap_or(letter));
            continue;
        };
        let count = if digits.is_empty() { None } else { Some(digits.parse::<Decimal>().ok()?) };
        total = match scale {
            10_000 => total.checked_add(count.unwrap_or_default())?.checked_mul(scale.into())?,
            _ => total.checked_add(count.unwrap_or(Decimal::ONE).checked_mul(scale.into())?)?,
        };
        (digits, last_scale) = (String::new(), scale);
    }
    let rest = if digits.is_empty() { Decimal::ZERO } else { digits.parse().ok()? };
    // In 兩百五 the last digit counts tens.
    let place = if digits.len() == 1 { last_scale / 10 } else { 1 };
    Some(total.checked_add(rest.checked_mul(place.into())?)?.normalize())
}

/// Whether it holds 十, 百, 千 or 萬.
pub fn has_scale(number: &[char]) -> bool {
    number.iter().any(|letter| scale(*letter).is_some())
}

/// A last comma with two digits after it is a decimal mark, as in 3,50 and 1.080,50.
fn without_grouping(number: &str) -> Option<String> {
    let is_group = |group: &str| group.chars().take_while(char::is_ascii_digit).count() == 3;
    match number.rsplit_once(',') {
        Some((whole, cents)) if cents.len() == 2 && !whole.contains(',') => {
            Some(format!("{}.{cents}", whole.replace('.', "")))
        }
        _ => number.split(',').skip(1).all(is_group).then(|| number.replace(',', "")),
    }
}

fn digit(letter: char) -> Option<u32> {
    let mut spelled =
        "零一二三四五六七八九".chars().zip(0..).chain([('〇', 0), ('兩', 2), ('两', 2)]);
    letter.to_digit(10).or_else(|| Some(spelled.find(|(name, _)| *name == letter)?.1))
}

fn scale(letter: char) -> Option<u32> {
    match letter {
        '十' => Some(10),
        '百' => Some(100),
        '千' | 'k' => Some(1_000),
        '萬' | '万' => Some(10_000),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::value;

    #[test]
    fn every_way_of_writing_a_number_is_read() {
        for (numbers, expected) in [
            ("1250|1,250|1.25k|1千250|一千二百五十|千二百五十|一千二百五", "1250"),
            ("一萬五|1万5千|1.5萬|1万5,000|15k", "15000"),
            ("1080.5|1,080.50|1.080,50", "1080.5"),
            ("一百零五", "105"),
        ] {
            for number in numbers.split('|') {
                assert_eq!(value(number).unwrap().to_string(), expected, "{number}");
            }
        }
        assert_eq!(value("1,2,3"), None);
    }
}
