//! Times as people type them, in Chinese, Japanese and English.

mod iso;
mod reading;

pub use reading::{Context, Leaning, Mention, Reading, Unread};

use super::Moment;

/// Every time in a sentence, in order.
pub fn find(text: &str, context: Context) -> Vec<Mention> {
    let mut start = 0;
    let words = text.split(' ').filter_map(|word| {
        let span = start..start + word.len();
        start = span.end + 1;
        let reading = iso::read(word, context.zone).filter(|_| word.contains('-'))?;
        Some(Mention { spans: vec![span], reading: Ok(reading) })
    });
    words.collect()
}

/// Reads a phrase that is a time and nothing else.
pub fn read(phrase: &str, context: Context) -> Result<Reading, Unread> {
    iso::read(phrase, context.zone).ok_or(Unread::Nothing)
}

/// Reads a phrase that changes `current`.
pub fn amend(phrase: &str, current: Moment, context: Context) -> Result<Reading, Unread> {
    read(phrase, Context { now: current.start(context.zone), ..context })
}
