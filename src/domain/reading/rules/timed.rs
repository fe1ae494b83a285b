//! Takes the time out of a sentence.

use super::words::Words;
use crate::domain::{
    chat::wording::Calendar,
    time::{
        Moment,
        phrase::{self, Context, Leaning, Mention, Timing, Unread},
    },
};

pub struct Timed {
    /// The sentence without the time in `when`. Any other time stays, so that it is not lost.
    pub rest: Words,
    pub when: Option<Result<Timing, Unread>>,
    /// There is at most one time, and it was read in full.
    pub is_clear: bool,
}

impl Timed {
    pub fn new(words: &Words, calendar: Calendar, leaning: Leaning) -> Self {
        let mentions = phrase::find(words.typed(), context(calendar, leaning));
        let chosen = (mentions.iter().find(|mention| mention.reading.is_err()))
            .or_else(|| {
                mentions.iter().find(|mention| mention.reading.as_ref().is_ok_and(has_clock))
            })
            .or(mentions.first());
        Self {
            rest: chosen.map_or_else(|| words.clone(), |mention| cut(words.typed(), mention)),
            when: chosen.map(|mention| mention.reading.clone()),
            is_clear: mentions.len() <= 1 && mentions.iter().all(|mention| mention.reading.is_ok()),
        }
    }

    pub fn reading(&self) -> Option<&Timing> {
        self.when.as_ref()?.as_ref().ok()
    }
}

pub fn context(calendar: Calendar, leaning: Leaning) -> Context {
    Context { now: calendar.now, zone: calendar.locale.zone, leaning }
}

pub fn has_clock(reading: &Timing) -> bool {
    matches!(reading.start, Moment::Instant(_))
}

fn cut(text: &str, mention: &Mention) -> Words {
    let starts = std::iter::once(0).chain(mention.spans.iter().map(|span| span.end));
    let ends = mention.spans.iter().map(|span| span.start).chain([text.len()]);
    let kept = starts.zip(ends).filter_map(|(start, end)| text.get(start..end));
    kept.fold(Words::default(), |all, piece| all.join(&Words::new(piece))).trimmed()
}
