//! A place among the tokens of a sentence.

use std::ops::Range;

use chrono::{NaiveTime, Timelike};

use super::{
    Context, Leaning,
    lexer::{Lexeme, lex},
    point::Clock,
    token::Token,
};
use crate::domain::{
    text::language::Language,
    time::{holiday::Holiday, zones},
};

/// Whether a text is known to be a time, which settles every doubt about its words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Sentence,
    Phrase,
}

pub struct Sentence<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme>,
    tokens: Vec<Token>,
    pub scope: Scope,
    pub language: Language,
    pub leaning: Leaning,
    /// Whether 3/4 is the third of April where the user lives.
    pub day_first: bool,
    pub now: Clock,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub sentence: &'a Sentence<'a>,
    pub at: usize,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, scope: Scope, context: Context) -> Self {
        let lexemes = lex(text);
        let language = match text.chars().any(|letter| matches!(letter, 'ぁ'..='ヿ' | '一'..='鿿'))
        {
            true if Language::detect(text, None, zones::language_of(context.zone))
                == Language::Japanese =>
            {
                Language::Japanese
            }
            true => Language::Chinese,
            false => Language::English,
        };
        // Japan keeps the seventh night by the Western calendar.
        let tokens = lexemes.iter().map(|lexeme| match (lexeme.token, language) {
            (Token::Feast(Holiday::Lunar(7, 7)), Language::Japanese) => {
                Token::Feast(Holiday::Fixed(7, 7))
            }
            (token, _) => token,
        });
        let region = context.zone.name().split('/').next();
        let time: NaiveTime = context.now.with_timezone(&context.zone).time();
        let seconds = (time.num_seconds_from_midnight() % 3600).into();
        Self {
            text,
            tokens: tokens.collect(),
            lexemes,
            scope,
            language,
            leaning: context.leaning,
            day_first: matches!(region, Some("Europe" | "Australia" | "Africa")),
            now: Clock { seconds, padded: true, ..Clock::at(time.hour()) },
        }
    }

    /// Makes prose of tokens that have been read.
    pub fn pass_over(&mut self, tokens: Range<usize>) {
        self.tokens.get_mut(tokens).unwrap_or_default().fill(Token::Other);
    }

    pub fn start(&'a self) -> Cursor<'a> {
        Cursor { sentence: self, at: 0 }
    }

    /// The bytes that a run of tokens covers.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let lexemes = self.lexemes.get(tokens).unwrap_or_default();
        lexemes
            .first()
            .zip(lexemes.last())
            .map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }

    pub fn words(&self, tokens: Range<usize>) -> &str {
        self.text.get(self.span(tokens)).unwrap_or_default()
    }
}

impl<'a> Cursor<'a> {
    pub fn rest(self) -> &'a [Token] {
        #[cfg(test)]
        super::tests::count_step();
        self.sentence.tokens.get(self.at..).unwrap_or_default()
    }

    pub fn token(self) -> Token {
        self.rest().first().copied().unwrap_or(Token::Stop)
    }

    /// The word that the token was read from.
    pub fn word(self) -> &'a str {
        self.sentence.words(self.at..self.at + 1)
    }

    /// The token `count` places before this one.
    pub fn back(self, count: usize) -> Token {
        self.at.checked_sub(count).map_or(Token::Stop, |at| Self { at, ..self }.token())
    }

    pub fn skip(self, count: usize) -> Self {
        Self { at: self.at + count, ..self }
    }

    /// Passes over the next token if it is one of `tokens`.
    pub fn over(self, tokens: &[Token]) -> Self {
        self.skip(tokens.contains(&self.token()).into())
    }

    /// Whether no space parts this token from the one before.
    pub fn touches(self) -> bool {
        let before = self.at.checked_sub(1).and_then(|at| self.sentence.lexemes.get(at));
        before
            .zip(self.sentence.lexemes.get(self.at))
            .is_some_and(|(a, b)| a.span.end >= b.span.start)
    }

    /// Whether the next `count` tokens have no space among them.
    pub fn is_solid(self, count: usize) -> bool {
        (1..count).all(|ahead| self.skip(ahead).touches())
    }

    pub fn is_doubtful(self) -> bool {
        !self.is_phrase()
            && self.sentence.lexemes.get(self.at).is_some_and(|lexeme| lexeme.doubtful)
    }

    pub fn is_phrase(self) -> bool {
        self.sentence.scope == Scope::Phrase
    }

    pub fn is_english(self) -> bool {
        self.sentence.language == Language::English
    }

    pub fn is_japanese(self) -> bool {
        self.sentence.language == Language::Japanese
    }
}
