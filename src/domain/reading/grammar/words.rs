//! Text that is matched in a folded form and kept as it was typed.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{
    letters::{self, is_soft},
    lexicon::{Class, Entry, entries_at},
};
use crate::domain::{
    ledger::numerals,
    text::{
        language::{Language, is_han, is_kana},
        traditional::from_simplified,
    },
};

/// Nobody stacks more courtesies or particles than this, and the limit keeps the time linear.
const MAX_TRIMS: usize = 8;
/// No listed word is longer.
const MAX_WORD_LETTERS: usize = 32;
/// Stands in for a letter that must not be read.
const MASK: char = '〓';

/// Positions count characters, and are the same in `typed` and `keys`.
#[derive(Debug, Clone)]
pub struct Words {
    typed: Vec<char>,
    keys: Vec<char>,
    language: Language,
    /// Made when it is first needed, and shared by copies.
    index: Arc<OnceLock<Index>>,
}

#[derive(Debug, Clone)]
struct Index {
    /// For each position and the end, whether a word of a list or a pattern may start or end there.
    cuts: Vec<bool>,
    /// Quotations, and words that only look as if they held another.
    opaque: Vec<Range<usize>>,
    /// In order of their start.
    entries: Vec<Entry>,
    /// For each position, the first from there on that is not soft.
    solid: Vec<usize>,
}

impl Words {
    /// The hints decide the language of a text whose characters Chinese and Japanese share.
    pub fn new(text: &str, last: Language, region: Option<Language>) -> Self {
        let typed = letters::visible(text);
        let unspaced: String = typed.iter().filter(|it| is_han(**it) || is_kana(**it)).collect();
        let language = match unspaced.is_empty() {
            true => Language::English,
            false => Language::detect(&unspaced, Some(last), region),
        };
        let traditional = (language == Language::Chinese)
            .then(|| Vec::from_iter(from_simplified(&String::from_iter(&typed)).chars()))
            .filter(|converted| converted.len() == typed.len());
        let keys = traditional.as_ref().unwrap_or(&typed).iter().copied().map(letters::fold);
        Self { keys: keys.collect(), typed, language, index: Arc::default() }
    }

    pub fn typed(&self) -> String {
        String::from_iter(&self.typed)
    }

    pub fn key(&self) -> String {
        String::from_iter(&self.keys)
    }

