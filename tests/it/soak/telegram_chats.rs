//! The people on Telegram, who wait for each answer and press no buttons.

use chrono::{DateTime, TimeDelta, Utc};
use rand::RngExt;

use super::{
    chats::Sent,
    script::{Chat, Kind},
    stage::{GLANCE, Stage},
};

pub async fn talk(stage: &Stage, user: i64, chat: Chat) {
    let mut dice = stage.size.dice(&format!("chat {}", chat.number));
    for (kind, marker) in &chat.messages {
        let kind = if *kind == Kind::Stranger { Kind::Note } else { *kind };
        let is_doubled = dice.random_ratio(1, 8);
        let asked_at = say(stage, (user, chat.number), kind, marker, is_doubled).await;
        stage.progress.set(stage.progress.get() + 1);
        // An answer that was twice in doubt waits for the next message.
        let is_over = async || {
            let state = stage.telegram.state();
            let mut since = state.deliveries.iter().rev().take_while(|it| it.at > asked_at);
            since.any(|it| it.user == user.to_string())
                || Utc::now() > asked_at + TimeDelta::seconds(20)
        };
        stage.until("an answer on Telegram", GLANCE, is_over).await;
    }
}

/// Returns when it was first posted.
pub async fn say(
    stage: &Stage,
    (user, chat): (i64, usize),
    kind: Kind,
    marker: &str,
    is_doubled: bool,
) -> DateTime<Utc> {
    let update = stage.telegram.text(user, &kind.words(marker, chat));
    let (message, first_posted_at) = (&update["message"], Utc::now());
    for _ in 0..=u8::from(is_doubled) {
        stage.post_from_telegram(&update).await;
    }
    stage.sent.borrow_mut().push(Sent {
        kind,
        marker: marker.to_owned(),
        user: user.to_string(),
        event_id: format!("tg-4242-{user}-{}", message["message_id"]),
        token: None,
        said_at: DateTime::from_timestamp(message["date"].as_i64().unwrap(), 0).unwrap(),
        first_posted_at,
        is_delayed: false,
    });
    first_posted_at
}
