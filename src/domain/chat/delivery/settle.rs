//! Decides what the outcome of an attempt means for a send.

use chrono::{DateTime, TimeDelta, Utc};

use super::{RETRY_KEY_LIFE, Route, Sending, Standing, TOKEN_LIFE};

/// A bubble that has been rejected this often is given up, or it would spoil every later send.
pub const MAX_REFUSALS: i64 = 3;

/// Until this age a token cannot have expired, so "invalid" can only mean "used".
const TOKEN_SURELY_LIVE: TimeDelta = TimeDelta::seconds(50);
const FIRST_PAUSE: TimeDelta = TimeDelta::milliseconds(200);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    InvalidToken,
    QuotaSpent,
    /// Not attempted, since the chat has blocked the bot.
    Blocked,
    Unavailable {
        retry_after: Option<TimeDelta>,
    },
    Rejected,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Settlement {
    Delivered,
    RetryAt {
        at: DateTime<Utc>,
        is_uncertain: bool,
    },
    /// The send is over, and its bubbles are back in the backlog with this standing at best.
    Returned(Standing),
    /// Likewise, and it counts towards [`MAX_REFUSALS`].
    Refused(Standing),
}

/// `send` is as it stood before the attempt.
pub fn settle(send: &Sending, outcome: Outcome, now: DateTime<Utc>) -> Settlement {
    let is_uncertain = send.is_uncertain || outcome == Outcome::Unknown;
    let (life, longest_pause, if_undelivered) = match send.route {
        Route::Reply(_) => (TOKEN_LIFE, TimeDelta::seconds(4), Standing::Ready),
        Route::Push => (RETRY_KEY_LIFE, TimeDelta::seconds(60), Standing::Held),
    };
    let standing = if is_uncertain { Standing::Doubtful } else { if_undelivered };
    let retry = |hint: Option<TimeDelta>| {
        let backoff = (FIRST_PAUSE * (1 << send.attempts.min(10))).min(longest_pause);
        let pause = hint.unwrap_or_default().max(backoff);
        if pause < send.since + life - now {
            Settlement::RetryAt { at: now + pause, is_uncertain }
        } else {
            Settlement::Returned(standing)
        }
    };
    match outcome {
        Outcome::Accepted => Settlement::Delivered,
        Outcome::InvalidToken
            if is_uncertain && !send.is_token_old && now - send.since <= TOKEN_SURELY_LIVE =>
        {
            Settlement::Delivered
        }
        Outcome::InvalidToken | Outcome::QuotaSpent | Outcome::Blocked => {
            Settlement::Returned(standing)
        }
        Outcome::Rejected => Settlement::Refused(standing),
        Outcome::Unavailable { retry_after } => retry(retry_after),
        Outcome::Unknown => retry(None),
    }
}

#[cfg(test)]
mod tests {
    use super::{Outcome::*, Settlement::*, Standing::*, *};
    use crate::domain::chat::event::ReplyToken;

    const DOWN: Outcome = Unavailable { retry_after: None };

    fn after(route: Route, is_uncertain: bool, outcome: Outcome, seconds: i64) -> Settlement {
        let (key, since) = (uuid::Uuid::nil(), DateTime::UNIX_EPOCH);
        let send = Sending {
            key,
            route,
            since,
            messages: vec![],
            attempts: 1,
            is_uncertain,
            is_token_old: false,
            retry_at: since,
        };
        settle(&send, outcome, since + TimeDelta::seconds(seconds))
    }

    fn reply() -> Route {
        Route::Reply(ReplyToken::new("token"))
    }

    #[test]
    fn an_invalid_token_means_arrival_only_after_a_doubt_and_while_it_was_live() {
        assert_eq!(after(reply(), true, InvalidToken, 50), Delivered);
        assert_eq!(after(reply(), true, InvalidToken, 51), Returned(Doubtful));
        assert_eq!(after(reply(), false, InvalidToken, 1), Returned(Ready));
    }

    #[test]
    fn a_doubt_outlasts_later_failures() {
        assert!(matches!(after(reply(), false, Unknown, 1), RetryAt { is_uncertain: true, .. }));
        assert!(matches!(after(reply(), true, DOWN, 1), RetryAt { is_uncertain: true, .. }));
        assert!(matches!(after(reply(), false, DOWN, 1), RetryAt { is_uncertain: false, .. }));
        assert_eq!(after(Route::Push, true, QuotaSpent, 1), Returned(Doubtful));
    }

    #[test]
    fn retries_end_with_the_token_or_the_key() {
        assert_eq!(after(reply(), false, DOWN, 60), Returned(Ready));
        assert_eq!(after(reply(), false, Unknown, 60), Returned(Doubtful));
        assert!(matches!(after(Route::Push, true, Unknown, 22 * 3600), RetryAt { .. }));
        assert_eq!(after(Route::Push, false, DOWN, 23 * 3600), Returned(Held));
    }
}
