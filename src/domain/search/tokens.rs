//! Folds text and cuts it into words, and into runs of the scripts that have no spaces.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::han;
use crate::domain::text::{
    fold,
    language::{is_han, is_kana},
};

const MAX_WORD_CHARS: usize = 40;

pub enum Token {
    Word(String),
    /// Another way to write the words before it: `wifi` for Wi-Fi, `iphone 15` for iPhone15.
    Spelling(Vec<String>),
    Run(Vec<char>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    Han,
    Hiragana,
    Katakana,
    /// Korean has spaces, but its particles cling to the word before them.
    Hangul,
    /// Also Lao, Burmese and Khmer.
    Thai,
}

impl Script {
    /// `None` for scripts whose words stand apart, and for anything but a letter.
    pub fn of(character: char) -> Option<Self> {
        match character {
            'ぁ'..='ゖ' => Some(Self::Hiragana),
            '가'..='힣' => Some(Self::Hangul),
            'ก'..='\u{eff}' | 'က'..='႟' | 'ក'..='\u{17ff}' if is_letter(character) => {
                Some(Self::Thai)
            }
            _ if is_kana(character) => Some(Self::Katakana),
            _ => is_han(character).then_some(Self::Han),
        }
    }

    /// Whether one character can be a word, and two usually are.
    pub fn is_dense(character: char) -> bool {
        matches!(Self::of(character), Some(Self::Han | Self::Hangul))
    }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let is_unspaced = |character: &char| Script::of(*character).is_some();
    let characters = folded(text);
    let stretches = characters
        .split(|character| !is_letter(*character) && *character != '-')
        .flat_map(|stretch| stretch.chunk_by(|a, b| is_unspaced(a) == is_unspaced(b)));
    let mut tokens = Vec::new();
    for stretch in stretches {
        if stretch.iter().any(is_unspaced) {
            tokens.push(Token::Run(stretch.to_vec()));
        } else {
            push_words(&mut tokens, stretch);
        }
    }
    tokens
}

/// The terms of each two neighbours in a run, or of its only character. Katakana becomes hiragana
/// only here, because until now the difference helps to tell words from grammar.
pub fn pairs(run: &[char]) -> Vec<String> {
    let as_hiragana = |character: &char| match character {
        'ァ'..='ヶ' => char::from_u32(u32::from(*character) - 0x60).unwrap_or(*character),
        other => *other,
    };
    run.windows(run.len().clamp(1, 2)).map(|pair| pair.iter().map(as_hiragana).collect()).collect()
}

/// Without differences of width, case, accent or the form of a Han character.
pub fn folded(text: &str) -> Vec<char> {
    let is_ornament = |character: &char| matches!(character, '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let plain = |character| match character {
        'đ' => 'd',
        'ı' => 'i',
        'ł' => 'l',
        'ø' => 'o',
        'ς' => 'σ',
        _ if is_han(character) => han::fold(character),
        _ => character,
    };
    fold(text).replace('ß', "ss").nfd().filter(|c| !is_ornament(c)).nfc().map(plain).collect()
}

fn push_words(tokens: &mut Vec<Token>, hyphenated: &[char]) {
    let word = |letters: &[char]| letters.iter().take(MAX_WORD_CHARS).collect::<String>();
    let parts: Vec<_> = hyphenated.split(|c| *c == '-').filter(|part| !part.is_empty()).collect();
    for part in &parts {
        tokens.push(Token::Word(word(part)));
        let pieces: Vec<_> =
            part.chunk_by(|a, b| a.is_numeric() == b.is_numeric()).map(word).collect();
        if pieces.len() == 2 {
            tokens.push(Token::Spelling(pieces));
        }
    }
    if parts.len() > 1 {
        tokens.push(Token::Spelling(vec![word(&parts.concat())]));
    }
}

fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || is_combining_mark(character)
}
