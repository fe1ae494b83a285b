//! How well the words that a user gives for a record fit its content.

use std::collections::BTreeSet;

use super::{
    grammar::{Class, Words},
    words_of,
};
use crate::domain::{
    chat::wording::Calendar,
    record::{Record, operation::Name},
    search,
    text::language::{is_han, is_kana},
};

/// A long note is known by its opening.
const MAX_LETTERS: usize = 200;

/// So much may stand beside a name and leave it in no doubt.
const MAX_OTHER_WEIGHT: usize = 6;

/// From the worst fit to the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unlike,
    /// They share a word, and each has one that the other lacks: 汽車保險 and 機車保險.
    Near,
    /// The name has every word of the record, and more.
    Wider,
    /// The record has every word of the name, and more.
    Within,
    Same,
}

impl Likeness {
    pub fn of(name: &Name, record: &Record, calendar: Calendar) -> Self {
        let content: String = record.content.as_str().chars().take(MAX_LETTERS).collect();
        // 「繳電費 3184」 is paid by 「電費繳了」.
        let content = content.replace(|letter: char| name.is_deed && letter.is_ascii_digit(), "");
        let amount = name.amount.filter(|_| record.money.is_some()).map(|it| it.to_string());
        let words = amount.map_or(name.words.clone(), |amount| name.words.replace(&amount, " "));
        let [said, stored] = [words, content].map(|text| Terms::of(&words_of(&text, calendar)));
        let has_other_verb = !stored.verbs.is_empty() && said.verbs.is_disjoint(&stored.verbs);
        if !said.meets(&stored) || (name.is_deed && has_other_verb) {
            return Self::Unlike;
        }
        match (said.share_in(&stored), stored.share_in(&said)) {
            (1.0, 1.0) if said.verbs.is_empty() == stored.verbs.is_empty() => Self::Same,
            (1.0, _) => Self::Within,
            (0.3.., 1.0) | (0.8.., 0.8..) => Self::Wider,
            _ => Self::Near,
        }
    }

    /// How well a sentence, which may say much else, names the record. `None` if it does not.
    pub fn of_mention(sentence: &str, record: &Record, calendar: Calendar) -> Option<u16> {
        let content: String = record.content.as_str().chars().take(MAX_LETTERS).collect();
        let stored = Terms::of(&words_of(&content, calendar));
        let fit = |text: &str| {
            let said = Terms::of(&words_of(text, calendar));
            let (of_said, of_stored) = (said.share_in(&stored), stored.share_in(&said));
            let is_named =
                of_said.max(of_stored) > 0.99 || (of_stored > 0.6 && of_said + of_stored > 1.0);
            let meets =
                said.meets(&stored) || stored.meets(&said) || (of_said > 0.99 && text == sentence);
            (is_named && meets).then_some(((of_said + of_stored) * 100.0) as u16)
        };
        // In Chinese and Japanese a space or a comma ends a clause, and one of those may be the name.
        let clauses = sentence.split([' ', '，', '、', '。']).filter(|clause| !clause.is_ascii());
        fit(sentence).or_else(|| clauses.filter_map(fit).max().map(|fit| fit / 2))
    }

    /// Whether the sentence holds little beside the record's name.
    pub fn is_all_said(sentence: &str, record: &Record, calendar: Calendar) -> bool {
        let content: String = record.content.as_str().chars().take(MAX_LETTERS).collect();
        let [said, stored] = [sentence, &content].map(|text| words_of(text, calendar));
        let share = Terms::of(&said).share_in(&Terms::of(&stored));
        let weight =
            said.apart_from(&[Class::Filler, Class::That]).iter().map(Words::weight).sum::<usize>();
        weight <= stored.weight() + MAX_OTHER_WEIGHT && (share >= 0.5 || weight <= MAX_OTHER_WEIGHT)
    }

    /// The share of the words that the text has.
    pub(super) fn share(words: &Words, text: &Words) -> f32 {
        Terms::of(words).share_in(&Terms::of(text))
    }

    /// Whether the name has no words of its own: 「明天的行程」.
    pub fn is_nameless(name: &Name, calendar: Calendar) -> bool {
        let words = words_of(&name.words, calendar);
        words.is_only(&[Class::Filler, Class::That, Class::Generic, Class::Container, Class::Alert])
    }
}

