//! Finds a language's words and patterns in a text. The words and patterns themselves are in
//! `languages/`, which docs/languages.md describes.

mod amounts;
mod form;
mod letters;
mod lexicon;
mod matcher;
mod pattern;
mod sections;
#[cfg(test)]
mod tests;
mod values;
mod words;

#[cfg(test)]
pub use self::sections::lines;
pub use self::{
    amounts::{Amount, Unit},
    form::Form,
    lexicon::{Class, Entry},
    matcher::Match,
    pattern::Slot,
    words::Words,
};
