//! The notation of `languages/*/patterns.txt`, compiled to steps.

use strum::EnumString;

/// One line of a form.
#[derive(Debug)]
pub struct Pattern {
    pub steps: Vec<Step>,
    pub force: Force,
    /// What follows the dot in the section's name.
    pub value: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Force {
    Sure,
    /// `?`: the same words are often meant otherwise.
    Guess,
    /// `!`: a text that matches is not of this form, whatever else matches.
    Exception,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Text(Vec<char>),
    /// `<list>`: any word of the list.
    List(&'static str),
    /// `~ed`: a Latin word with this ending.
    Ending(Vec<char>),
    /// `_`: a space, a punctuation mark or an end of the text.
    Gap,
    /// `{slot}`, or `*`.
    Fill(Slot),
    /// Try the next step, and then the one that is so many further on.
    Fork(usize),
    Jump(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Slot {
    /// `*`: any text, or none.
    Anything,
    // Any words.
    Name,
    Text,
    Before,
    After,
    // Words that have to be a value of their kind.
    Number,
    When,
    /// A time that is being replaced.
    Former,
    /// A time, an amount or a currency.
    Value,
    Length,
    Clock,
    /// How long before its time a record reminds.
    Ahead,
    Zone,
    Language,
    Currency,
    Category,
    Person,
    /// One name, or several with "and" or commas between them.
    People,
    /// A whole number in any script.
    Count,
}

impl Slot {
    pub fn is_free(self) -> bool {
        matches!(self, Self::Anything | Self::Name | Self::Text | Self::Before | Self::After)
    }
}

impl Pattern {
    /// `None` if a bracket is not closed or a slot is unknown.
    pub fn compile(line: &'static str, value: &'static str) -> Option<Self> {
        let (force, mut rest) = match line.split_once(' ') {
            Some(("?", rest)) => (Force::Guess, rest),
            Some(("!", rest)) => (Force::Exception, rest),
            _ => (Force::Sure, line),
        };
        let steps = alternatives(&mut rest)?;
        rest.is_empty().then_some(Self { steps, force, value })
    }
}

/// `a|b|c`, up to a closing bracket or the end.
fn alternatives(rest: &mut &'static str) -> Option<Vec<Step>> {
    let first = sequence(rest)?;
    let Some(after_bar) = rest.strip_prefix('|') else { return Some(first) };
    *rest = after_bar;
    let others = alternatives(rest)?;
    let (fork, jump) = (Step::Fork(first.len() + 2), Step::Jump(others.len() + 1));
    Some([vec![fork], first, vec![jump], others].concat())
}

fn sequence(rest: &mut &'static str) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    loop {
        *rest = rest.trim_start();
        let mut letters = rest.chars();
        let Some(first) = letters.next().filter(|first| !"|)]".contains(*first)) else {
            return Some(steps);
        };
        let word = std::mem::replace(rest, letters.as_str());
        match first {
            '(' => steps.extend(group(rest, ')')?),
            '[' => {
                let optional = group(rest, ']')?;
                // Free text is left out if it can be, and anything else is taken if it can be.
                let past = optional.len() + 1;
                match optional.first() {
                    Some(Step::Fill(slot)) if slot.is_free() => {
                        steps.extend([Step::Fork(2), Step::Jump(past)]);
                    }
                    _ => steps.push(Step::Fork(past)),
                }
                steps.extend(optional);
            }
            '<' => steps.push(Step::List(name(rest, '>')?)),
            '{' => steps.push(Step::Fill(name(rest, '}')?.parse().ok()?)),
            '*' => steps.push(Step::Fill(Slot::Anything)),
            '_' => steps.push(Step::Gap),
            '~' => steps.push(Step::Ending(literal(rest))),
            _ => {
                *rest = word;
                steps.push(Step::Text(literal(rest)));
            }
        }
    }
}

fn group(rest: &mut &'static str, close: char) -> Option<Vec<Step>> {
    let steps = alternatives(rest)?;
    *rest = rest.strip_prefix(close)?;
    Some(steps)
}

fn name(rest: &mut &'static str, close: char) -> Option<&'static str> {
    let (name, after) = rest.split_once(close)?;
    *rest = after;
    Some(name)
}

fn literal(rest: &mut &'static str) -> Vec<char> {
    let end = rest.find(|letter| " |()[]<{*_".contains(letter)).unwrap_or(rest.len());
    let (text, after) = rest.split_at(end);
    *rest = after;
    text.replace('⏎', "\n").chars().collect()
}
