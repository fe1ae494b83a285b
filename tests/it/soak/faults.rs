//! Kills, and the failures of the database, LINE, Telegram and Notion. They follow the number of messages sent, not the
//! clock, so that a slow machine meets as many as a fast one.

use rand::{RngExt, seq::IndexedRandom};

use super::{
    chats,
    notion_user::NotionUser,
    stage::{GLANCE, Stage},
};
use crate::support::{
    line::{self, LOADING, PUSH, QUOTA, REPLY},
    notion,
    process::Server,
};

const KILLS_PER_OUTAGE: usize = 8;
/// Statuses, where 0 is a dropped connection.
const TELEGRAM_FAULTS: [u16; 3] = [0, 429, 502];
const LINE_FAULTS: [line::Fault; 6] = [
    line::Fault::AcceptThenDrop,
    line::Fault::Hang,
    line::Fault::Drop,
    line::Fault::AcceptThenHang,
    line::Fault::ServerError,
    line::Fault::RateLimit,
];
const NOTION_REQUESTS: [&str; 3] = ["POST /v1/pages", "GET /v1/pages", "/query"];
const NOTION_FAULTS: [notion::Fault; 7] = [
    notion::Fault::SaveThenDrop,
    notion::Fault::RateLimit { seconds: 1 },
    notion::Fault::Hang,
    notion::Fault::SaveThenTimeOut,
    notion::Fault::Html(502),
    notion::Fault::SaveThenHang,
    notion::Fault::SaveThenHtml(504),
];

pub async fn kill(stage: &Stage, servers: &mut Vec<Server>) {
    let (size, mut dice) = (stage.size, stage.size.dice("kills"));
    let mut moments: Vec<usize> =
        (0..size.kills).map(|_| dice.random_range(1..=size.messages)).collect();
    moments.sort_unstable();
    for (number, moment) in moments.into_iter().enumerate() {
        until_sent(stage, moment).await;
        // Between the kills, since a server does not start without its database.
        if number % KILLS_PER_OUTAGE == 1 {
            stage.cut_off_database(chats::add_note(stage, 0)).await;
            until_sent(stage, (moment + 10).min(size.messages)).await;
        }
        stage.kill(servers.remove(dice.random_range(0..servers.len()))).await;
        servers.push(stage.serve().await);
    }
}

/// Also gives the person in Notion their turns. Returns how many faults it planned.
pub async fn spoil(stage: &Stage, notion_user: &mut NotionUser) -> usize {
    let (size, mut dice) = (stage.size, stage.size.dice("faults"));
    let mut planned = 0;
    // Reminders share pushes, so those grow far more slowly than messages.
    let push_step = (size.messages / 40).max(75);
    let notion_step = size.messages_per_idea();
    for count in 0..size.messages {
        until_sent(stage, count).await;
        // In turn, not by chance, so that a short run meets each fault of a reply.
        for (path, step) in [(REPLY, 50), (PUSH, push_step), (LOADING, 300), (QUOTA, 1_000)] {
            if count % step == 0 {
                let turn = count / step;
                stage.line.fail_next(path, LINE_FAULTS[turn % LINE_FAULTS.len()]);
                planned += 1;
            }
        }
        if count % 100 == 0 {
            stage.telegram.state().faults =
                vec![TELEGRAM_FAULTS[count / 100 % TELEGRAM_FAULTS.len()]];
            planned += 1;
        }
        // One can take a minute to get over, so the last third of the run has none.
        if count % notion_step == 0 && count < size.messages * 2 / 3 {
            let fault = NOTION_FAULTS[count / notion_step % NOTION_FAULTS.len()];
            let request = match fault {
                notion::Fault::SaveThenDrop => NOTION_REQUESTS[0],
                _ => NOTION_REQUESTS.choose(&mut dice).unwrap(),
            };
            stage.notion.fail_once(request, fault);
            planned += 1;
        }
        if count == size.messages * 5 / 6 {
            stage.notion.heal();
        }
        if count % (notion_step / 2) == 0 {
            notion_user.act(stage);
        }
    }
    planned
}

async fn until_sent(stage: &Stage, count: usize) {
    while stage.progress.get() < count {
        tokio::time::sleep(GLANCE / 5).await;
    }
}
