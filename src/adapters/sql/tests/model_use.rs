use chrono_tz::Asia::Kathmandu;

use super::*;
use crate::{
    domain::{chat::turn::Tokens, time::Period},
    ports::{history::HistoryPort, notices::NoticePort},
};

on_both_databases!(tokens_add_up_by_local_day, a_trouble_is_news_once_until_it_changes_or_ends);

async fn tokens_add_up_by_local_day(database: Database) {
    database.add(&[event("e1", "a", 0)], at(0)).await.unwrap();
    let mut turn = turn(&claim(&database, 0).await);
    turn.usage.tokens = Tokens { input: 100, cached: 20, output: 3 };
    for time in
        ["2027-01-31T23:59:59+05:45", "2027-02-01T00:00:00+05:45", "2027-02-01T00:01:00+05:45"]
    {
        turn.at = time.parse().unwrap();
        database.append(&NotebookId::owner(), &turn).await.unwrap();
    }
    for (day, spent) in [("2027-01-31", 123), ("2027-02-01", 246), ("2027-02-02", 0)] {
        assert_eq!(
            database.tokens_spent(Period::parse(day, Kathmandu).unwrap()).await.unwrap(),
            spent
        );
    }
}

async fn a_trouble_is_news_once_until_it_changes_or_ends(database: Database) {
    for (state, is_news) in [("bad key", true), ("bad key", false), ("no credit", true)] {
        assert_eq!(database.is_news("engine", state).await.unwrap(), is_news);
    }
    database.forget("engine").await.unwrap();
    assert!(database.is_news("engine", "no credit").await.unwrap());
}
