//! The people on LINE, and LINE's habit of delivering an event twice.

use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};
use futures_util::future::join_all;
use rand::{RngExt, rngs::StdRng};
use serde_json::{Value, json};

use super::{
    evidence::is_reminder,
    script::{Button, Change, Chat, Kind, account, marker, markers, telegram_account},
    stage::{GLANCE, Stage},
    telegram_chats,
};
use crate::support::line_events::{redelivered, reply_token, unique};

const STRANGERS: usize = 5;

/// An event that was acknowledged.
#[derive(Debug, Clone)]
pub struct Sent {
    pub kind: Kind,
    pub marker: String,
    pub user: String,
    pub event_id: String,
    /// LINE's reply token. Telegram has none.
    pub token: Option<String>,
    /// The event's own timestamp.
    pub said_at: DateTime<Utc>,
    pub first_posted_at: DateTime<Utc>,
    /// It comes two minutes after it was said, with a reply token that has lapsed.
    pub is_delayed: bool,
}

/// In bursts, which keep the lanes full and yet within the life of a reply token.
pub async fn talk(stage: &Stage, chat: Chat) {
    let mut dice = stage.size.dice(&format!("chat {}", chat.number));
    let mut messages = chat.messages.iter().peekable();
    while messages.peek().is_some() {
        let mut burst = Vec::new();
        for (kind, marker) in messages.by_ref().take(dice.random_range(1..=3)) {
            burst.push(say(stage, chat.number, *kind, marker, &mut dice).await);
            stage.progress.set(stage.progress.get() + 1);
        }
        for (sent, event) in burst {
            until_answered(stage, &sent).await;
            if dice.random_ratio(1, 8) {
                stage.post(&redelivered(&event)).await;
            }
            let presses = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2][dice.random_range(0..10)];
            let change = match sent.kind {
                Kind::Expense(amount) if dice.random_ratio(1, 5) => {
                    Some(Change::Amount(amount + 1))
                }
                Kind::Note if dice.random_ratio(1, 5) => Some(Change::Erase),
                Kind::Routine if dice.random_ratio(2, 3) => Some(Change::Skip),
                _ => None,
            };
            // Only a receipt in hand says that there is a record to change.
            let is_filed =
                stage.reply_to(&sent).is_some_and(|reply| !reply.quick_replies.is_empty());
            if let Some(kind) = change.filter(|_| is_filed).map(Kind::Then) {
                let event = stage.line.text(&sent.user, &kind.words(&sent.marker, chat.number));
                until_answered(stage, &send(stage, kind, &sent.marker, &event).await).await;
                continue;
            }
            match sent.kind {
                _ if sent.is_delayed => {}
                Kind::Task | Kind::Note | Kind::Expense(_) => {
                    press_on_answer(stage, &sent, (Button::Undo, "Undo"), presses).await;
                }
                Kind::Lie => {
                    let button = (Button::SaveAsNote, "Save as note");
                    press_on_answer(stage, &sent, button, presses + 1).await;
                }
                _ => {}
            }
        }
    }
}

/// Presses Done on every other reminder, for as long as the others talk.
pub async fn tick_reminders(stage: &Stage) {
    let (user, mut read) = (account(0), 0);
    while stage.progress.get() < stage.size.messages {
        let deliveries = stage.line.deliveries_after(read);
        read += deliveries.len();
        for delivery in deliveries.iter().filter(|delivery| delivery.user == user) {
            let lines = delivery.texts.iter().flat_map(|text| text.lines());
            let reminded = lines.filter(|line| is_reminder(line)).flat_map(markers);
            let buttons = delivery.buttons.iter().filter(|(label, _)| label.ends_with("one"));
            for (marker, (_, data)) in reminded.zip(buttons).step_by(2) {
                send(stage, Kind::Press(Button::Done), marker, &stage.line.postback(&user, data))
                    .await;
            }
        }
        tokio::time::sleep(GLANCE * 8).await;
    }
}

