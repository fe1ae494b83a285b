//! Phrases are read on Tuesday 23 February 2027 at 10:00 in Taipei, unless a test says otherwise.

mod changes;
mod phrases;
mod properties;
mod sentences;

use chrono_tz::{Asia::Taipei, Tz};

pub use self::properties::count_step;
use super::*;
use crate::domain::time::Moment;

fn at(now: &str, zone: Tz) -> Context {
    Context { now: Moment::parse(now, zone).unwrap().start(zone), zone, leaning: Leaning::Future }
}

fn tuesday() -> Context {
    at("2027-02-23T10:00", Taipei)
}

/// The start, end and rule, less the year 2027 and the seconds.
fn show(reading: Result<Timing, Unread>, zone: Tz) -> String {
    let reading = match reading {
        Ok(reading) => reading,
        Err(Unread::Partly(_)) => return "Partly".to_owned(),
        Err(other) => return format!("{other:?}"),
    };
    let moments = std::iter::once(reading.start).chain(reading.end);
    let moments = moments.map(|moment| {
        moment.to_iso(zone).chars().take(16).collect::<String>().replace("2027-", "")
    });
    moments
        .chain(reading.repeat.map(|repeat| repeat.as_str().to_owned()))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Each row is phrases between bars, and what every one of them means, both alone and when found.
#[track_caller]
fn check(context: Context, rows: &[(&str, &str)]) {
    let mut misread = Vec::new();
    for (phrases, expected) in rows {
        for phrase in phrases.split('|') {
            let found = find(phrase, context)
                .into_iter()
                .map(|mention| show(mention.reading, context.zone));
            let both =
                [show(read(phrase, context), context.zone), found.collect::<Vec<_>>().join(" & ")];
            if both != [*expected; 2] {
                misread.push(format!("{phrase}: {both:?}"));
            }
        }
    }
    assert_eq!(misread, [""; 0]);
}
