//! Every language has what the code and its own patterns ask for, and nothing else.

use std::{collections::BTreeSet, fs};

use strum::VariantArray;

use super::{
    Class, Form, Slot, Words, form, letters, lines,
    matcher::run,
    pattern::{Pattern, Step},
};
use crate::domain::text::language::Language;

fn file(language: Language, name: &str) -> String {
    fs::read_to_string(format!(
        "{}/languages/{}/{name}",
        env!("CARGO_MANIFEST_DIR"),
        language.tag()
    ))
    .unwrap()
}

fn names(file: &str) -> BTreeSet<&str> {
    lines(file).map(|(section, _)| section.split('.').next().unwrap()).collect()
}

#[test]
fn every_language_has_every_form_and_each_line_compiles() {
    let forms: BTreeSet<&str> = Form::VARIANTS.iter().map(<&str>::from).collect();
    for language in Language::VARIANTS {
        assert_eq!(names(form::source(*language)), forms, "{language:?}");
        for (_, line) in lines(form::source(*language)) {
            assert!(Pattern::compile(line, "").is_some(), "{line}");
        }
    }
}

#[test]
fn every_language_has_exactly_the_lists_that_are_asked_for() {
    for language in Language::VARIANTS {
        let patterns = Form::VARIANTS.iter().flat_map(|form| form.patterns(*language));
        let in_patterns = patterns.flat_map(|it| &it.steps).filter_map(|step| match step {
            Step::List(name) => name.split('.').next(),
            _ => None,
        });
        let mut wanted: BTreeSet<&str> =
            Class::VARIANTS.iter().map(<&str>::from).chain(in_patterns).collect();
        wanted.remove("category");
        let words = file(*language, "words.txt");
        let odd = Vec::from_iter(wanted.symmetric_difference(&names(&words)).copied());
        assert_eq!(odd, [""; 0], "{language:?}");
    }
}

#[test]
fn every_word_is_written_as_it_is_matched() {
    for language in Language::VARIANTS {
        for name in ["words.txt", "categories.txt", "patterns.txt"] {
            for (_, line) in lines(&file(*language, name)) {
                assert_eq!(String::from_iter(line.chars().map(letters::fold)), line);
            }
        }
    }
}

fn english(text: &str) -> Words {
    Words::new(text, Language::English, None)
}

#[test]
fn a_pattern_matches_whole_words_of_the_whole_text() {
    let pattern = Pattern::compile("[please] (move|push) {name} to {when}", "").unwrap();
    let read = |text| {
        let words = english(text);
        run(&pattern, &words).map(|it| [Slot::Name, Slot::When].map(|slot| it.words(slot).typed()))
    };
    assert_eq!(read("Move trip to Rome to Friday!").unwrap(), ["trip to Rome", "Friday"]);
    for text in ["remove it to Friday", "move it to Friday maybe", r#"move "it to Friday""#] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn many_wildcards_do_not_multiply_the_work() {
    // Trying every way of dividing the text would take longer than any test may.
    let pattern = Pattern::compile("* a * a * a * a * a * a * b", "").unwrap();
    assert!(run(&pattern, &english(&"a ".repeat(10_000))).is_none());
}
