//! Chooses what a chat is sent next, and by which route.

use chrono::{DateTime, TimeDelta, Utc};
use uuid::Uuid;

use super::{Backlog, Bubble, Carried, FreeToken, Route, Sending, Standing};
use crate::domain::{
    outgoing::{Outgoing, SendLimits},
    text::utf16_len,
};

/// How long a later message's token is left for that message's own answer.
const TOKEN_RESERVED: TimeDelta = TimeDelta::seconds(45);
const JOINT: &str = "\n\n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Start(Sending, Vec<Carried>),
    Retry(Sending),
    WaitUntil(DateTime<Utc>),
    Rest,
}

pub fn plan(backlog: &Backlog, limits: SendLimits, now: DateTime<Utc>) -> Step {
    if let Some(due) = backlog.sends.iter().find(|send| send.retry_at <= now) {
        return Step::Retry(due.clone());
    }
    let next_retry = backlog.sends.iter().map(|send| send.retry_at).min();
    let wait = |also: Option<DateTime<Utc>>| {
        next_retry.into_iter().chain(also).min().map_or(Step::Rest, Step::WaitUntil)
    };
    // An open reply is settled within a minute, which is worth waiting for to keep the order.
    // An open push may take hours, so it holds up only other pushes.
    let is_replying = backlog.sends.iter().any(|send| send.route != Route::Push);
    let first_ready = backlog.bubbles.iter().find(|bubble| bubble.standing == Standing::Ready);
    let Some(first_ready) = first_ready.filter(|_| !is_replying) else {
        return wait(None);
    };

    let tokens = &backlog.tokens;
    let own = tokens.iter().find(|token| token.event_id == first_ready.event_id);
    let spare = tokens.iter().find(|token| token.is_answered);
    match (own.or(spare), tokens.first()) {
        (Some(token), _) => reply(backlog, token, limits, now),
        // Both answers can share the later message's token, and then neither costs a push.
        (None, Some(newest)) if now < newest.received_at + TOKEN_RESERVED => {
            wait(Some(newest.received_at + TOKEN_RESERVED))
        }
        (None, Some(newest)) => reply(backlog, newest, limits, now),
        (None, None) if next_retry.is_some() => wait(None),
        (None, None) => {
            let undelivered = |bubble: &&Bubble| bubble.standing != Standing::Doubtful;
            start(Route::Push, now, backlog.bubbles.iter().filter(undelivered), limits, now)
        }
    }
}

/// Carries everything up to the first answer that has a token of its own to go with.
fn reply(backlog: &Backlog, token: &FreeToken, limits: SendLimits, now: DateTime<Utc>) -> Step {
    let has_other_token = |bubble: &Bubble| {
        let has_token = backlog.tokens.iter().any(|free| free.event_id == bubble.event_id);
        bubble.standing == Standing::Ready && has_token && bubble.event_id != token.event_id
    };
    let bubbles = backlog.bubbles.iter().take_while(|bubble| !has_other_token(bubble));
    start(Route::Reply(token.token.clone()), token.received_at, bubbles, limits, now)
}

fn start<'a>(
    route: Route,
    since: DateTime<Utc>,
    bubbles: impl Iterator<Item = &'a Bubble>,
    limits: SendLimits,
    now: DateTime<Utc>,
) -> Step {
    let (messages, carried) = pack(&bubbles.collect::<Vec<_>>(), limits);
    let key = Uuid::new_v4();
    let send =
        Sending { key, route, since, messages, attempts: 0, is_uncertain: false, retry_at: now };
    Step::Start(send, carried)
}

/// Fits as many bubbles as one send takes, joining the earliest when there are too many.
fn pack(bubbles: &[&Bubble], limits: SendLimits) -> (Vec<Outgoing>, Vec<Carried>) {
    let mut surplus = bubbles.len().saturating_sub(limits.bubbles);
    let (mut messages, mut carried) = (Vec::<Outgoing>::new(), Vec::new());
    for Bubble { id, message, .. } in bubbles {
        let has_room = messages.len() < limits.bubbles;
        let joined_len =
            |last: &Outgoing| utf16_len(&last.text) + JOINT.len() + utf16_len(&message.text);
        match messages.last_mut() {
            Some(last) if surplus > 0 && joined_len(last) <= limits.text_units => {
                last.text = [last.text.as_str(), &message.text].join(JOINT);
                last.buttons.clone_from(&message.buttons);
                surplus -= 1;
            }
            _ if has_room => messages.push(message.clone()),
            _ => break,
        }
        carried.push(Carried { bubble: *id, slot: messages.len().saturating_sub(1) });
    }
    (messages, carried)
}

