//! What every channel must do. Each story is told once, and runs on LINE and on Telegram.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::{
    app::{TestApp, files_task},
    http::{FakeServer, Response},
    line::LOADING,
    line_content::jpeg,
    line_events::{OWNER, STRANGER},
    model::{Gate, Step, calls, says},
    multipart,
    process::Mishu,
    telegram::{self, FakeTelegram, SECRET, USER},
    wait::until,
};

macro_rules! on_both_channels {
    ($($story:ident),+ $(,)?) => {
        mod on_line {
            $(#[tokio::test]
            async fn $story() { super::$story(super::Channel::Line).await; })+
        }
        mod on_telegram {
            $(#[tokio::test]
            async fn $story() { super::$story(super::Channel::Telegram).await; })+
        }
    };
}

on_both_channels!(
    a_message_is_filed_once_and_undone_by_its_button,
    a_stranger_gets_one_line_until_they_pair,
    a_slow_answer_shows_typing_and_a_long_one_is_split,
    a_reminder_arrives,
    a_voice_note_is_handled_like_typed_text,
    three_receipts_out_of_order_are_one_turn,
    a_place_and_a_link_are_notes_and_a_sticker_is_nothing,
);

#[derive(Clone, Copy, PartialEq)]
enum Channel {
    Line,
    Telegram,
}

struct Chat {
    channel: Channel,
    app: TestApp,
    telegram: FakeTelegram,
}

impl Chat {
    async fn open(
        channel: Channel,
        script: impl IntoIterator<Item = Step>,
        adjust: impl FnOnce(&mut Mishu),
    ) -> Self {
        let telegram = FakeTelegram::start().await;
        let app = TestApp::spawn_with(script, |mishu| {
            if channel == Channel::Telegram {
                telegram.connect(mishu.unset("LINE_CHANNEL_SECRET"));
            }
            adjust(mishu);
        });
        Self { channel, app: app.await, telegram }
    }

    fn pick<T>(&self, line: T, telegram: T) -> T {
        if self.channel == Channel::Line { line } else { telegram }
    }

    fn text(&self, text: &str) -> Value {
        self.pick(self.app.line.text(OWNER, text), self.telegram.text(USER, text))
    }

    async fn post(&self, event: &Value) {
        match self.channel {
            Channel::Line => self.app.deliver(&[event]).await,
            Channel::Telegram => {
                assert_eq!(telegram::post(&self.app.server, SECRET, event).await, 200)
            }
        }
    }

    async fn settled(&self) -> Vec<String> {
        self.app.drain().await;
        self.texts()
    }

    fn texts(&self) -> Vec<String> {
        self.pick(self.app.line.texts(), self.telegram.texts())
    }
}

async fn a_message_is_filed_once_and_undone_by_its_button(channel: Channel) {
    let chat = Chat::open(channel, [files_task("buy_milk *now*")], |_| {}).await;
    let event = chat.text("milk please");
    chat.post(&event).await;
    chat.post(&event).await;
    assert_eq!(chat.settled().await, ["☐ buy_milk *now*"]);

    let press = match channel {
        Channel::Line => {
            let reply = chat.app.line.requests(crate::support::line::REPLY)[0].json();
            let data = &reply["messages"][0]["quickReply"]["items"][0]["action"]["data"];
            chat.app.line.postback(OWNER, data.as_str().unwrap())
        }
        Channel::Telegram => {
            let sent = chat.telegram.calls("sendMessage").remove(0);
            let data = &telegram::buttons(&sent).next().unwrap()["callback_data"];
            chat.telegram.press(USER, data.as_str().unwrap())
        }
    };
    chat.post(&press).await;

    assert_eq!(chat.settled().await.len(), 2);
    assert!(chat.app.contents().await.is_empty());
}

async fn a_stranger_gets_one_line_until_they_pair(channel: Channel) {
    let chat = Chat::open(channel, [], |mishu| {
        mishu.unset("MISHU_LINE__OWNER").unset("MISHU_TELEGRAM__OWNER");
    })
    .await;
    let says =
        |text: &str| chat.pick(chat.app.line.text(STRANGER, text), chat.telegram.text(5, text));
    chat.post(&says("zebrafinch")).await;
    until("the refusal", || chat.texts().len() == 1).await;
    assert!(chat.app.files_holding("zebrafinch").is_empty());

    let code = chat.app.mishu.run(&["pair"]).await.stdout;
    chat.post(&says(&format!("{}{}", chat.pick("", "/start "), code.trim()))).await;

    assert!(chat.settled().await[1].starts_with('✅'));
}

async fn a_slow_answer_shows_typing_and_a_long_one_is_split(channel: Channel) {
    let (gate, answer) = (Gate::default(), "🍎".repeat(3_000));
    let chat = Chat::open(channel, [says(&format!("a{answer}")).behind(&gate)], |_| {}).await;
    chat.post(&chat.text("tell me a story")).await;
    let signs =
        || chat.app.line.requests(LOADING).len() + chat.telegram.calls("sendChatAction").len();
    until("the typing sign", || signs() > 0).await;
    gate.open();

    let texts = chat.settled().await;
    assert_eq!((texts.len(), texts.concat()), (2, format!("a{answer}")));
}