    pub fn keys(&self) -> &[char] {
        &self.keys
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn is_blank(&self) -> bool {
        !self.keys.iter().any(|key| key.is_alphanumeric())
    }

    pub fn has_digits(&self) -> bool {
        self.keys.iter().any(char::is_ascii_digit)
    }

    /// About how much is said: a Latin word weighs as much as two Chinese characters.
    pub fn weight(&self) -> usize {
        let latin = self.keys.split(|key| !key.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let others = self.keys.iter().filter(|key| !key.is_ascii() && key.is_alphabetic());
        latin.count() * 2 + others.count()
    }

    /// As typed, but with nothing left to read in quotations and in words such as 五月天.
    pub fn readable(&self) -> String {
        let mut letters = self.typed.clone();
        for range in &self.index().opaque {
            letters.get_mut(range.clone()).unwrap_or_default().fill(MASK);
        }
        String::from_iter(letters)
    }

    // Looking words up.

    pub fn entries(&self, class: Class) -> impl DoubleEndedIterator<Item = &Entry> {
        self.index().entries.iter().filter(move |entry| entry.is(class))
    }

    /// The words of the class that lie inside no longer one of it.
    pub fn outermost(&self, class: Class) -> impl Iterator<Item = &Entry> {
        let holds = |outer: &Range<usize>, inner: &Range<usize>| {
            outer != inner && outer.start <= inner.start && inner.end <= outer.end
        };
        self.entries(class)
            .filter(move |word| !self.entries(class).any(|other| holds(&other.range, &word.range)))
    }

    pub fn has(&self, class: Class) -> bool {
        self.entries(class).next().is_some()
    }

    /// The longest word of the class that starts at `at`.
    pub fn starting(&self, class: Class, at: usize) -> Option<&Entry> {
        self.entries_from(at).iter().rfind(|entry| entry.is(class))
    }

    /// The longest word of the class that ends at `at`.
    pub fn ending(&self, class: Class, at: usize) -> Option<&Entry> {
        self.entries_before(at).find(|entry| entry.is(class) && entry.range.end == at)
    }

    /// The word of the class that is the whole text.
    pub fn whole(&self, class: Class) -> Option<&Entry> {
        self.starting(class, 0).filter(|entry| entry.range.end == self.len())
    }

    /// Shortest first.
    pub(super) fn entries_from(&self, at: usize) -> &[Entry] {
        self.entries_within(at..at + 1)
    }

    /// Those that start near enough before `at` to reach it.
    fn entries_before(&self, at: usize) -> impl Iterator<Item = &Entry> {
        self.entries_within(at.saturating_sub(MAX_WORD_LETTERS)..at).iter()
    }

    fn entries_within(&self, starts: Range<usize>) -> &[Entry] {
        let entries = &self.index().entries;
        let position = |at: usize| entries.partition_point(|entry| entry.range.start < at);
        entries.get(position(starts.start)..position(starts.end)).unwrap_or_default()
    }

    pub fn is_cut(&self, at: usize) -> bool {
        self.index().cuts.get(at).copied().unwrap_or_default()
    }

    /// The places between words, by a dictionary.
    pub fn word_edges(&self) -> Vec<usize> {
        letters::word_edges(&self.keys)
    }

    /// Whether no further Chinese character follows at once, so that what ends here is no modifier.
    pub fn ends_phrase(&self, at: usize) -> bool {
        let is_numeral = |key: &char| numerals::runs(&[*key]).len() == 1;
        self.keys.get(at).is_none_or(|next| !is_han(*next) || is_numeral(next))
    }

    /// Whether `at` lies inside the name of a thing, as the 花 of 豆花 does.
    pub fn is_inside_name(&self, at: usize) -> bool {
        self.entries_before(at).any(|name| name.is(Class::Category) && at < name.range.end)
    }

    /// Whether a person's name could lie there without cutting into another word.
    pub(super) fn may_be_name(&self, Range { start, end }: Range<usize>) -> bool {
        let is_inside_word = |at: usize| {
            self.is_inside_name(at)
                || self
                    .entries_before(at)
                    .any(|word| word.is(Class::NotPerson) && at < word.range.end)
        };
        // Hiragana straight after a kanji are that word's ending.
        let is_ending = matches!(self.keys.get(start.saturating_sub(1)..=start), Some([before, 'ぁ'..='ゖ']) if before.is_alphabetic());
        !is_inside_word(start) && !is_inside_word(end) && !is_ending
    }

    /// The first position from `at` on that holds more than space and punctuation.
    pub fn skip_soft(&self, at: usize) -> usize {
        self.index().solid.get(at).copied().unwrap_or(at)
    }

    // Making other texts of it.

    /// As much of the range as there is.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let range = range.start..range.end.min(self.len());
        if range == (0..self.len()) {
            return self.clone();
        }
        let part = |letters: &[char]| letters.get(range.clone()).unwrap_or_default().to_vec();
        let (typed, keys) = (part(&self.typed), part(&self.keys));
        Self { typed, keys, language: self.language, index: Arc::default() }
    }

    pub fn head(&self, end: usize) -> Self {
        self.slice(0..end)
    }

    pub fn tail(&self, start: usize) -> Self {
        self.slice(start..self.len())
    }

    /// Without the punctuation and emoji at either end.
    pub fn trimmed(&self) -> Self {
        let is_loose_dash = |at: usize| {
            let is_gap = |at: Option<usize>| self.keys.get(at?).filter(|key| **key != ' ');
            self.keys.get(at) == Some(&'-')
                && is_gap(at.checked_sub(1)).or(is_gap(Some(at + 1))).is_none()
        };
        let is_kept = |at: &usize| !self.keys.get(*at).is_some_and(|key| is_soft(*key));
        let mut kept = (0..self.len()).filter(|at| is_kept(at) && !is_loose_dash(*at));
        let first = kept.next();
        self.slice(first.unwrap_or(0)..kept.next_back().or(first).map_or(0, |last| last + 1))
    }

    /// Without the marks around it, if it is one quotation.
    pub fn unquoted(&self) -> Self {
        let is_quoted =
            matches!(self.keys[..], [a, .., b] if [a, b].into_iter().all(letters::is_quote));
        if is_quoted { self.slice(1..self.len() - 1) } else { self.clone() }
    }

    /// Without the words of the classes that it opens with. No longer word is cut into.
    pub fn trim_start(&self, classes: &[Class]) -> Self {
        self.peel(|rest| {
            let found = classes.iter().filter_map(|class| rest.starting(*class, 0));
            let end = found.map(|entry| entry.range.end).max()?;
            rest.may_part(end, end).then(|| rest.tail(end))
        })
    }

    /// Likewise at its end.
    pub fn trim_end(&self, classes: &[Class]) -> Self {
        self.peel(|rest| {
            let found = classes.iter().filter_map(|class| rest.ending(*class, rest.len()));
            let start = found.map(|entry| entry.range.start).min()?;
            rest.may_part(start, rest.len() - start).then(|| rest.head(start))
        })
    }

    pub fn trim(&self, classes: &[Class]) -> Self {
        self.trim_start(classes).trim_end(classes)
    }

    /// Without the particles and prepositions that tied the words to what has been taken out.
    pub fn untied(&self) -> Self {
        self.trim_start(&[Class::TieFirst]).trim_end(&[Class::TieLast])
    }

    /// What is left when the ranges are taken out.
    pub fn cut(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_by_key(|range| (range.start, usize::MAX - range.end));
        let (mut kept, mut position) = (self.head(0), 0);
        for range in ranges {
            if range.start >= position {
                kept = kept.join(&self.slice(position..range.start));
                position = range.end;
            }
        }
        kept.join(&self.tail(position)).trimmed()
    }

    /// With spaces in place of the ranges, so that what stood on either side stays apart.
    pub fn blanked(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut blanked = Self { index: Arc::default(), ..self.clone() };
        for range in ranges {
            blanked.typed.get_mut(range.clone()).unwrap_or_default().fill(' ');
            blanked.keys.get_mut(range).unwrap_or_default().fill(' ');
        }
        blanked
    }

    /// The stretches between the words of the classes.
    pub fn apart_from(&self, classes: &[Class]) -> Vec<Self> {
        let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
        while at < self.len() {
            let found = classes.iter().filter_map(|class| self.starting(*class, at));
            match found.map(|entry| entry.range.end).max() {
                Some(end) => {
                    pieces.push(self.slice(start..at).trimmed());
                    (start, at) = (end, end);
                }
                None => at += 1,
            }
        }
        pieces.push(self.tail(start).trimmed());
        pieces.retain(|piece| !piece.is_blank());
        pieces
    }

    /// The stretches between commas, full stops and wide gaps.
    pub fn clauses(&self) -> Vec<Self> {
        let is_break = |at: &usize| {
            matches!(
                self.keys.get(*at..),
                Some([',' | '、' | '。' | ';' | '\n', ..] | [' ', ' ', ..])
            )
        };
        let breaks = Vec::from_iter((0..self.len()).filter(is_break));
        let starts = [0].into_iter().chain(breaks.iter().map(|at| at + 1));
        let clauses = starts
            .zip(breaks.iter().copied().chain([self.len()]))
            .map(|(start, end)| self.slice(start..end).trimmed());
        clauses.filter(|clause| !clause.is_blank()).collect()
    }

    /// The clauses, which also end at each question mark and full stop, and keep it.
    pub fn sentences(&self) -> Vec<Self> {
        let ends_sentence = |key: &char| "?!.…,、。;\n".contains(*key);
        let mut start = 0;
        let sentences = self.keys.split_inclusive(ends_sentence).map(|sentence| {
            start += sentence.len();
            self.slice(start - sentence.len()..start)
        });
        sentences.filter(|sentence| !sentence.is_blank()).collect()
    }

    /// Whether it holds nothing but words of the classes.
    pub fn is_only(&self, classes: &[Class]) -> bool {
        self.apart_from(classes).is_empty()
    }

    /// Closes the gap that a cut has left, with a space unless Chinese or Japanese meet there.
    pub fn join(mut self, next: &Self) -> Self {
        let spaces = next.keys.iter().take_while(|key| **key == ' ').count();
        let mut was_spaced = false;
        while self.keys.pop_if(|key| *key == ' ').is_some() {
            self.typed.pop();
            was_spaced = true;
        }
        let next = next.tail(spaces);
        if let Some((left, right)) = self.keys.last().zip(next.keys.first())
            && !is_soft(*right)
            && (left.is_ascii_graphic() || right.is_ascii_graphic() || (was_spaced && spaces > 0))
        {
            self.typed.push(' ');
            self.keys.push(' ');
        }
        self.typed.extend(next.typed);
        self.keys.extend(next.keys);
        Self { index: Arc::default(), ..self }
    }

    /// With a space between the two, so that no word is made of their ends.
    pub fn beside(mut self, next: &Self) -> Self {
        let space = (!self.keys.is_empty()).then_some(' ');
        self.typed.extend(space.iter().chain(&next.typed));
        self.keys.extend(space.iter().chain(&next.keys));
        Self { index: Arc::default(), ..self }
    }

    fn peel(&self, step: impl Fn(&Self) -> Option<Self>) -> Self {
        let mut rest = self.trimmed();
        for _ in 0..MAX_TRIMS {
            let Some(shorter) = step(&rest) else { break };
            rest = shorter.trimmed();
        }
        rest
    }

    /// Whether a word of `length` letters may be taken off at `at`. One character is so often part
    /// of another word that the dictionary is asked.
    fn may_part(&self, at: usize, length: usize) -> bool {
        let sides = self.keys.get(at.saturating_sub(1)..=at).unwrap_or_default();
        let is_particle =
            matches!(sides, [left, 'ぁ'..='ゖ'] if is_han(*left)) && at + 1 == self.len();
        let is_unspaced =
            sides.len() == 2 && sides.iter().all(|it| is_han(*it) || is_kana(*it)) && !is_particle;
        let opens_word = self.starting(Class::Intact, at).is_some();
        !self.is_inside_name(at)
            && (length > 1 || opens_word || !is_unspaced || self.word_edges().contains(&at))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.keys, self.language))
    }
}

