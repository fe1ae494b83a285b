//! Many chats at once, under kills and failing services, and then the eight promises.
//! docs/testing.md says how to run it. A seed fixes the messages and the faults, but not races.

mod chats;
mod evidence;
mod faults;
mod model;
mod notion_user;
mod promises;
mod script;
mod stage;
mod telegram_chats;

use std::time::Instant;

use futures_util::future::join_all;

use self::{evidence::Evidence, notion_user::NotionUser, script::Size, stage::Stage};
use crate::support::postgres::Schema;

#[tokio::test]
#[ignore = "slow: run with --ignored"]
async fn on_sqlite() {
    soak("SQLite", None).await;
}

#[tokio::test]
#[ignore = "slow: run with --ignored and TEST_POSTGRES_URL"]
async fn on_postgres() {
    soak("PostgreSQL", Some(Schema::create().await)).await;
}

async fn soak(store: &str, schema: Option<Schema>) {
    let (size, started) = (Size::from_environment(), Instant::now());
    let (stage, mut servers) = Stage::set(size, schema).await;
    let mut notion_user = NotionUser::new(size);

    let talk = async |chat: script::Chat| match script::telegram_account(chat.number) {
        Some(user) => telegram_chats::talk(&stage, user, chat).await,
        None => chats::talk(&stage, chat).await,
    };
    let talking = join_all(script::deal(size).into_iter().map(&talk));
    let (_, _, (), faults) = tokio::join!(
        talking,
        chats::tick_reminders(&stage),
        faults::kill(&stage, &mut servers),
        faults::spoil(&stage, &mut notion_user),
    );
    let talked_for = started.elapsed();

    stage.line.heal();
    stage.telegram.state().faults.clear();
    tokio::join!(chats::wind_up(&stage), notion_user.until_mirrored(&stage));
    stage.until_drained().await;
    for server in servers {
        stage.kill(server).await;
    }

    let evidence = Evidence::gather(&stage, notion_user).await;
    println!(
        "{store}, {size:?}: talked for {talked_for:.0?}, done in {:.0?}; {faults} faults planned \
         for LINE, Telegram and Notion; {}",
        started.elapsed(),
        evidence.summary()
    );
    let broken: Vec<String> = promises::ALL
        .iter()
        .map(|(name, check)| (name, check(&evidence)))
        .filter(|(_, breaches)| !breaches.is_empty())
        .map(|(name, breaches)| {
            format!("BROKEN {name} ({}): {:#?}", breaches.len(), &breaches[..breaches.len().min(5)])
        })
        .collect();
    assert!(broken.is_empty(), "{}\n{:?}", broken.join("\n"), stage.complaints());
    assert_eq!(stage.complaints(), [""; 0]);
    assert_eq!(evidence.untried(), [""; 0], "the run was too small to try everything");
}
