//! Chooses what a chat is sent next, and by which route.

use chrono::{DateTime, TimeDelta, Utc};
use uuid::Uuid;

use super::{
    Backlog, Bubble, Carried, FreeToken, Purpose, Route, Sending, Standing,
    pack::{Load, pack},
};
use crate::domain::chat::outgoing::SendLimits;

/// How long a later message's token is left for that message's own answer.
const TOKEN_RESERVED: TimeDelta = TimeDelta::seconds(45);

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
    // A reminder or a brief has a time to keep, so it waits for no token, turn or other send.
    let is_timed =
        |bubble: &Bubble| bubble.standing == Standing::Ready && bubble.purpose != Purpose::Answer;
    if backlog.bubbles.iter().any(is_timed) {
        let answers_need_push = backlog.tokens.is_empty() && backlog.sends.is_empty();
        let bubbles = backlog.bubbles.iter().filter(|bubble| match bubble.standing {
            Standing::Ready => is_timed(bubble) || answers_need_push,
            Standing::Held => true,
            Standing::Doubtful => false,
        });
        return start(Route::Push, now, bubbles, limits, now);
    }
    let next_retry = backlog.sends.iter().map(|send| send.retry_at).min();
    let wait = |also: Option<DateTime<Utc>>| {
        next_retry.into_iter().chain(also).min().map_or(Step::Rest, Step::WaitUntil)
    };
    // An open reply is settled within a minute, which is worth waiting for to keep the order.
    // An open push may take hours, so it holds up only other pushes.
    let is_replying = backlog.sends.iter().any(|send| send.route != Route::Push);
    let ready = || backlog.bubbles.iter().filter(|bubble| bubble.standing == Standing::Ready);
    if is_replying || ready().next().is_none() {
        return wait(None);
    }

    let tokens = &backlog.tokens;
    // The first answer that has a token takes those before it along, and so nobody loses theirs.
    let own =
        ready().find_map(|bubble| tokens.iter().find(|token| token.event_id == bubble.event_id));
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
    let Load { messages, carried } = pack(bubbles, limits);
    let key = Uuid::new_v4();
    let send = Sending {
        key,
        route,
        since,
        messages,
        attempts: 0,
        is_uncertain: false,
        is_token_old: false,
        retry_at: now,
    };
    Step::Start(send, carried)
}

#[cfg(test)]
mod tests {
    use super::{Standing::*, *};
    use crate::domain::chat::{
        delivery::BubbleId,
        event::{EventId, ReplyToken},
        outgoing::{Button, ButtonAction, Outgoing},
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
            purpose: Purpose::Answer,
            queued_at: at(0),
        };
        let token = |(event, is_answered): &(&str, bool)| FreeToken {
            token: ReplyToken::new(*event),
            event_id: EventId::new(*event),
            received_at: at(0),
            is_answered: *is_answered,
        };
        Backlog {
            sends: Vec::new(),
            is_blocked: false,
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
    fn a_lapsed_answer_leaves_no_later_answer_without_its_token() {
        let queue = [("a", Ready), ("b", Ready), ("c", Ready)];
        check(&backlog(&queue, &[("c", true), ("b", true)]), 2, "b", &["a", "b"]);
    }

    #[test]
    fn held_answers_wait_for_something_to_go_with() {
        assert_eq!(plan(&backlog(&[("a", Held)], &[]), LIMITS, at(1)), Step::Rest);
        let many =
            backlog(&[("a", Doubtful), ("b", Held), ("c", Held), ("d", Ready)], &[("d", true)]);
        check(&many, 1, "d", &["a\n\nb\n\nc", "d"]);
    }

    #[test]
    fn a_reminder_and_a_brief_share_a_push_that_waits_for_nothing() {
        let mut reply = check(&backlog(&[("z", Ready)], &[("z", true)]), 0, "z", &["z"]);
        reply.retry_at = at(30);
        let mut due = backlog(&[("a", Ready), ("brief", Ready), ("r", Ready)], &[("b", false)]);
        due.bubbles[1].purpose = Purpose::Brief;
        due.bubbles[2].purpose = Purpose::Reminder;
        due.sends.push(reply);
        check(&due, 1, "push", &["brief", "r"]);
    }

    #[test]
    fn joined_bubbles_keep_their_pinned_buttons_under_their_own_words() {
        let row = |data: &str| {
            vec![vec![Button { label: "Done".into(), action: ButtonAction::Press(data.into()) }]]
        };
        let mut held = backlog(&[("a", Held), ("b", Held), ("c", Ready)], &[("c", true)]);
        held.bubbles[0].message.pinned = row("a");
        held.bubbles[1].message.pinned = row("b");
        let send = check(&held, 1, "c", &["a\n\nb", "c"]);
        let sections: Vec<_> = send.messages[0].sections().collect();
        assert_eq!(sections, [("a", &row("a")[..]), ("b", &row("b")[..])]);
    }

    #[test]
    fn what_is_held_never_crowds_out_the_answer() {
        let held = [("first", Held), ("second", Held), ("third", Held), ("d", Ready)];
        check(&backlog(&held, &[("d", true)]), 1, "d", &["first", "d"]);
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
