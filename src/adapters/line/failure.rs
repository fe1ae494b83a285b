//! Names the outcome of a call to LINE.
//!
//! LINE does not promise the wording of its errors, so the status decides first, and unknown
//! wording takes the path that cannot lose a message. The wording may echo a token or the user's
//! text, so it is never passed on.

use std::time::Duration;

use reqwest::Response;
use serde::Deserialize;
use serde_json::Value;

use super::channel::Call;
use crate::{
    adapters::web_client,
    ports::{
        BoxError,
        channel::{SendError, SentIds},
    },
};

const BODY_LIMIT: usize = 64 * 1024;
const LONGEST_WAIT_SECONDS: u64 = 3600;

pub async fn outcome(call: Call, response: Response) -> Result<SentIds, SendError> {
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
    let status = response.status().as_u16();
    let request_id = header("x-line-request-id").map(str::to_owned);
    let retry_after = header("retry-after")
        .and_then(|seconds| seconds.parse::<u64>().ok())
        .map(|seconds| Duration::from_secs(seconds.min(LONGEST_WAIT_SECONDS)));
    // The status stands even if the body breaks off. Reading it also frees the connection.
    let body = web_client::read_body(response, BODY_LIMIT).await.unwrap_or_default();
    let complaint = serde_json::from_slice(&body).unwrap_or_default();
    Answer { status, request_id, retry_after, complaint }.judge(call)?;
    Ok(sent_ids(&serde_json::from_slice(&body).unwrap_or_default()))
}

/// LINE's schema has an id as a string, and its reference as a number.
fn sent_ids(body: &Value) -> SentIds {
    let id = |message: &Value| match message.get("id")? {
        Value::String(id) => Some(id.clone()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    };
    body.get("sentMessages").and_then(Value::as_array).into_iter().flatten().map(id).collect()
}

struct Answer {
    status: u16,
    request_id: Option<String>,
    retry_after: Option<Duration>,
    complaint: Complaint,
}

impl Answer {
    fn judge(&self, call: Call) -> Result<(), SendError> {
        let unavailable = |hint| SendError::Unavailable {
            retry_after: self.retry_after,
            cause: self.cause(hint),
        };
        Err(match (self.status, call) {
            // A 409 says that an earlier attempt with this retry key was accepted.
            (200..=299, _) | (409, Call::Push { .. }) => return Ok(()),
            (400, Call::Reply) if !self.complaint.blames_messages() => SendError::InvalidToken,
            (400 | 413 | 422, _) => SendError::Rejected(self.cause("the request is not valid")),
            (401 | 403, _) => unavailable("check LINE_CHANNEL_ACCESS_TOKEN or LINE_CHANNEL_ID"),
            (429, Call::Push { .. }) if self.complaint.blames_quota() => SendError::QuotaSpent,
            (429, _) => unavailable("too many requests"),
            (500.., _) => SendError::Unknown(self.cause("a server error")),
            _ => unavailable("an answer that its API does not document"),
        })
    }

    fn cause(&self, hint: &str) -> BoxError {
        let request_id = self.request_id.as_deref().unwrap_or("unknown");
        format!("LINE answered {} ({hint}; request id {request_id})", self.status).into()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Complaint {
    message: String,
    details: Option<Vec<Detail>>,
}

#[derive(Deserialize)]
struct Detail {
    property: Option<String>,
}

impl Complaint {
    /// Any other refusal of a reply is put down to its token, which leaves a push to be tried.
    fn blames_messages(&self) -> bool {
        let mut details = self.details.iter().flatten();
        self.message.contains("messages[")
            || details.any(|detail| detail.property.as_deref() != Some("replyToken"))
    }

    /// Any other 429 is taken for a rate limit, which is tried again.
    fn blames_quota(&self) -> bool {
        let message = self.message.to_lowercase();
        message.contains("month") || (message.contains("quota") && !message.contains("rate"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const PUSH: Call = Call::Push { retry_key: uuid::Uuid::nil() };

    #[track_caller]
    fn check(call: Call, status: u16, body: Value, expected: &str) {
        let complaint = serde_json::from_value(body).unwrap_or_default();
        let outcome = Answer { status, request_id: None, retry_after: None, complaint }.judge(call);
        let outcome = format!("{outcome:?}");
        assert!(outcome.starts_with(expected), "{outcome}");
        assert!(!outcome.contains("private"), "{outcome}");
    }

    #[test]
    fn a_refused_reply_is_a_spent_token_unless_its_messages_are_blamed() {
        let detail =
            |property| json!({ "message": "private", "details": [{ "property": property }] });
        for body in [
            json!({ "message": "Invalid reply token" }),
            json!({ "message": "Some new wording", "details": [] }),
            detail("replyToken"),
            Value::Null,
        ] {
            check(Call::Reply, 400, body, "Err(InvalidToken");
        }
        check(Call::Reply, 400, detail("messages[0].text"), "Err(Rejected");
        check(Call::Reply, 400, json!({ "message": "messages[1] is invalid" }), "Err(Rejected");
        check(PUSH, 400, json!({ "message": "private" }), "Err(Rejected");
    }

    #[test]
    fn only_a_push_that_names_the_quota_has_spent_it() {
        let quota = json!({ "message": "You have reached your monthly limit." });
        check(PUSH, 429, quota.clone(), "Err(QuotaSpent");
        check(Call::Reply, 429, quota, "Err(Unavailable");
        check(PUSH, 429, json!({ "message": "The API rate limit…" }), "Err(Unavailable");
        check(PUSH, 429, json!({ "message": "private" }), "Err(Unavailable");
    }

    #[test]
    fn sent_ids_keep_their_places_whether_strings_or_numbers() {
        let sent = json!([{ "id": "461230966842064897" }, {}, { "id": 461230966842064899_u64 }]);
        let ids = [Some("461230966842064897".into()), None, Some("461230966842064899".into())];
        assert_eq!(sent_ids(&json!({ "sentMessages": sent })), ids);
        assert_eq!(sent_ids(&Value::Null), []);
    }

    #[test]
    fn the_status_decides_the_rest() {
        check(PUSH, 409, Value::Null, "Ok");
        check(Call::Loading, 202, Value::Null, "Ok");
        for status in [302, 401, 403, 404, 409] {
            check(Call::Reply, status, json!({ "message": "private" }), "Err(Unavailable");
        }
        for status in [500, 502, 504] {
            check(Call::Reply, status, json!({ "message": "private" }), "Err(Unknown");
        }
    }
}
