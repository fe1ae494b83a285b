//! What a case says about the rows of `mishu agenda --json`.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, de::Error};

use super::{
    pairing::pair_off,
    span::{Span, is_at},
    text::contains,
};
use crate::domain::time::{Moment, TimeError};

/// Every occurrence, within the span, of the records whose content holds some words.
#[derive(Debug, Clone)]
pub struct ExpectedAgenda {
    pub span: Span,
    words: String,
    starts: Vec<Moment>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with has, from, to and starts")]
pub struct AgendaJson {
    has: String,
    from: String,
    to: String,
    starts: Vec<String>,
}

#[derive(Deserialize)]
struct PrintedRow {
    content: String,
    start: String,
}

impl ExpectedAgenda {
    pub fn read(json: AgendaJson, now: DateTime<Utc>, zone: Tz) -> Result<Self, TimeError> {
        let starts = json.starts.iter().map(|start| Moment::parse(start, zone));
        Ok(Self {
            span: Span::read(&json.from, &json.to, now, zone)?,
            starts: starts.collect::<Result<_, _>>()?,
            words: json.has,
        })
    }

    /// `printed` is the output of `mishu agenda --json` for the span.
    pub fn faults(&self, printed: &str, zone: Tz) -> serde_json::Result<Vec<String>> {
        let mut starts = Vec::new();
        for line in printed.lines() {
            let row: PrintedRow = serde_json::from_str(line)?;
            if contains(&row.content, &self.words) {
                starts.push(Moment::parse(&row.start, zone).map_err(serde_json::Error::custom)?);
            }
        }
        let unpaired =
            pair_off(&self.starts, &starts, |expected, actual| is_at(*actual, *expected, zone));
        let fault = |(verb, starts): (&str, Vec<&Moment>)| {
            let times: Vec<_> = starts.iter().map(|start| start.to_iso(zone)).collect();
            format!("the agenda {verb} {:?} on {}", self.words, times.join(", "))
        };
        let sides = [("lacks", unpaired.missing), ("should not hold", unpaired.unexpected)];
        Ok(sides.into_iter().filter(|(_, starts)| !starts.is_empty()).map(fault).collect())
    }
}
