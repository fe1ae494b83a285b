//! What must hold of anything that services send: event streams, links, the data of buttons, and Telegram's updates.

use crate::{
    adapters::{llm::SseReader, notion::Link, telegram::update},
    domain::{
        chat::{command::Press, outgoing::ButtonAction},
        text::links,
    },
};

fn events(stream: &[u8], chunk_bytes: usize) -> Vec<String> {
    let mut reader = SseReader::default();
    let mut events: Vec<_> =
        stream.chunks(chunk_bytes).flat_map(|chunk| reader.feed(chunk)).collect();
    events.extend(reader.finish());
    events
}

pub fn event_streams(input: &[u8]) {
    let whole = events(input, usize::MAX);
    assert_eq!(whole, events(input, 1 + input.len() % 7), "chunks may end anywhere");
    let written = |event: &String| format!("data: {}\n\n", event.replace('\n', "\r\ndata: "));
    let again: String = whole.iter().map(written).collect();
    assert_eq!(events(again.as_bytes(), usize::MAX), whole, "events can be sent on");
}

pub fn button_data(input: &[u8]) {
    let data = String::from_utf8_lossy(input);
    let command = Press::parse(&data);
    if let Some(Press { action, event }) = &command {
        assert!(data.ends_with(event.as_str()) && !event.as_str().contains('\0'));
        let ButtonAction::Press(again) = action.button(event, String::new()).action else {
            panic!("a button is pressed");
        };
        assert_eq!(Press::parse(&again), command, "a command has one meaning");
    }
}

pub fn telegram_updates(input: &[u8]) {
    let bot = update::Bot { id: "7", username: "mishu_bot" };
    let json = serde_json::from_slice(input).unwrap_or_default();
    let event = update::read(&json, &bot, chrono::DateTime::UNIX_EPOCH);
    if let Some(event) = &event {
        assert!(!event.body.words().contains('\0'), "PostgreSQL can store the words");
        assert!(event.chat.id.parse::<i64>().is_ok());
        assert!(event.reply_token.iter().all(|token| update::place_of(token).0 == event.chat.id));
    }
}

pub fn notion_and_web_links(input: &[u8]) {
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
}
