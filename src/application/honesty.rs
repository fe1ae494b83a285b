//! Checks a model's words against the journal and the records. It lives here, not in the loop, so
//! that every engine has it.

use super::turn::Turn;
use crate::{
    domain::{
        claims::{self, Claim, Purpose, Sentence},
        items,
        query::RecordQuery,
        record::{Record, Status},
        search,
        text::fold,
    },
    ports::StoreError,
};

/// What is left of a model's words once its claims are taken out.
pub struct Checked {
    pub text: String,
    /// Whether it claimed a write in a turn that made none.
    pub is_false: bool,
}

/// A claim is dropped even when it is true, because the receipt says it better. A true remark
/// about a record that was there before the turn stays.
pub async fn check(turn: &Turn, words: &str) -> Result<Checked, StoreError> {
    let sentences = claims::sentences(words);
    if sentences.iter().all(|sentence| sentence.claim.is_none()) {
        return Ok(Checked { text: words.trim().to_owned(), is_false: false });
    }
    let evidence = Evidence::gather(turn).await?;
    let (kept, dropped): (Vec<_>, Vec<_>) =
        sentences.into_iter().partition(|sentence| evidence.bears_out(sentence));
    let text: String = kept.iter().map(|sentence| sentence.text).collect();
    let says_something = text.contains(char::is_alphanumeric);
    Ok(Checked {
        text: if says_something { text.trim().to_owned() } else { String::new() },
        is_false: !evidence.has_written && !dropped.is_empty(),
    })
}

/// The grounds that a model could have for speaking of an existing record.
struct Evidence {
    purpose: Purpose,
    has_written: bool,
    /// What this turn's queries returned.
    found: Vec<Record>,
    /// The message is about an existing record: it names one, or points back at a recent write.
    has_subject: bool,
    /// The message asks for nothing that an existing record does not already hold.
    is_on_record: bool,
}

impl Evidence {
    async fn gather(turn: &Turn) -> Result<Self, StoreError> {
        let query =
            RecordQuery { text: Some(turn.text.clone()), limit: 5, ..RecordQuery::default() };
        let similar = turn.memory.query(&turn.notebook, &query).await?.records;
        let was_just_filed = turn.recent.iter().any(|earlier| !earlier.records.is_empty());
        let is_named = similar.iter().any(|record| share_named(&turn.text, record) >= 0.5);
        Ok(Self {
            purpose: claims::purpose(&turn.text),
            has_written: !turn.changes().is_empty(),
            found: turn.log().found.clone(),
            has_subject: is_named || (was_just_filed && claims::points_back(&turn.text)),
            is_on_record: similar.iter().any(|record| restates(&turn.text, record)),
        })
    }

    fn bears_out(&self, Sentence { text, claim }: &Sentence<'_>) -> bool {
        let Some(claim) = claim else { return true };
        let mut named = self.found.iter().filter(|record| share_named(text, record) >= 0.5);
        let looks_back = matches!(self.purpose, Purpose::CheckUp | Purpose::Acknowledgement);
        let is_confirmation = looks_back && self.has_subject;
        let was_looked_up = !self.found.is_empty();
        match claim {
            Claim::Receipt => {
                named.any(|record| !text.starts_with('✅') || record.status == Some(Status::Done))
            }
            Claim::State if was_looked_up && self.purpose != Purpose::Request => true,
            _ if self.has_written => false,
            Claim::State | Claim::Promise if self.purpose == Purpose::Question => true,
            Claim::Changed => is_confirmation,
            Claim::Saved if self.purpose == Purpose::Question => was_looked_up || self.has_subject,
            Claim::Saved | Claim::State | Claim::Promise => {
                is_confirmation
                    || self.is_on_record
                    || (self.purpose == Purpose::CheckUp && was_looked_up)
            }
        }
    }
}

/// The share of the record's terms that `text` has, counting only its opening if it is long.
fn share_named(text: &str, record: &Record) -> f32 {
    const OPENING_TERMS: usize = 12;
    let (said, mut own) = (search::query_terms(text), search::query_terms(record.content.as_str()));
    own.truncate(OPENING_TERMS);
    own.iter().filter(|term| said.contains(term)).count() as f32 / own.len().max(1) as f32
}

/// Yesterday's lunch does not make today's a repeat, nor does a finished task, nor one at
/// another time.
fn restates(message: &str, record: &Record) -> bool {
    let (message, content) = (fold(message), fold(record.content.as_str()));
    let adds_a_number = message.replace(&content, "").contains(char::is_numeric);
    let is_live = !record.kind.moves_money() && record.status != Some(Status::Done);
    share_named(&message, record) >= 1.0 && is_live && !adds_a_number && items::count(&message) == 1
}