/// Waits for the last reminders. Then each chat writes once more, which brings what was held.
pub async fn wind_up(stage: &Stage) {
    stage.until_drained().await;
    let mut owed: HashSet<String> = (stage.sent.borrow().iter())
        .filter(|sent| matches!(sent.kind, Kind::ReminderInSeconds(_)))
        .map(|sent| sent.marker.clone())
        .collect();
    let mut read = 0;
    let have_come = async || {
        let deliveries = stage.line.deliveries_after(read);
        read += deliveries.len();
        let lines = deliveries.iter().flat_map(|it| &it.texts).flat_map(|text| text.lines());
        let settled = lines.filter(|line| is_reminder(line) || line.contains("set it aside"));
        settled.flat_map(markers).for_each(|marker| _ = owed.remove(marker));
        owed.is_empty()
    };
    stage.until("the last reminders", GLANCE * 8, have_come).await;
    join_all((0..=stage.size.chats()).map(|chat| add_note(stage, chat))).await;
}

/// One that is not in the script.
pub async fn add_note(stage: &Stage, chat: usize) {
    let marker = marker(stage.size.messages + stage.extras.replace(stage.extras.get() + 1));
    if let Some(user) = telegram_account(chat) {
        telegram_chats::say(stage, (user, chat), Kind::Note, &marker, false).await;
    } else {
        let event = stage.line.text(&account(chat), &Kind::Note.words(&marker, chat));
        send(stage, Kind::Note, &marker, &event).await;
    }
}

async fn say(
    stage: &Stage,
    chat: usize,
    kind: Kind,
    marker: &str,
    dice: &mut StdRng,
) -> (Sent, Value) {
    let user = account(if kind == Kind::Stranger { 1_000 + chat % STRANGERS } else { chat });
    let mut event = stage.line.text(&user, &kind.words(marker, chat));
    let delayed_in_24 = match kind {
        Kind::Task => 1,
        Kind::ReminderInSeconds(_) => 6,
        _ => 0,
    };
    if dice.random_ratio(delayed_in_24, 24) {
        event = redelivered(&event);
        event["timestamp"] = json!((Utc::now() - TimeDelta::minutes(2)).timestamp_millis());
        event["replyToken"] = json!(unique());
    }
    // Most are sent once only, or a second copy would hide the loss of the first.
    let (is_doubled, copy) = (dice.random_ratio(1, 8), redelivered(&event));
    let again = async {
        if is_doubled {
            stage.post(&copy).await;
        }
    };
    (tokio::join!(send(stage, kind, marker, &event), again).0, event)
}

async fn send(stage: &Stage, kind: Kind, marker: &str, event: &Value) -> Sent {
    let sent = Sent {
        kind,
        marker: marker.to_owned(),
        user: event["source"]["userId"].as_str().unwrap().to_owned(),
        event_id: format!("line-{}", event["webhookEventId"].as_str().unwrap()),
        token: Some(reply_token(event).to_owned()),
        said_at: DateTime::from_timestamp_millis(event["timestamp"].as_i64().unwrap()).unwrap(),
        first_posted_at: Utc::now(),
        is_delayed: event["deliveryContext"]["isRedelivery"] == true,
    };
    stage.post(event).await;
    stage.sent.borrow_mut().push(sent.clone());
    sent
}

async fn press_on_answer(stage: &Stage, on: &Sent, (button, label): (Button, &str), times: usize) {
    let buttons = stage.reply_to(on).map(|reply| reply.quick_replies).unwrap_or_default();
    let own = buttons.iter().find(|(shown, data)| shown == label && data.contains(&on.event_id));
    for (_, data) in own.into_iter().cycle().take(times) {
        let event = stage.line.postback(&on.user, data);
        until_answered(stage, &send(stage, Kind::Press(button), &on.marker, &event).await).await;
    }
}

/// An answer that misses its token's minute comes by another way, which the checks will see.
async fn until_answered(stage: &Stage, sent: &Sent) {
    if sent.kind != Kind::Stranger && !sent.is_delayed {
        let lapses_at = sent.first_posted_at + TimeDelta::minutes(1);
        let is_over = async || stage.reply_to(sent).is_some() || Utc::now() > lapses_at;
        stage.until("an answer", GLANCE, is_over).await;
    }
}