impl Index {
    fn of(keys: &[char], language: Language) -> Self {
        let mut cuts: Vec<bool> =
            (0..=keys.len()).map(|at| !letters::is_inside_token(keys, at)).collect();
        let is_whole = |entry: &Entry, cuts: &[bool]| {
            [entry.range.start, entry.range.end].iter().all(|at| cuts.get(*at) == Some(&true))
        };
        let mut entries: Vec<Entry> =
            (0..keys.len()).flat_map(|at| entries_at(keys, at, language)).collect();
        let is_split = |word: &Entry| {
            entries.iter().any(|it| it.is_on("intact.not") && it.range.start == word.range.start)
        };
        let intact = entries
            .iter()
            .filter(|it| it.is(Class::Intact) && is_whole(it, &cuts) && !is_split(it));
        let mut opaque = letters::quotations(keys);
        opaque.extend(intact.map(|entry| entry.range.clone()));
        for range in &opaque {
            cuts.get_mut(range.start + 1..range.end).unwrap_or_default().fill(false);
        }
        entries.retain(|entry| is_whole(entry, &cuts));
        let mut solid = vec![keys.len(); keys.len()];
        let mut next = keys.len();
        for (at, (key, solid)) in keys.iter().zip(&mut solid).enumerate().rev() {
            next = if is_soft(*key) { next } else { at };
            *solid = next;
        }
        Self { cuts, opaque, entries, solid }
    }
}
