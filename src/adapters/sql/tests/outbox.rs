use super::*;
use crate::{
    domain::chat::{
        delivery::{Backlog, Route, Sending, Settlement, Standing, Step, plan},
        outgoing::{Outgoing, SendLimits},
    },
    ports::{StoreError, outbox::OutboxPort},
};

on_both_databases!(
    an_attempt_is_uncertain_until_it_is_settled,
    an_overtaken_worker_cannot_start_or_settle,
    a_held_bubble_goes_with_the_next_reply,
    a_bubble_that_is_always_refused_is_given_up,
    a_redelivery_renews_an_unspent_token,
    a_chat_is_blocked_while_its_latest_event_is_an_unfollow,
    held_bubbles_and_the_latest_warning_wait_until_they_are_discarded,
);

const LIMITS: SendLimits = SendLimits { text_units: 5_000, bubbles: 5 };

/// Queues an answer whose text is the event's id.
async fn answer(database: &Database, id: &str, seconds: i64) {
    database.add(&[event(id, "a", seconds)], at(seconds)).await.unwrap();
    let job = claim(database, seconds).await;
    database.finish(&job, &turn(&job), &[Outgoing::text(id)], at(seconds)).await.unwrap();
}

async fn backlog(database: &Database, seconds: i64) -> Backlog {
    database.backlog(&chat("a"), at(seconds)).await.unwrap()
}

async fn start(database: &Database, seconds: i64) -> Sending {
    let step = plan(&backlog(database, seconds).await, LIMITS, at(seconds));
    let Step::Start(send, bubbles) = step else { panic!("nothing to start: {step:?}") };
    database.start(&chat("a"), &send, &bubbles, at(seconds + 20)).await.unwrap();
    send
}

async fn an_attempt_is_uncertain_until_it_is_settled(database: Database) {
    answer(&database, "e1", 0).await;
    let send = start(&database, 0).await;

    let open = Sending { attempts: 1, is_uncertain: true, retry_at: at(20), ..send.clone() };
    assert_eq!(backlog(&database, 1).await, Backlog { sends: vec![open], ..Default::default() });
    assert_eq!(database.waiting_chats().await.unwrap(), [chat("a")]);
    database
        .settle(&send, Settlement::RetryAt { at: at(2), is_uncertain: false }, &Vec::new())
        .await
        .unwrap();
    let again = backlog(&database, 2).await.sends.remove(0);
    assert!(!again.is_uncertain);
    database.retry(&again, at(22)).await.unwrap();
    database.settle(&again, Settlement::Delivered, &Vec::new()).await.unwrap();
    assert_eq!(backlog(&database, 3).await, Backlog::default());
    assert_eq!(database.waiting_chats().await.unwrap(), []);
}

async fn an_overtaken_worker_cannot_start_or_settle(database: Database) {
    answer(&database, "e1", 0).await;
    let Step::Start(rival, bubbles) = plan(&backlog(&database, 0).await, LIMITS, at(0)) else {
        panic!()
    };
    let slow = start(&database, 0).await;
    assert!(matches!(
        database.start(&chat("a"), &rival, &bubbles, at(20)).await,
        Err(StoreError::ClaimLost)
    ));

    database.retry(&backlog(&database, 20).await.sends[0], at(40)).await.unwrap();
    let settled = database.settle(&slow, Settlement::Returned(Standing::Ready), &Vec::new()).await;
    assert!(matches!(settled, Err(StoreError::ClaimLost)));
}

async fn a_held_bubble_goes_with_the_next_reply(database: Database) {
    answer(&database, "e1", 0).await;
    let push = start(&database, 61).await;
    assert_eq!(push.route, Route::Push);
    database.settle(&push, Settlement::Returned(Standing::Held), &Vec::new()).await.unwrap();
    assert_eq!(database.waiting_chats().await.unwrap(), []);

    answer(&database, "e2", 100).await;
    let reply = start(&database, 100).await;
    assert_eq!(reply.messages, [Outgoing::text("e1"), Outgoing::text("e2")]);
    database.settle(&reply, Settlement::Returned(Standing::Ready), &Vec::new()).await.unwrap();
    let standings: Vec<_> =
        backlog(&database, 100).await.bubbles.iter().map(|b| b.standing).collect();
    assert_eq!(standings, [Standing::Held, Standing::Ready]);
}

async fn a_bubble_that_is_always_refused_is_given_up(database: Database) {
    answer(&database, "e1", 0).await;
    for given_up in [0, 0, 1] {
        let send = start(&database, 0).await;
        assert_eq!(
            database
                .settle(&send, Settlement::Refused(Standing::Ready), &Vec::new())
                .await
                .unwrap(),
            given_up
        );
    }
    assert_eq!(backlog(&database, 0).await, Backlog::default());
}

async fn a_redelivery_renews_an_unspent_token(database: Database) {
    answer(&database, "e1", 0).await;
    database.add(&[event("e1", "a", 0)], at(90)).await.unwrap();
    assert_eq!(start(&database, 100).await.route, Route::Reply(ReplyToken::new("e1")));

    database.add(&[event("e1", "a", 0)], at(101)).await.unwrap();
    assert_eq!(backlog(&database, 101).await.tokens, []);
}

async fn a_chat_is_blocked_while_its_latest_event_is_an_unfollow(database: Database) {
    let mut unfollow = event("u", "a", 5);
    unfollow.event.body = Body::Unfollowed;
    for (admitted, is_blocked) in [
        (unfollow.clone(), true),
        (event("earlier", "a", 4), true),
        (event("elsewhere", "b", 6), true),
        (event("later", "a", 5), false),
        (unfollow, false),
    ] {
        database.add(&[admitted], at(9)).await.unwrap();
        assert_eq!(backlog(&database, 9).await.is_blocked, is_blocked);
    }
}

async fn held_bubbles_and_the_latest_warning_wait_until_they_are_discarded(database: Database) {
    answer(&database, "e1", 0).await;
    for warning in ["low", "spent"] {
        database.warn(&chat("a"), &Outgoing::text(warning), at(0)).await.unwrap();
    }
    let bubbles = backlog(&database, 0).await.bubbles;
    assert_eq!(bubbles.iter().map(|it| &it.message.text).collect::<Vec<_>>(), ["e1", "spent"]);

    database.hold(&[bubbles[0].id]).await.unwrap();
    assert_eq!(database.waiting_chats().await.unwrap(), []);
    database.discard(&[bubbles[0].id]).await.unwrap();
    assert_eq!(backlog(&database, 0).await.bubbles, bubbles[1..]);
}
