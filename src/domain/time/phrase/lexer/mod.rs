//! Turns text into tokens in one pass, keeping the place of each in the original.

mod numerals;
mod places;
mod weekdays;

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::{
    token::{
        DayPart,
        Meridiem::{Am, Pm},
        Token::{self, *},
        Unit,
    },
    vocabulary,
};

/// Simplified and Japanese characters, each before the form that the vocabulary uses.
const VARIANTS: &str = "点點时時后後周週个個礼禮号號钟鐘两兩节節间間来來这這从從过過农農历曆暦曆毎每\
    内內国國晩晚里裡阴陰阳陽旧舊腊臘闰閏几幾数數于於约約与與还還为為开開现現儿兒当當双雙头頭黄黃\
    圣聖诞誕劳勞动動亲親万萬妇婦师師庆慶复復迟遲顺順块塊岁歲楼樓线線电電车車饼餅级級游遊气氣\
    饭飯马馬说說议議见見码碼编編张張单單华華东東样樣边邊〜-–-—-−-’'";

/// 「3號房」 is a room, but in 「3號房租」 the number is a day.
const AFTER_A_DAY: &str = "房租|房貸|房東|車貸|車險|車票|機票|機車|機場|門診|球賽|線上|店租|店休";

#[derive(Debug, Clone)]
pub struct Lexeme {
    pub token: Token,
    /// Bytes of the original text. The tokens of one word share them.
    pub span: Range<usize>,
    /// Whether the word often has nothing to do with time.
    pub doubtful: bool,
}

pub fn lex(text: &str) -> Vec<Lexeme> {
    let (mut offsets, letters): (Vec<usize>, Vec<char>) =
        text.char_indices().map(|(offset, letter)| (offset, fold(letter))).unzip();
    offsets.push(text.len());
    let mut lexemes: Vec<Lexeme> = Vec::new();
    let mut at = 0;
    while let Some(rest) = letters.get(at..).filter(|rest| !rest.is_empty()) {
        #[cfg(test)]
        super::tests::count_step();
        let offset = |ahead: usize| offsets.get(at + ahead).copied().unwrap_or(text.len());
        let previous = lexemes.last().map_or(Stop, |last| last.token);
        let touches = lexemes.last().is_some_and(|last| last.span.end == offset(0));
        let (tokens, length, doubtful) = match rest {
            [' ', ..] => (Vec::new(), 1, false),
            _ => match by_context(rest, previous, touches) {
                Some((tokens, length)) => (tokens, length, false),
                None => by_spelling(rest),
            },
        };
        for token in tokens {
            push(&mut lexemes, Lexeme { token, span: offset(0)..offset(length), doubtful });
        }
        at += length;
    }
    places::mark(lexemes, text)
}

/// Folds width, case and script, one character for one, so that places in the text are kept.
pub fn fold(letter: char) -> char {
    if letter.is_whitespace() && letter != '\n' {
        return ' ';
    }
    let mut plain = std::iter::once(letter).nfkc();
    let letter = plain.next().filter(|_| plain.next().is_none()).unwrap_or(letter);
    if letter.is_ascii() {
        return if letter == '~' { '-' } else { letter.to_ascii_lowercase() };
    }
    let mut pairs = VARIANTS.chars().step_by(2).zip(VARIANTS.chars().skip(1).step_by(2));
    pairs.find(|(variant, _)| *variant == letter).map_or(letter, |(_, usual)| usual)
}