/// A text as the things that it names, apart from its verbs and its grammar.
struct Terms {
    key: String,
    runs: Vec<Run>,
    /// The families of its verbs, such as `buy` for "got" and 買.
    verbs: BTreeSet<&'static str>,
}

/// Letters of one script that stand together.
struct Run {
    script: Script,
    /// A Latin word's stem.
    text: String,
    /// How many of its letters are of a word such as 費 or "bill", which may be left out.
    optional: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Latin,
    Han,
    Katakana,
    Hiragana,
}

impl Terms {
    fn of(words: &Words) -> Self {
        let verbs = words.entries(Class::Verb).map(|verb| verb.value()).collect();
        let grammar = [Class::Filler, Class::That, Class::Container, Class::Alert, Class::Verb];
        // A record such as 「掃除」 is nothing but a verb.
        let pieces = [&grammar[..], &[Class::Filler], &[]].map(|classes| words.apart_from(classes));
        let runs = pieces.iter().map(|pieces| Vec::from_iter(pieces.iter().flat_map(Run::all)));
        let runs = runs
            .into_iter()
            .find(|runs| runs.iter().any(Run::counts))
            .or_else(|| Some(Run::all(words)));
        Self { key: words.key(), runs: runs.unwrap_or_default(), verbs }
    }

    /// Whether they share more than a stray character.
    fn meets(&self, other: &Self) -> bool {
        self.runs.iter().any(|run| {
            match (run.script, Vec::from_iter(run.text.chars()).as_slice()) {
                (Script::Han, [_]) => other.runs.iter().any(|its| its.text == run.text),
                (Script::Han, letters) => {
                    letters.windows(2).any(|pair| other.key.contains(&String::from_iter(pair)))
                }
                (Script::Hiragana, [] | [_] | [_, _]) => false,
                _ => run.optional == 0 && other.has_word(run),
            }
        })
    }

    /// The share of its letters and words that `other` has.
    fn share_in(&self, other: &Self) -> f32 {
        let has_telling = self.runs.iter().any(Run::counts);
        let (mut found, mut all) = (0_u16, 0_u16);
        for run in self.runs.iter().filter(|run| run.counts() || !has_telling) {
            let letters = run.text.chars().rev().skip(run.optional);
            let terms = match run.script {
                Script::Han => letters.map(|letter| other.key.contains(letter)).collect(),
                _ => vec![other.has_word(run); 2],
            };
            terms
                .into_iter()
                .for_each(|is_found| (found, all) = (found + u16::from(is_found), all + 1));
        }
        f32::from(found) / f32::from(all.max(1))
    }

    fn has_word(&self, word: &Run) -> bool {
        match word.script {
            Script::Latin => search::query_terms(&self.key).contains(&word.text),
            _ => self.key.contains(&word.text),
        }
    }
}

impl Run {
    fn all(words: &Words) -> Vec<Self> {
        let (mut runs, mut end) = (Vec::new(), 0);
        for letters in words.keys().chunk_by(|a, b| Script::of(*a) == Script::of(*b)) {
            end += letters.len();
            let Some(script) = letters.first().and_then(|first| Script::of(*first)) else {
                continue;
            };
            let text = String::from_iter(letters);
            let generic = words.ending(Class::Generic, end).map_or(0, |it| it.range.len());
            // 電費 without its 費 would be too little to go by.
            let is_optional = letters.len() <= generic || letters.len() - generic > 1;
            runs.push(Self {
                text: match script {
                    Script::Latin => search::query_terms(&text).pop().unwrap_or(text),
                    _ => text,
                },
                script,
                optional: if is_optional { generic.min(letters.len()) } else { 0 },
            });
        }
        runs
    }

    /// Hiragana are mostly grammar.
    fn counts(&self) -> bool {
        match self.script {
            Script::Hiragana => false,
            Script::Han => self.optional < self.text.chars().count(),
            Script::Latin | Script::Katakana => self.optional == 0,
        }
    }
}

impl Script {
    fn of(letter: char) -> Option<Self> {
        match letter {
            'ぁ'..='ゖ' => Some(Self::Hiragana),
            _ if is_kana(letter) => Some(Self::Katakana),
            _ if is_han(letter) => Some(Self::Han),
            _ => letter.is_alphanumeric().then_some(Self::Latin),
        }
    }
}
