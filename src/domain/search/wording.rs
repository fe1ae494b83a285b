//! What one wording of a query asks of a record.

use std::collections::BTreeMap;

use super::{
    english,
    grammar::{self, Role},
    tokens::{Script, Token, pairs, tokens},
};

/// Sharing this many letters of kana or Thai says as much as sharing two Han characters. Fewer
/// would let パスポート find レポート.
const KEY_LETTERS: usize = 4;

/// What a term adds to a score, against 1 for a word or a Han character. Pairs overlap, and so
/// would otherwise count each character several times.
const DENSE_PAIR: f64 = 0.6;
const LETTER_PAIR: f64 = 0.4;
const HINT: f64 = 0.25;

#[derive(Default)]
pub struct Wording {
    /// A record is a hit if it has every term of one key. Only the pieces that say most give
    /// keys, so that grammar or one shared character helps to rank a hit but never makes one.
    pub keys: Vec<Vec<String>>,
    /// A whole match has all of these, which leave out grammar.
    pub required: Vec<String>,
    /// What each term adds to a hit's score, before its rarity is counted.
    pub weights: BTreeMap<String, f64>,
}

impl Wording {
    /// `None` if the text has no letter or digit.
    pub fn read(text: &str) -> Option<Self> {
        let mut wording = Self::default();
        let (mut keys, mut everything) = (Vec::new(), Vec::new());
        for token in tokens(text) {
            match token {
                Token::Word(word) => {
                    let (term, role) = (english::stem(&word), english::role(&word));
                    wording.add(vec![term.clone()], role, 1.0);
                    keys.push((role, vec![term.clone()]));
                    everything.push(term);
                }
                Token::Spelling(words) => {
                    let terms: Vec<_> = words.iter().map(|word| english::stem(word)).collect();
                    wording.weigh(terms.clone(), HINT);
                    keys.push((Role::Subject, terms));
                }
                Token::Run(run) => {
                    wording.weigh(pairs(&run), HINT);
                    for (piece, role) in grammar::pieces(&run) {
                        wording.add_piece(&piece, role);
                        keys.extend(piece_keys(&piece).map(|key| (role, key)));
                    }
                    everything.extend(pairs(&run));
                }
            }
        }
        match keys.iter().map(|(role, _)| *role).max()? {
            // "The Who" is all grammar, and so must be found as it is.
            _ if wording.required.is_empty() => wording.required = everything,
            best => wording
                .keys
                .extend(keys.into_iter().filter_map(|(role, key)| (role == best).then_some(key))),
        }
        Some(wording)
    }

    fn add_piece(&mut self, piece: &[char], role: Role) {
        if role != Role::Grammar {
            let dense = piece.iter().filter(|character| Script::is_dense(**character));
            self.weigh(dense.map(char::to_string), 1.0);
        }
        let pairs = pairs(piece);
        self.add(
            pairs,
            role,
            if piece.iter().any(|c| Script::is_dense(*c)) { DENSE_PAIR } else { LETTER_PAIR },
        );
    }

    fn add(&mut self, terms: Vec<String>, role: Role, weight: f64) {
        if role == Role::Grammar {
            self.weigh(terms, HINT);
        } else {
            self.required.extend(terms.clone());
            self.weigh(terms, weight);
        }
    }

    fn weigh(&mut self, terms: impl IntoIterator<Item = String>, weight: f64) {
        for term in terms {
            let known = self.weights.entry(term).or_default();
            *known = known.max(weight);
        }
    }
}

/// Every stretch of the piece that is long enough to be a word, or else all of it.
fn piece_keys(piece: &[char]) -> impl Iterator<Item = Vec<String>> {
    let key_from = |start| {
        let mut letters = 0;
        let rest = piece.get(start..)?;
        let last = rest.iter().position(|character| {
            letters += if Script::is_dense(*character) { KEY_LETTERS / 2 } else { 1 };
            letters >= KEY_LETTERS
        })?;
        rest.get(..=last).map(pairs)
    };
    (0..piece.len()).filter_map(key_from).chain([pairs(piece)])
}
