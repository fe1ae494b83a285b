//! What people write: times, messages, links and tables.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use chrono_tz::{America, Asia::Taipei, Pacific, Tz};

use super::{Target, files, now, quoted, run, split};
use crate::{
    adapters::notion::Link,
    domain::{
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
        text::{language::Language, links},
        time::{
            Moment,
            phrase::{self, Context, Leaning},
        },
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

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn time_phrases() {
    let check = |input: &[u8]| {
        let (text, (now, zone)) = (String::from_utf8_lossy(input), setting_for(input));
        let leaning = if input.len().is_multiple_of(3) { Leaning::Past } else { Leaning::Future };
        let context = Context { now, zone, leaning };
        let (mentions, mut passed) = (phrase::find(&text, context), 0);
        for span in mentions.iter().flat_map(|mention| &mention.spans) {
            assert!(passed <= span.start && text.get(span.clone()).is_some(), "spans are in order");
            passed = span.end;
        }
        let alone =
            [phrase::read(&text, context), phrase::amend(&text, Moment::Instant(now), context)];
        for reading in mentions.iter().map(|mention| &mention.reading).chain(&alone).flatten() {
            let period = reading.period(zone);
            assert!(period.from < period.until, "a reading runs forward: {reading:?}");
            let written = reading.start.to_iso(zone);
            assert!(Moment::parse(&written, zone).is_ok(), "{written} can be read back");
        }
        format!("{alone:?} {mentions:?}")
    };
    let (tests, vocabulary) = ("src/domain/time/phrase/tests", "src/domain/time/phrase/vocabulary");
    run(Target { seeds: quoted(&files(tests)), words: quoted(&files(vocabulary)), check });
}

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn quick_rules() {
    let check = |input: &[u8]| {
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
        format!("{intent:?} {:?}", reading.cues().asks_for_reminder)
    };
    let languages = ["languages/zh-TW", "languages/ja", "languages/en"].map(files).concat();
    let lines = || languages.iter().flat_map(|file| file.lines());
    let seeds = lines().filter_map(|line| Some(line.split_once(" => ")?.0.to_owned())).collect();
    let mut words = quoted(&files("src/domain/time/phrase/vocabulary"));
    words.extend(lines().filter(|line| line.contains('|')).flat_map(split));
    run(Target { seeds, words, check });
}

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn notion_and_web_links() {
    let check = |input: &[u8]| {
        let text = String::from_utf8_lossy(input);
        let link = Link::parse(&text);
        if let Ok(Link { id, .. }) = link {
            let plain = |text: &str| text.replace('-', "").to_ascii_lowercase();
            assert!(plain(&text).contains(&plain(&id.to_string())), "the id is in the link");
            assert_eq!(Link::parse(&id.to_string()), Ok(Link { id, view: None }));
        }
        let urls: Vec<_> = links::runs(&text).flat_map(links::readings).collect();
        for url in &urls {
            assert!(matches!(url.scheme(), "http" | "https") && url.fragment().is_none());
        }
        format!("{link:?} {:?}", urls.last())
    };
    let seeds = "https://www.notion.so/Cafe-ID|www.notion.so/my_space/ID?v=ID&p=ID|<notion://ID/>|\
        [Which? #1](https://notion.com/我的祕書ID#ID)|collection://1a2b3c4d-5e6f-8a7b-9c8d-0e1f2a3b4c5d|\
        看https://a.example/x?q=1這篇, (https://b.example/wiki/台北). Or c.example/y#top";
    let seeds = split(&seeds.replace("ID", "1a2b3c4d5e6f8a7b9c8d0e1f2a3b4c5d"));
    let words = split("](|?|#|&|v=|-|/|{|}|urn:uuid:|%E7|://|https://|@|:|.|[::1]|xn--|。|ffff");
    run(Target { seeds, words, check });
}

fn defaults() -> Defaults {
    Defaults { zone: Taipei, currency: Currency::TWD, now: now() }
}

fn imported(text: &str) -> Vec<Result<Record, String>> {
    match import::records(text, &Options::default(), defaults()) {
        Ok(records) => records.map(|read| read.map_err(|fault| fault.to_string())).collect(),
        Err(fault) => vec![Err(fault.to_string())],
    }
}

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn import_files() {
    let check = |input: &[u8]| {
        let text = String::from_utf8_lossy(input).replace('\0', "");
        let rows = imported(&text);
        let mut ids = HashSet::new();
        for record in rows.iter().flatten() {
            let staged = RecordJson::new(record, Taipei).to_record(defaults());
            assert_eq!(staged.as_ref(), Ok(record), "what is accepted can be filed");
            let id = record.id.as_str();
            assert!(text.to_lowercase().contains("id") || ids.insert(id), "rows stay apart");
        }
        format!("{rows:?}")
    };
    let mut words = quoted(&files("src/domain/formats/sheet"));
    words.retain(|word| word.len() < 20);
    words.extend(split(&",|\"|;|\r\n|/|-|:|.|→|(|{|[|".repeat(20)));
    run(Target { seeds: files("fixtures/sheets"), words, check });
}
