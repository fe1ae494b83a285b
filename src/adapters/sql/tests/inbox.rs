use futures_util::future::join_all;

use super::*;
use crate::ports::{StoreError, history::HistoryPort};

on_both_databases!(
    a_chat_is_served_in_timestamp_order_while_others_go_on,
    a_redelivered_event_is_not_worked_again,
    a_lapsed_lease_is_taken_over_and_the_old_claim_is_void,
    only_failures_count_as_attempts,
    racing_workers_never_share_a_lane,
    an_overtaken_attempt_can_still_be_given_back,
    deaths_in_company_are_pardoned_but_not_for_ever,
    batches_in_opposite_orders_do_not_deadlock,
);

async fn finish(database: &Database, job: &Job) -> Result<(), StoreError> {
    database.finish(job, &turn(job), &[], at(0)).await
}

async fn a_chat_is_served_in_timestamp_order_while_others_go_on(database: Database) {
    database.add(&[event("second", "a", 2), event("first", "a", 1)], at(0)).await.unwrap();
    let first = claim(&database, 0).await;
    database.add(&[event("other", "b", 3)], at(0)).await.unwrap();

    assert_eq!(first.event.body, Body::text("first"));
    assert_eq!(claim(&database, 1).await.event.body, Body::text("other"));
    assert_eq!(database.claim_next(at(1), at(21)).await.unwrap(), Next::NotBefore(at(20)));
    finish(&database, &first).await.unwrap();
    assert_eq!(claim(&database, 1).await.event.body, Body::text("second"));
}

async fn a_redelivered_event_is_not_worked_again(database: Database) {
    database.add(&[event("e1", "a", 0), event("e1", "a", 0)], at(0)).await.unwrap();
    let job = claim(&database, 0).await;
    finish(&database, &job).await.unwrap();
    database.add(&[event("e1", "a", 0)], at(1)).await.unwrap();

    assert_eq!(database.claim_next(at(1), at(21)).await.unwrap(), Next::Empty);
    assert_eq!(database.recent(&NotebookId::owner(), 5).await.unwrap(), [turn(&job)]);
    assert_eq!(database.recent(&NotebookId::new("other"), 5).await.unwrap(), []);
}

async fn a_lapsed_lease_is_taken_over_and_the_old_claim_is_void(database: Database) {
    database.add(&[event("e1", "a", 0)], at(0)).await.unwrap();
    let old = claim(&database, 0).await;
    database.renew(&old.claim, at(30)).await.unwrap();
    assert_eq!(database.claim_next(at(29), at(49)).await.unwrap(), Next::NotBefore(at(30)));

    let new = claim(&database, 30).await;
    assert!(matches!(database.renew(&old.claim, at(60)).await, Err(StoreError::ClaimLost)));
    assert!(matches!(finish(&database, &old).await, Err(StoreError::ClaimLost)));
    finish(&database, &new).await.unwrap();
    assert!(matches!(database.renew(&new.claim, at(60)).await, Err(StoreError::ClaimLost)));
}

async fn only_failures_count_as_attempts(database: Database) {
    database.add(&[event("e1", "a", 0)], at(0)).await.unwrap();
    database.release(&claim(&database, 0).await).await.unwrap();
    let job = claim(&database, 0).await;
    assert_eq!(job.attempt, 1);

    database.postpone(&job, at(5)).await.unwrap();
    assert_eq!(database.claim_next(at(4), at(24)).await.unwrap(), Next::NotBefore(at(5)));
    assert_eq!(claim(&database, 5).await.attempt, 2);
}

async fn racing_workers_never_share_a_lane(database: Database) {
    database.add(&[event("e1", "a", 0), event("e2", "a", 1)], at(0)).await.unwrap();
    let claims = join_all((0..8).map(|_| database.claim_next(at(0), at(20)))).await;

    let won = claims.into_iter().filter(|next| matches!(next.as_ref().unwrap(), Next::Claimed(_)));
    assert_eq!(won.count(), 1);
}

async fn an_overtaken_attempt_can_still_be_given_back(database: Database) {
    database.add(&[event("e1", "a", 0)], at(0)).await.unwrap();
    let old = claim(&database, 0).await;
    claim(&database, 20).await;
    database.release(&old).await.unwrap();

    assert_eq!(database.claim_next(at(21), at(41)).await.unwrap(), Next::NotBefore(at(40)));
    assert_eq!(claim(&database, 40).await.attempt, 2);
}

async fn deaths_in_company_are_pardoned_but_not_for_ever(database: Database) {
    database.add(&[event("e1", "a", 0), event("e2", "b", 0)], at(0)).await.unwrap();
    for (life, attempt) in (0..).zip([1, 1, 1, 1, 1, 1, 2, 3]) {
        let process = Database { holder: uuid::Uuid::new_v4(), ..database.clone() };
        for _ in 0..2 {
            assert_eq!(claim(&process, life * 20).await.attempt, attempt);
        }
    }
}

async fn batches_in_opposite_orders_do_not_deadlock(database: Database) {
    let forwards: Vec<_> =
        (0..20).map(|number| event(&format!("e{number}"), &format!("c{number}"), 0)).collect();
    let backwards: Vec<_> = forwards.iter().rev().cloned().collect();

    tokio::try_join!(database.add(&forwards, at(0)), database.add(&backwards, at(0))).unwrap();
}
