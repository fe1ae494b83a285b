use super::*;
use crate::{
    domain::chat::pairing::PairingCode,
    ports::access::{AccessPort, Allowance},
};

on_both_databases!(
    a_code_works_once_and_only_until_it_expires,
    pairing_again_replaces_the_owner,
    an_allowance_runs_out_and_renews,
);

async fn code_until(database: &Database, seconds: i64) -> PairingCode {
    let code = PairingCode::random();
    database.add_code(&code, at(seconds)).await.unwrap();
    code
}

async fn pairs(database: &Database, code: &PairingCode, sender: &str, seconds: i64) -> bool {
    database.pair(code, &event(sender, sender, seconds), at(seconds)).await.unwrap()
}

async fn a_code_works_once_and_only_until_it_expires(database: Database) {
    let (code, spare) = (code_until(&database, 60).await, code_until(&database, 60).await);
    assert!(!pairs(&database, &PairingCode::random(), "a", 0).await);
    assert!(!pairs(&database, &code, "a", 60).await);
    assert_eq!(database.claim_next(at(60), at(80)).await.unwrap(), Next::Empty);

    assert!(pairs(&database, &code, "a", 59).await);
    assert!(!pairs(&database, &code, "b", 59).await);
    assert!(!pairs(&database, &spare, "b", 59).await);
    assert_eq!(claim(&database, 59).await.event.chat, chat("a"));
}

async fn pairing_again_replaces_the_owner(database: Database) {
    assert_eq!(database.paired_owner(ChannelName::Line).await.unwrap(), None);
    for sender in ["a", "b"] {
        assert!(pairs(&database, &code_until(&database, 60).await, sender, 0).await);
        assert_eq!(database.paired_owner(ChannelName::Line).await.unwrap(), Some(chat(sender)));
    }
}

async fn an_allowance_runs_out_and_renews(database: Database) {
    let twice = Allowance { purpose: "test", times: 2, period: TimeDelta::seconds(60) };
    for (sender, seconds, allowed) in
        [("a", 0, true), ("a", 1, true), ("a", 59, false), ("b", 59, true), ("a", 60, true)]
    {
        assert_eq!(database.spend(&chat(sender), twice, at(seconds)).await.unwrap(), allowed);
    }
}
