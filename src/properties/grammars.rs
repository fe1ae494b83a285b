//! What must hold of anything that people write: times, messages and files. Each check panics if it
//! does not. The targets in `.ci/fuzz/` run the same checks.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use chrono_tz::{America, Asia::Taipei, Pacific, Tz};

use crate::domain::{
    chat::wording::Calendar,
    formats::{
        import,
        record_json::{Defaults, RecordJson},
        sheet::Options,
    },
    ledger::money::Currency,
    notebook::Locale,
    reading::Reading,
    record::{Record, operation::Operation},
    text::language::Language,
    time::{
        Moment,
        phrase::{self, Context, Leaning, Mention},
    },
};

/// An ordinary day, a leap day, the eves of a lost hour and a lost midnight, and the last year.
fn setting_for(input: &[u8]) -> (DateTime<Utc>, Tz) {
    let (now, zone) = [
        ("2027-02-23T02:00:00Z", Taipei),
        ("2028-02-28T17:30:00Z", Taipei),
        ("2027-03-13T07:30:00Z", America::New_York),
        ("2027-09-04T12:00:00Z", America::Santiago),
        ("2100-12-30T09:59:59Z", Pacific::Kiritimati),
    ][input.len() % 5];
    (now.parse().unwrap(), zone)
}

pub fn time_phrases(input: &[u8]) {
    let (text, (now, zone)) = (String::from_utf8_lossy(input), setting_for(input));
    let leaning = if input.len().is_multiple_of(3) { Leaning::Past } else { Leaning::Future };
    let context = Context { now, zone, leaning };
    let (mentions, mut passed) = (phrase::find(&text, context), 0);
    let in_order = |mention: &Mention| mention.spans.is_sorted_by_key(|span| span.start);
    assert!(mentions.iter().all(in_order), "the parts of a time are in order");
    // The parts of a repeat may stand on both sides of another time.
    let mut spans = Vec::from_iter(mentions.iter().flat_map(|mention| &mention.spans));
    spans.sort_by_key(|span| (span.start, span.end));
    for span in spans {
        assert!(passed <= span.start && text.get(span.clone()).is_some(), "spans do not overlap");
        passed = span.end;
    }
    let alone = [phrase::read(&text, context), phrase::amend(&text, Moment::Instant(now), context)];
    for reading in mentions.iter().map(|mention| &mention.reading).chain(&alone).flatten() {
        let period = reading.period(zone);
        assert!(period.from < period.until, "a reading runs forward: {reading:?}");
        let written = reading.start.to_iso(zone);
        assert!(Moment::parse(&written, zone).is_ok(), "{written} can be read back");
    }
}

pub fn quick_rules(input: &[u8]) {
    let (text, (now, zone)) = (String::from_utf8_lossy(input), setting_for(input));
    let locale = Locale { zone, language: Language::Chinese, currency: Currency::TWD };
    let reading = Reading::new(&text, Calendar { locale, now });
    let intent = reading.intent(None);
    if let Some(intent) = &intent
        && let Operation::Add(drafts) = intent.operation.last_resort()
    {
        assert!(!drafts.is_empty(), "there is something to add");
        assert!(drafts.len() == 1 || !intent.is_sure(), "several are a guess");
        assert!(drafts.iter().all(|draft| !draft.content.trim().is_empty()), "it has words");
    }
}

pub fn import_files(input: &[u8]) {
    let text = String::from_utf8_lossy(input).replace('\0', "");
    let rows = imported(&text);
    let mut ids = HashSet::new();
    for record in rows.iter().flatten() {
        let staged = RecordJson::new(record, Taipei).to_record(defaults());
        assert_eq!(staged.as_ref(), Ok(record), "what is accepted can be filed");
        let id = record.id.as_str();
        assert!(text.to_lowercase().contains("id") || ids.insert(id), "rows stay apart");
    }
}

fn defaults() -> Defaults {
    Defaults { zone: Taipei, currency: Currency::TWD, now: setting_for(&[]).0 }
}

fn imported(text: &str) -> Vec<Result<Record, String>> {
    match import::records(text, &Options::default(), defaults()) {
        Ok(records) => records.map(|read| read.map_err(|fault| fault.to_string())).collect(),
        Err(fault) => vec![Err(fault.to_string())],
    }
}
