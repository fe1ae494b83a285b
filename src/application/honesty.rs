//! Checks a model's words against the journal and the records. It lives here, not in the loop, so
//! that every engine has it.

use super::turn::Turn;
use crate::{
    domain::{
        claims::{self, Claim},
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
    let has_written = !turn.changes().is_empty();
    let evidence = Evidence::gather(turn).await?;
    let stands = |claim: Claim| match claim {
        Claim::Receipt => evidence.was_looked_up,
        Claim::Earlier => evidence.was_looked_up || (!has_written && evidence.is_on_record),
        _ if has_written => false,
        _ if claims::only_asks(&turn.text) => {
            evidence.was_looked_up || evidence.was_just_filed || evidence.is_on_record
        }
        Claim::Saved => evidence.is_on_record,
        Claim::Changed => false,
    };
    let (kept, dropped): (Vec<_>, Vec<_>) =
        sentences.into_iter().partition(|sentence| sentence.claim.is_none_or(stands));
    let text: String = kept.iter().map(|sentence| sentence.text).collect();
    let says_something = text.contains(char::is_alphanumeric);
    Ok(Checked {
        text: if says_something { text.trim().to_owned() } else { String::new() },
        is_false: !has_written && !dropped.is_empty(),
    })
}

/// The grounds that a model could have for speaking of an existing record.
struct Evidence {
    /// A query in this turn found something.
    was_looked_up: bool,
    /// One of the turns that the model was shown wrote something.
    was_just_filed: bool,
    /// The message says little that an existing record does not.
    is_on_record: bool,
}

impl Evidence {
    async fn gather(turn: &Turn) -> Result<Self, StoreError> {
        let query =
            RecordQuery { text: Some(turn.text.clone()), limit: 5, ..RecordQuery::default() };
        let similar = turn.memory.query(&turn.notebook, &query).await?.records;
        Ok(Self {
            was_looked_up: turn.log().has_found_records,
            was_just_filed: turn.recent.iter().any(|earlier| !earlier.records.is_empty()),
            is_on_record: similar.iter().any(|record| restates(&turn.text, record)),
        })
    }
}

/// Yesterday's lunch does not make today's a repeat, nor does a finished task, nor one at
/// another time.
fn restates(message: &str, record: &Record) -> bool {
    let (message, content) = (fold(message), fold(record.content.as_str()));
    let terms = search::query_terms(&message);
    let names_it = search::query_terms(&content).iter().all(|term| terms.contains(term));
    let adds_a_number = message.replace(&content, "").contains(char::is_numeric);
    let is_live = !record.kind.moves_money() && record.status != Some(Status::Done);
    names_it
        && (claims::only_asks(&message)
            || (is_live && !adds_a_number && items::count(&message) == 1))
}
