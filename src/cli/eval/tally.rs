//! Counts how cases ended, in all and by group.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::stage::Outcome;
use crate::domain::{
    formats::eval::{Case, Tier, Verdict},
    text::language::Language,
};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub right: usize,
    pub missed: usize,
    pub wrong: usize,
}

impl Tally {
    pub fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome<'a>>) -> Self {
        let mut tally = Self::default();
        for outcome in outcomes {
            match outcome.verdict {
                Verdict::Right => tally.right += 1,
                Verdict::Missed => tally.missed += 1,
                Verdict::Wrong => tally.wrong += 1,
            }
        }
        tally
    }

    pub fn cases(self) -> usize {
        self.right + self.missed + self.wrong
    }

    /// `count` as a fraction of the cases, if there are any.
    pub fn share(self, count: usize) -> Option<f64> {
        (self.cases() > 0).then(|| count as f64 / self.cases() as f64)
    }
}

/// The name of a language, tier or kind, with the tally of its cases.
pub type Group<'a> = (&'a str, Tally);

pub fn by_language(outcomes: &[Outcome]) -> Vec<Group<'static>> {
    let tags = Language::VARIANTS.iter().map(|language| language.tag());
    grouped(outcomes, tags, |case, tag| case.language.tag() == tag)
}

pub fn by_tier(outcomes: &[Outcome]) -> Vec<Group<'static>> {
    let names = Tier::VARIANTS.iter().map(<&str>::from);
    grouped(outcomes, names, |case, name| <&str>::from(case.tier) == name)
}

/// In alphabetical order. A case without a kind is in no group.
pub fn by_kind<'a>(outcomes: &[Outcome<'a>]) -> Vec<Group<'a>> {
    let kinds: BTreeSet<_> = outcomes.iter().filter_map(|it| it.case.kind.as_deref()).collect();
    grouped(outcomes, kinds, |case, kind| case.kind.as_deref() == Some(kind))
}

/// Groups without a case are left out.
fn grouped<'a>(
    outcomes: &[Outcome],
    names: impl IntoIterator<Item = &'a str>,
    belongs: fn(&Case, &str) -> bool,
) -> Vec<Group<'a>> {
    let group = |name| (name, Tally::of(outcomes.iter().filter(|it| belongs(it.case, name))));
    names.into_iter().map(group).filter(|(_, tally)| tally.cases() > 0).collect()
}