#[cfg(test)]
mod tests {
    use super::{Standing::*, *};
    use crate::domain::{
        delivery::BubbleId,
        event::{EventId, ReplyToken},
    };

    const LIMITS: SendLimits = SendLimits { text_units: 8, bubbles: 2 };

    fn at(seconds: i64) -> DateTime<Utc> {
        DateTime::from_timestamp(seconds, 0).unwrap()
    }

    /// Each bubble's text is also the id of the event that it answers.
    fn backlog(bubbles: &[(&str, Standing)], tokens: &[(&str, bool)]) -> Backlog {
        let bubble = |(id, (text, standing)): (i64, &(&str, Standing))| Bubble {
            id: BubbleId(id),
            event_id: EventId::new(*text),
            message: Outgoing::text(*text),
            standing: *standing,
        };
        let token = |(event, is_answered): &(&str, bool)| FreeToken {
            token: ReplyToken::new(*event),
            event_id: EventId::new(*event),
            received_at: at(0),
            is_answered: *is_answered,
        };
        Backlog {
            sends: Vec::new(),
            bubbles: (0..).zip(bubbles).map(bubble).collect(),
            tokens: tokens.iter().map(token).collect(),
        }
    }

    #[track_caller]
    fn check(backlog: &Backlog, now: i64, route: &str, texts: &[&str]) -> Sending {
        let Step::Start(send, _) = plan(backlog, LIMITS, at(now)) else {
            panic!("nothing is sent")
        };
        let expected =
            if route == "push" { Route::Push } else { Route::Reply(ReplyToken::new(route)) };
        assert_eq!(send.route, expected);
        assert_eq!(send.messages.iter().map(|m| m.text.as_str()).collect::<Vec<_>>(), texts);
        send
    }

    #[test]
    fn each_answer_uses_its_own_token() {
        check(&backlog(&[("a", Ready), ("b", Ready)], &[("b", true), ("a", true)]), 1, "a", &["a"]);
    }

    #[test]
    fn a_lapsed_answer_shares_the_next_token_rather_than_be_pushed() {
        let waiting = backlog(&[("a", Ready)], &[("b", false)]);
        assert_eq!(plan(&waiting, LIMITS, at(1)), Step::WaitUntil(at(45)));
        check(&waiting, 45, "b", &["a"]);
        check(&backlog(&[("a", Ready), ("b", Ready)], &[("b", true)]), 2, "b", &["a", "b"]);
    }

    #[test]
    fn held_answers_wait_for_something_to_go_with() {
        assert_eq!(plan(&backlog(&[("a", Held)], &[]), LIMITS, at(1)), Step::Rest);
        let many =
            backlog(&[("a", Doubtful), ("b", Held), ("c", Held), ("d", Ready)], &[("d", true)]);
        check(&many, 1, "d", &["a\n\nb\n\nc", "d"]);
    }

    #[test]
    fn what_may_have_arrived_is_never_pushed() {
        check(&backlog(&[("a", Doubtful), ("b", Held), ("c", Ready)], &[]), 1, "push", &["b", "c"]);
    }

    #[test]
    fn an_open_push_holds_up_pushes_but_not_replies() {
        let mut push = check(&backlog(&[("a", Ready)], &[]), 0, "push", &["a"]);
        push.retry_at = at(30);
        let with_push =
            |tokens| Backlog { sends: vec![push.clone()], ..backlog(&[("b", Ready)], tokens) };
        assert_eq!(plan(&with_push(&[]), LIMITS, at(1)), Step::WaitUntil(at(30)));
        check(&with_push(&[("b", true)]), 1, "b", &["b"]);
        assert_eq!(plan(&with_push(&[]), LIMITS, at(30)), Step::Retry(push.clone()));
    }
}
