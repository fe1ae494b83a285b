//! What a case says about the last reply.

use std::iter;

use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::{Number, json};

use super::{
    fields::AnyOf,
    text::{mentions, shows_day},
};
use crate::domain::chat::outgoing::Outgoing;

#[derive(Debug, Clone)]
pub struct ExpectedReply {
    pub has: Vec<Mention>,
    pub lacks: Vec<Mention>,
    pub dates: Vec<NaiveDate>,
}

impl ExpectedReply {
    pub fn faults(&self, reply: &Outgoing) -> Vec<String> {
        let labels = reply.buttons.iter().map(|button| button.label.as_str());
        let shown = iter::once(reply.text.as_str()).chain(labels).collect::<Vec<_>>().join("\n");
        let lacking = self.has.iter().filter(|mention| !mention.is_in(&shown));
        let leaked = self.lacks.iter().filter(|mention| mention.is_in(&shown));
        let lacking_days = self.dates.iter().filter(|day| !shows_day(&shown, **day));
        (lacking.map(|mention| format!("the reply lacks {}", mention.quoted())))
            .chain(leaked.map(|mention| format!("the reply should not hold {}", mention.quoted())))
            .chain(lacking_days.map(|day| format!("the reply does not show the day {day}")))
            .collect()
    }
}

/// One fact, in each of the wordings that count as stating it.
#[derive(Debug, Clone, Deserialize)]
#[serde(from = "AnyOf<Wording>")]
pub struct Mention(Vec<String>);

#[derive(Deserialize)]
#[serde(untagged)]
enum Wording {
    Text(String),
    Number(Number),
}

impl From<AnyOf<Wording>> for Mention {
    fn from(wordings: AnyOf<Wording>) -> Self {
        let text = |wording| match wording {
            Wording::Text(text) => text,
            Wording::Number(number) => number.to_string(),
        };
        Self(wordings.into_vec().into_iter().map(text).collect())
    }
}

impl Mention {
    fn is_in(&self, text: &str) -> bool {
        self.0.iter().any(|wording| mentions(text, wording))
    }

    fn quoted(&self) -> String {
        self.0.iter().map(|wording| json!(wording).to_string()).collect::<Vec<_>>().join(" or ")
    }
}
