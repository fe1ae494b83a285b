//! Holds the parsers that we wrote against seeded random inputs: samples with words spliced in.

mod grammars;
mod wires;

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};
use serde_json::json;

const NUMBERS: &str = "0|1|00|12|13|24|29|31|32|60|99|255|366|1899|2101|9999|4294967296|-1|0.5|1e308|\
    9223372036854775807|79228162514264337593543950335|0.0000000000000000000000000001|九千九百億";
/// Some change their length when they are folded.
const ODD_CHARACTERS: &str =
    " |\n|\r|\t|\0|\u{feff}|\u{200d}|\u{301}|\u{3000}|İ|ß|ﬃ|㍻|½|①|٣|９|ｶﾞ|ﷺ|𠮷|👨‍👩‍👧|’|\"|\\";

fn hold(check: fn(&[u8]), cases: u32, samples: Vec<String>, words: Vec<String>) {
    let piece = prop_oneof![3 => select(words), 1 => select(split(NUMBERS)), 1 => select(split(ODD_CHARACTERS))];
    let inputs = (select(samples), vec((any::<Index>(), 0..4_usize, piece), 0..4)).prop_map(
        |(sample, splices)| {
            let mut letters = Vec::from_iter(sample.chars());
            for (place, length, piece) in splices {
                let start = place.index(letters.len() + 1);
                letters.splice(start..letters.len().min(start + length), piece.chars());
            }
            String::from_iter(letters)
        },
    );
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&inputs, |input| {
        check(input.as_bytes());
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn time_phrases() {
    let (tests, vocabulary) = ("src/domain/time/phrase/tests", "src/domain/time/phrase/vocabulary");
    hold(grammars::time_phrases, 500, quoted(&files(tests)), quoted(&files(vocabulary)));
}

#[test]
fn a_repeat_around_another_time_shares_no_words_with_it() {
    for text in
        ["9/1 x 4起每週二♚上7點 x 4起每週二♚上7點日文共8堂", "每週二 瑜珈 報名明天截止 晚上7點"]
    {
        grammars::time_phrases(text.as_bytes());
    }
}

#[test]
fn a_date_and_an_amount_alone_make_no_record_without_words() {
    grammars::quick_rules("2月30日的12".as_bytes());
}

#[test]
fn quick_rules() {
    let languages = ["languages/zh-TW", "languages/ja", "languages/en"].map(files).concat();
    let lines = || languages.iter().flat_map(|file| file.lines());
    let samples = lines().filter_map(|line| Some(line.split_once(" => ")?.0.to_owned())).collect();
    hold(
        grammars::quick_rules,
        200,
        samples,
        lines().filter(|line| line.contains('|')).flat_map(split).collect(),
    );
}

#[test]
fn import_files() {
    hold(
        grammars::import_files,
        200,
        files("fixtures/sheets"),
        split(",|\"|;|\r\n|/|-|:|.|→|(|{|["),
    );
}

#[test]
fn notion_and_web_links() {
    let samples = "https://www.notion.so/Cafe-ID|www.notion.so/my_space/ID?v=ID&p=ID|<notion://ID/>|\
        [Which? #1](https://notion.com/我的祕書ID#ID)|collection://1a2b3c4d-5e6f-8a7b-9c8d-0e1f2a3b4c5d|\
        看https://a.example/x?q=1這篇, (https://b.example/wiki/台北). Or c.example/y#top";
    let words = split("](|?|#|&|v=|-|/|{|}|urn:uuid:|%E7|://|https://|@|:|.|[::1]|xn--|。|ffff");
    hold(
        wires::notion_and_web_links,
        2_000,
        split(&samples.replace("ID", "1a2b3c4d5e6f8a7b9c8d0e1f2a3b4c5d")),
        words,
    );
}

#[test]
fn event_streams() {
    let mut samples =
        split("data: 甲\n\ndata:乙\r\ndata: 丙\r\n\r\ndata: 丁\r\r|: ping\n\ndata: b");
    samples.extend(files("fixtures/providers").concat().split_inclusive("\n\n").map(str::to_owned));
    hold(
        wires::event_streams,
        1_000,
        samples,
        split("data:|data: |data|event: x|id: 1|:|\n\n|\r\n|\r\r|[DONE]|\ndata:"),
    );
}

#[test]
fn button_data() {
    let words =
        split("keep|undo|itemize|reschedule|run|2|done.1|in_an_hour.2|at.3|tick.1|bar.2|:|.|+");
    hold(
        wires::button_data,
        2_000,
        words.iter().map(|name| format!("{name}:line-01H810YECX")).collect(),
        words,
    );
}

#[test]
fn telegram_updates() {
    let message = |kind: &str, field: &str, value| {
        json!({"message_id": 5, "date": 1_800_000_000, "chat": {"id": -9, "type": kind},
            "from": {"id": 3, "first_name": "美"}, field: value,
            "entities": [{"type": "mention", "offset": 3, "length": 10}]})
    };
    let messages = [
        message("group", "text", json!("🤨 @mishu_bot lunch 120")),
        message("private", "text", json!("/start 7K3M-9QXD")),
        message("private", "photo", json!([{"file_id": "f", "width": 90, "height": 60}])),
        message("private", "document", json!({"file_id": "f", "file_name": "a", "file_size": 1})),
        message("private", "location", json!({"latitude": 25.03, "longitude": 121.56})),
    ];
    let press = json!({"callback_query": {"id": "1", "data": ">undo", "message": messages[0]}});
    let updates = messages.iter().map(|message| json!({"update_id": 1, "message": message}));
    let words = split(r#"\u0000|@mishu_bot|null|"caption":"x",|"media_group_id":"1",|/help|[]"#);
    hold(
        wires::telegram_updates,
        3_000,
        updates.chain([press]).map(|it| it.to_string()).collect(),
        words,
    );
}

fn split(list: &str) -> Vec<String> {
    list.split('|').map(str::to_owned).collect()
}

/// The text of each file in a folder of the crate, in a fixed order.
fn files(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}

/// The phrases that source files quote, so that the samples grow with the code.
fn quoted(sources: &[String]) -> Vec<String> {
    let strings = sources.iter().flat_map(|source| source.split('"').skip(1).step_by(2));
    let phrases = strings.flat_map(|string| string.split(['|', '\n', '\\']));
    let phrases = phrases.filter_map(|phrase| phrase.trim().split(" => ").next());
    phrases.filter(|phrase| !phrase.is_empty()).map(str::to_owned).collect()
}
