//! The repeat column, which holds the rule and what is skipped: `FREQ=DAILY except 2027-03-15`.

use itertools::Itertools;

use crate::domain::{record::Record, series::exceptions::Gap, time::Repeat};

const EXCEPT: &str = " except ";

pub fn write(record: &Record) -> String {
    match (&record.repeat, record.exceptions.skipped.as_slice()) {
        (None, _) => String::new(),
        (Some(rule), []) => rule.as_str().to_owned(),
        (Some(rule), gaps) => format!("{}{EXCEPT}{}", rule.as_str(), gaps.iter().join(", ")),
    }
}

/// A mistyped date is left out, and does not cost the series its rule.
pub fn read(text: &str) -> Option<(Repeat, Vec<Gap>)> {
    let text = text.to_ascii_lowercase();
    let (rule, gaps) = text.split_once(EXCEPT.trim_end()).unwrap_or((&text, ""));
    Some((Repeat::parse(rule).ok()?, gaps.split(',').filter_map(|gap| gap.parse().ok()).collect()))
}
