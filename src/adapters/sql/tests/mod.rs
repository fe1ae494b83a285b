//! The store suite. Each story runs on a real SQLite file and, when `TEST_POSTGRES_URL` names a
//! server, in a fresh schema of a real PostgreSQL.

use chrono::{DateTime, TimeDelta, Utc};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

use super::{Database, DatabaseLocation};
use crate::{
    domain::{
        chat::{
            event::{Body, ChannelName, Chat, EventId, InboundEvent, ReplyToken},
            turn::{ExitReason, TurnRecord, Usage},
        },
        notebook::NotebookId,
        text::language::Language,
    },
    ports::inbox::{Admitted, InboxPort, Job, Next},
};

/// Makes two tests of each `async fn story(database: Database)`.
macro_rules! on_both_databases {
    ($($story:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $story() {
                let (database, _folder) = crate::adapters::sql::tests::sqlite().await;
                super::$story(database).await;
            })+
        }
        mod postgres {
            $(#[tokio::test]
            #[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
            async fn $story() {
                super::$story(crate::adapters::sql::tests::postgres().await).await;
            })+
        }
    };
}

mod access;
mod calendar;
mod inbox;
mod media;
mod memory;
mod model_use;
mod notion;
mod opening;
mod outbox;
mod query;
mod quotes;
mod search;
mod wake;

pub async fn sqlite() -> (Database, TempDir) {
    let folder = TempDir::new().unwrap();
    let location = DatabaseLocation::Sqlite(folder.path().join("mishu.db"));
    (Database::open(&location).await.unwrap(), folder)
}

async fn postgres() -> Database {
    open_postgres(&postgres_url().await).await.unwrap()
}

async fn open_postgres(url: &str) -> anyhow::Result<Database> {
    Database::open(&DatabaseLocation::Postgres(url.into())).await
}

/// That of a new, empty schema.
pub async fn postgres_url() -> String {
    let url = std::env::var("TEST_POSTGRES_URL").unwrap();
    let schema = format!("test_{}", uuid::Uuid::new_v4().simple());
    let mut connection = PgConnection::connect(&url).await.unwrap();
    let create = sqlx::query(AssertSqlSafe(format!("CREATE SCHEMA {schema}")));
    create.execute(&mut connection).await.unwrap();
    let mut url = url::Url::parse(&url).unwrap();
    url.query_pairs_mut().append_pair("options[search_path]", &schema);
    url.into()
}

fn at(seconds: i64) -> DateTime<Utc> {
    "2027-01-31T13:10:00Z".parse::<DateTime<Utc>>().unwrap() + TimeDelta::seconds(seconds)
}

fn chat(id: &str) -> Chat {
    Chat { channel: ChannelName::Line, id: id.to_owned() }
}

/// The event's id is also its text and its reply token.
fn event(id: &str, chat_id: &str, seconds: i64) -> Admitted {
    let event = InboundEvent {
        member: None,
        id: EventId::new(id),
        chat: chat(chat_id),
        occurred_at: at(seconds),
        reply_token: Some(ReplyToken::new(id)),
        body: Body::text(id),
    };
    Admitted { event, notebook: NotebookId::owner() }
}

/// Claims with a lease of 20 seconds.
async fn claim(database: &Database, seconds: i64) -> Job {
    match database.claim_next(at(seconds), at(seconds + 20)).await.unwrap() {
        Next::Claimed(job) => *job,
        other => panic!("nothing was claimed: {other:?}"),
    }
}

fn turn(job: &Job) -> TurnRecord {
    TurnRecord {
        author: None,
        event_id: job.event.id.clone(),
        at: job.event.occurred_at,
        text: job.event.body.words().to_owned(),
        reply: "Noted.".to_owned(),
        language: Language::English,
        exit: ExitReason::Answered,
        usage: Usage::default(),
        duration: std::time::Duration::from_millis(12),
        tools: vec!["query_records".to_owned()],
        records: Vec::new(),
        listed: Vec::new(),
        state: None,
        answered_at: at(1),
    }
}