async fn a_reminder_arrives(channel: Channel) {
    let chat = Chat::open(channel, [], |mishu| {
        mishu.set("MISHU_QUICK", "true");
    })
    .await;
    let earlier = (Utc::now() - TimeDelta::minutes(10)).to_rfc3339();
    chat.app.mishu.ask_at(&earlier, "remind me to water the plants in 10 minutes").await;

    until("the reminder", || chat.texts().iter().any(|text| text.contains("water the plants")))
        .await;
    chat.post(&chat.text("done")).await;

    assert_eq!(chat.settled().await.len(), 2);
    assert_eq!(chat.app.mishu.field("status").await, ["done"]);
}

async fn a_voice_note_is_handled_like_typed_text(channel: Channel) {
    let name = if channel == Channel::Line { "voice.m4a" } else { "voice.ogg" };
    let ears = FakeServer::start(move |request| {
        let (file, model) = (
            multipart::field(&request, "file").unwrap(),
            multipart::field(&request, "model").unwrap(),
        );
        let is_sound = request.target == "/v1/audio/transcriptions"
            && file.head.contains(name)
            && model.bytes == b"whisper";
        Response::json(if is_sound { 200 } else { 400 }, json!({ "text": "提醒我后天缴电费" }))
    })
    .await;
    let chat = Chat::open(channel, [], |mishu| {
        mishu.unset("MISHU_MODEL").set("MISHU_TRANSCRIBE", "openai/whisper");
        mishu.set("MISHU_OPENAI__BASE_URL", format!("{}/v1", ears.url));
    })
    .await;

    chat.post(&chat.pick(
        chat.app.line.media(OWNER, json!({ "type": "audio" }), b"\0\0\0\x18ftypmp42".to_vec()),
        chat.telegram.message(USER, json!({ "voice": chat.telegram.file(b"OggS....".to_vec()) })),
    ))
    .await;

    assert!(chat.settled().await[0].starts_with("🎙️ 提醒我後天繳電費\n☐"), "{:?}", chat.texts());
    assert_eq!(chat.app.contents().await, ["繳電費"]);
}

async fn three_receipts_out_of_order_are_one_turn(channel: Channel) {
    // One call a round, and the same shop, is the hardest way for a model to answer.
    let receipt = |amount| {
        calls("create_record", json!({"type": "expense", "content": "全家", "amount": amount}))
    };
    let chat = Chat::open(channel, [10, 20, 30].map(receipt), |_| {}).await;
    let photos = [1, 2, 3].map(|index| {
        let (bytes, set) = (jpeg(&format!("..{index}{index}{index}")), json!({"id": "S", "index": index, "total": 3}));
        let sizes = json!([{"file_id": "thumbnail", "width": 90, "height": 60}, chat.telegram.file(bytes.clone())]);
        chat.pick(
            chat.app.line.media(OWNER, json!({"type": "image", "imageSet": set}), bytes),
            chat.telegram.message(USER, json!({"photo": sizes, "media_group_id": "S"})),
        )
    });

    for index in [1, 2, 0] {
        chat.post(&photos[index]).await;
    }

    assert_eq!(chat.settled().await.len(), 1);
    assert_eq!(chat.app.mishu.field("amount").await, [10, 20, 30]);
    let shown = chat.app.model.requests()[0].to_string();
    let places = ["MTEx", "MjIy", "MzMz"].map(|base64| shown.find(base64).unwrap());
    assert!(places.is_sorted());
    let written = chat.app.mishu.run(&["files", "out"]).await.stdout;
    let last = written.lines().last().unwrap();
    assert!(last.contains(chat.app.mishu.field("id").await[2].as_str().unwrap()), "{written}");
    assert_eq!(std::fs::read(chat.app.mishu.folder().join(last)).unwrap(), jpeg("..333"));
}

async fn a_place_and_a_link_are_notes_and_a_sticker_is_nothing(channel: Channel) {
    let chat = Chat::open(channel, [], |_| {}).await;
    let (line, telegram) = (&chat.app.line, &chat.telegram);
    let point =
        json!({"type": "location", "title": "台北101", "latitude": 25.0339, "longitude": 121.5645});

    chat.post(&chat.pick(
        line.message(OWNER, point.clone()),
        telegram.message(USER, json!({"location": point, "venue": point})),
    ))
    .await;
    chat.post(&chat.text("https://example.com/a?b=3pm")).await;
    chat.post(&chat.pick(
        line.message(OWNER, json!({"type": "sticker"})),
        telegram.message(USER, json!({"sticker": {}})),
    ))
    .await;

    assert_eq!(chat.settled().await.len(), 3);
    let expected =
        ["台北101\nhttps://maps.google.com/?q=25.0339,121.5645", "https://example.com/a?b=3pm"];
    assert_eq!(chat.app.contents().await, expected);
}
