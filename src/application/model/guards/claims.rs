//! Holds what a model says that it did against the journal and the records.

use super::items;
use crate::{
    application::{model::trail::Trail, operations::Executor, turn::Turn},
    domain::{
        chat::claims::{self, Claim},
        reading::Purpose,
        record::{Record, Status, query::RecordQuery},
        search::{query_terms, share_named},
    },
    ports::StoreError,
};

const SIMILAR_RECORDS: u32 = 5;

pub struct Checked {
    /// The words without false claims, and without confirmations whose place a receipt takes.
    pub text: String,
    /// Whether they claimed a write in a turn that made none.
    pub is_false: bool,
    /// Whether they claimed more writes than the turn made.
    pub overclaims: bool,
}

pub async fn check(
    words: &str,
    turn: &Turn<'_>,
    trail: &Trail,
    executor: &Executor,
) -> Result<Checked, StoreError> {
    let mut sentences = claims::sentences(words);
    for sentence in &mut sentences {
        let is_drafted = turn.wants_draft() && !sentence.speaks_as_secretary();
        let is_bullet =
            sentence.claim == Some(Claim::Receipt) && !echoes(sentence.text, turn, trail);
        sentence.claim.take_if(|_| is_drafted || is_bullet);
    }
    let has_claim = sentences.iter().any(|sentence| sentence.claim.is_some());
    let evidence = match has_claim {
        true => Some(Evidence::gather(turn, trail, executor).await?),
        false => None,
    };
    let (has_acted, changes) = (trail.has_acted(), trail.changes().len());
    let is_all_done = trail.changed(items::seeming(turn) == 1).rejected.is_empty()
        && !items::are_missing(turn, trail);
    let (mut text, mut is_false, mut overclaims, mut own_claims) = (String::new(), false, false, 0);
    for sentence in sentences {
        let stays = match sentence.claim {
            None => !(has_acted && sentence.only_confirms() && !turn.wants_draft()),
            Some(claim)
                if evidence.as_ref().is_some_and(|it| it.bears_out(claim, sentence.text)) =>
            {
                true
            }
            Some(_) => {
                own_claims += sentence.deeds();
                overclaims |= sentence.deeds() > changes;
                is_false |= changes == 0;
                // "I moved it, but it now clashes with yoga" says more than the receipt does.
                is_all_done && own_claims <= changes && !sentence.only_confirms()
            }
        };
        text.extend(stays.then_some(sentence.text));
    }
    let says_something = text.contains(char::is_alphanumeric) || text.len() == words.len();
    Ok(Checked {
        text: if says_something { text.trim().to_owned() } else { String::new() },
        is_false,
        overclaims,
    })
}

/// Whether a line that opens with one of our signs is about the message or a record. Advice uses the
/// same signs as bullets.
fn echoes(line: &str, turn: &Turn<'_>, trail: &Trail) -> bool {
    let (terms, said) = (query_terms(line), query_terms(turn.text()));
    let shared = terms.iter().filter(|term| said.contains(term)).count();
    let changed = trail.changes().into_iter().filter_map(|change| change.record());
    2 * shared >= terms.len().min(said.len())
        || changed.chain(trail.found()).any(|record| share_named(line, record) >= 0.5)
}

/// The grounds that a model could have for speaking of a record that was there before the turn.
struct Evidence<'a> {
    purpose: Purpose,
    /// The message could not be a request, however polite.
    is_plain_question: bool,
    has_written: bool,
    /// What this turn's look-ups returned.
    found: Vec<&'a Record>,
    /// The message is about an existing record: it names one, or points back at a recent write.
    has_subject: bool,
    /// The message asks for nothing that an existing record does not already hold.
    is_on_record: bool,
    /// The turn before this one changed something.
    has_just_written: bool,
}

impl<'a> Evidence<'a> {
    async fn gather(
        turn: &Turn<'_>,
        trail: &'a Trail,
        executor: &Executor,
    ) -> Result<Self, StoreError> {
        let (cues, recent) = (turn.reading.cues(), &turn.conversation.recent);
        let query = RecordQuery {
            text: Some(turn.text().to_owned()),
            limit: SIMILAR_RECORDS,
            ..Default::default()
        };
        let similar = executor.find(&query).await?.records;
        let has_filed = recent.iter().any(|earlier| !earlier.records.is_empty());
        Ok(Self {
            purpose: cues.purpose,
            is_plain_question: cues.only_asks,
            has_written: !trail.changes().is_empty(),
            found: trail.found(),
            has_subject: similar.iter().any(|record| cues.names(record))
                || (has_filed && cues.points_back),
            is_on_record: similar.iter().any(|record| cues.restates(record)),
            has_just_written: recent.last().is_some_and(|last| !last.records.is_empty()),
        })
    }

    fn bears_out(&self, claim: Claim, text: &str) -> bool {
        let mut named = self.found.iter().filter(|record| share_named(text, record) >= 0.5);
        let looks_back = matches!(self.purpose, Purpose::CheckUp | Purpose::Acknowledgement);
        let (is_confirmation, was_looked_up) =
            (looks_back && self.has_subject, !self.found.is_empty());
        let only_asks = self.purpose == Purpose::Question;
        match claim {
            Claim::Receipt => {
                named.any(|record| !text.starts_with('✅') || record.status == Some(Status::Done))
            }
            Claim::State
                if was_looked_up && (self.purpose != Purpose::Request || self.has_written) =>
            {
                true
            }
            _ if self.has_written => false,
            Claim::State | Claim::Promise if only_asks => true,
            Claim::Changed | Claim::Saved
                if self.is_plain_question && (was_looked_up || self.has_just_written) =>
            {
                true
            }
            Claim::Changed => is_confirmation,
            Claim::Saved if only_asks => self.has_subject,
            Claim::Saved | Claim::State | Claim::Promise => {
                is_confirmation
                    || self.is_on_record
                    || (self.purpose == Purpose::CheckUp && was_looked_up)
            }
        }
    }
}