/// Words whose meaning depends on what comes before them.
fn by_context(rest: &[char], previous: Token, touches: bool) -> Option<(Vec<Token>, usize)> {
    let one = |token, length| Some((vec![token], length));
    let ends_unit = matches!(previous, Measure(_) | Mark(Unit::Year | Unit::Minute) | OClock);
    match rest {
        ['h', 't', 't', 'p', ':' | 's', ..] | ['w', 'w', 'w', '.', ..] => {
            one(Other, run(rest, |letter| letter.is_ascii_graphic()))
        }
        // An amount or a code is passed over whole.
        ['0'..='9', ..]
            if previous == Label || (touches && matches!(previous, Word | Plural | An)) =>
        {
            one(Other, run(rest, |letter| letter.is_ascii_digit() || ".,/-".contains(letter)))
        }
        ['a', 'm', '0'..='9', ..] => one(Part(DayPart::Morning), 2),
        ['p', 'm', '0'..='9', ..] => one(Part(DayPart::Afternoon), 2),
        [half @ ('a' | 'p'), after @ ..] if matches!(previous, N(..) | OClock) => {
            one(Meridiem(if *half == 'a' { Am } else { Pm }), 1 + meridiem_end(after, touches)?)
        }
        ['號', one, two, ..]
            if AFTER_A_DAY.split('|').any(|word| word.chars().eq([*one, *two])) =>
        {
            Some((vec![DayNumber], 1))
        }
        // The 週 of 隔週四 belongs to the weekday.
        ['隔' | '雙', '週', ..] => Some((vec![Every, Alternate], 1)),
        ['前', '天', ..] if ends_unit => one(Before, 1),
        ['後', '天', ..] if ends_unit => one(After, 1),
        // 下一週 is next week, where 下 and 一週 would be the coming seven days.
        ['一', '週' | '星' | '禮' | '年' | '季', ..] if matches!(previous, Step(_)) => {
            Some((Vec::new(), 1))
        }
        // The second 月 of 4月月底 adds nothing.
        ['月', '底' | '初' | '中' | '末', ..]
            if matches!(previous, Mark(Unit::Month) | Measure(Unit::Month)) =>
        {
            Some((Vec::new(), 1))
        }
        ['年', '底' | '初' | '末', ..] if previous == Mark(Unit::Year) => Some((Vec::new(), 1)),
        ['一', '個', ..] if previous == Nth(-1) => Some((Vec::new(), 1)),
        _ => weekdays::scan(rest, previous),
    }
}

/// The length of what follows the first letter of "pm", "p. m." or the "p" of "9p".
fn meridiem_end(after: &[char], touches: bool) -> Option<usize> {
    let ends_word = |at: usize| !after.get(at).is_some_and(char::is_ascii_alphabetic);
    let gap = after.iter().take(3).take_while(|letter| matches!(letter, ' ' | '.')).count();
    match after.get(gap..)? {
        ['m', '.', ..] if gap > 0 => Some(gap + 2),
        ['m', ' ', '.', ..] if gap > 0 => Some(gap + 3),
        ['m', ..] if ends_word(gap + 1) => Some(gap + 1),
        _ => (touches && ends_word(0)).then_some(0),
    }
}

fn by_spelling(rest: &[char]) -> (Vec<Token>, usize, bool) {
    let word = vocabulary::longest(rest).map(|entry| (entry, entry.spelling.chars().count()));
    match (word, numerals::scan(rest)) {
        (_, Some((token, length))) if word.is_none_or(|(_, spelled)| spelled < length) => {
            (vec![token], length, false)
        }
        (Some((entry, length)), _) => (entry.tokens.to_vec(), length, entry.doubtful),
        _ => {
            let latin = run(rest, |letter| letter.is_ascii_alphabetic());
            let token = match (rest.get(..latin), rest.first()) {
                (Some([.., _, before, 's']), _) if !"sui".contains(*before) => Plural,
                (Some([_, ..]), _) => Word,
                (_, Some('ぁ'..='ゖ')) => Hiragana,
                (_, Some('?')) => Stop,
                _ => Other,
            };
            (vec![token], latin.max(1), false)
        }
    }
}

/// Adds a lexeme, joining it to the last one where the two are one word.
fn push(lexemes: &mut Vec<Lexeme>, mut next: Lexeme) {
    if let Some(last) = lexemes.last_mut() {
        let joined = match (last.token, next.token) {
            (Classifier, Mark(Unit::Month)) => Some(Measure(Unit::Month)),
            (Classifier, Measure(_) | DayOfWeek(_) | Weekend | Weekdays | Workday | Half) => {
                Some(next.token)
            }
            (Nth(_), Possessive) => Some(last.token),
            (N(..), Word | Plural) if last.span.end == next.span.start => {
                next.token = Counter;
                None
            }
            _ => None,
        };
        if let Some(token) = joined {
            (last.token, last.span.end) = (token, next.span.end);
            return;
        }
    }
    lexemes.push(next);
}

fn run(letters: &[char], belongs: impl Fn(char) -> bool) -> usize {
    letters.iter().take_while(|letter| belongs(**letter)).count()
}
