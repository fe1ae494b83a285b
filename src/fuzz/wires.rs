//! What services send: event streams, the data of buttons, and Telegram's updates.

use serde_json::json;

use super::{Target, files, now, run, split};
use crate::{
    adapters::{llm::SseReader, telegram::update},
    domain::chat::{command::Press, outgoing::ButtonAction},
};

fn events(stream: &[u8], chunk_bytes: usize) -> Vec<String> {
    let mut reader = SseReader::default();
    let mut events: Vec<_> =
        stream.chunks(chunk_bytes).flat_map(|chunk| reader.feed(chunk)).collect();
    events.extend(reader.finish());
    events
}

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn event_streams() {
    let check = |input: &[u8]| {
        let whole = events(input, usize::MAX);
        assert_eq!(whole, events(input, 1 + input.len() % 7), "chunks may end anywhere");
        let written = |event: &String| format!("data: {}\n\n", event.replace('\n', "\r\ndata: "));
        let again: String = whole.iter().map(written).collect();
        assert_eq!(events(again.as_bytes(), usize::MAX), whole, "events can be sent on");
        whole.iter().map(|event| if event.contains('\n') { 'M' } else { 'S' }).collect()
    };
    let mut seeds = split("data: 甲\n\ndata:乙\r\ndata: 丙\r\n\r\ndata: 丁\r\r|: ping\n\ndata: b");
    let recorded = files("fixtures/providers").concat();
    seeds.extend(recorded.split_inclusive("\n\n").map(str::to_owned));
    let words = split("data:|data: |data|event: x|id: 1|:|\n\n|\r\n|\r\r|[DONE]|\ndata:");
    run(Target { seeds, words, check });
}

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn button_data() {
    let check = |input: &[u8]| {
        let data = String::from_utf8_lossy(input);
        let command = Press::parse(&data);
        if let Some(Press { action, event }) = &command {
            assert!(data.ends_with(event.as_str()) && !event.as_str().contains('\0'));
            let ButtonAction::Press(again) = action.button(event, String::new()).action else {
                panic!("a button is pressed");
            };
            assert_eq!(Press::parse(&again), command, "a command has one meaning");
        }
        format!("{command:?}")
    };
    let words =
        split("keep|undo|itemize|other_day|reschedule|run|cancel|2|done.1|in_an_hour.2|at.3");
    let mut seeds: Vec<_> = words.iter().map(|name| format!("{name}:line-01H810YECX")).collect();
    seeds.extend(split("時區 臺北|タイムゾーン 東京|timezone: America/New_York|time zone UTC+8"));
    run(Target { seeds, words: [words, split(":|.|+|-|tomorrow")].concat(), check });
}

#[test]
#[ignore = "runs for FUZZ_SECONDS"]
fn telegram_updates() {
    let check = |input: &[u8]| {
        let bot = update::Bot { id: "7", username: "mishu_bot" };
        let json = serde_json::from_slice(input).unwrap_or_default();
        let event = update::read(&json, &bot, now());
        if let Some(event) = &event {
            assert!(!event.body.words().contains('\0'), "PostgreSQL can store the words");
            assert!(event.chat.id.parse::<i64>().is_ok());
            assert!(
                event.reply_token.iter().all(|token| update::place_of(token).0 == event.chat.id)
            );
        }
        format!("{event:?}")
    };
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
    let seeds = updates.chain([press]).map(|update| update.to_string()).collect();
    let words = split(r#"\u0000|@mishu_bot|null|"caption":"x",|"media_group_id":"1",|/help|[]"#);
    run(Target { seeds, words, check });
}
