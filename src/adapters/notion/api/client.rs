//! A thin client for Notion's API. It sends each request once; the mirror decides what to retry.

use std::{
    sync::atomic::{AtomicU32, Ordering},
    time::{Duration, SystemTime},
};

use reqwest::{
    Method, RequestBuilder, Response,
    header::{DATE, RETRY_AFTER},
    multipart::Form,
};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use super::{error::NotionError, limiter::Limiter};
use crate::adapters::web_client::{BodyError, describe, read_body};

const API_VERSION: &str = "2026-03-11";
const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_RESPONSE_BYTES: usize = 8 << 20;
const DEFAULT_PAUSE: Duration = Duration::from_secs(5);

pub struct Client {
    http: reqwest::Client,
    base_url: String,
    token: SecretString,
    pub limiter: Limiter,
    /// How many seconds Notion's clock is behind ours, going by its last answer.
    clock_lag: AtomicU32,
}

impl Client {
    pub fn new(http: reqwest::Client, base_url: String, token: SecretString) -> Self {
        Self { http, base_url, token, limiter: Limiter::default(), clock_lag: AtomicU32::new(0) }
    }

    /// How far Notion's clock is behind ours.
    pub fn clock_lag(&self) -> Duration {
        Duration::from_secs(self.clock_lag.load(Ordering::Relaxed).into())
    }

    pub async fn get(&self, path: &str) -> Result<Value, NotionError> {
        self.send(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: &Value) -> Result<Value, NotionError> {
        self.send(self.request(Method::POST, path).json(body)).await
    }

    pub async fn patch(&self, path: &str, body: &Value) -> Result<Value, NotionError> {
        self.send(self.request(Method::PATCH, path).json(body)).await
    }

    pub async fn post_form(&self, path: &str, form: Form) -> Result<Value, NotionError> {
        self.send(self.request(Method::POST, path).multipart(form).timeout(4 * TIMEOUT)).await
    }

    pub async fn query(&self, data_source: &str, body: &Value) -> Result<Listing, NotionError> {
        Listing::read(self.post(&format!("data_sources/{data_source}/query"), body).await?)
    }

    /// With only these columns, since Notion works out every formula and rollup that it returns.
    /// Their ids are percent-encoded already.
    pub async fn query_columns(
        &self,
        data_source: &str,
        columns: &[&str],
        body: &Value,
    ) -> Result<Listing, NotionError> {
        let wanted = Vec::from_iter(columns.iter().map(|id| format!("filter_properties[]={id}")));
        let path = format!("data_sources/{data_source}/query?{}", wanted.join("&"));
        match self.post(&path, body).await {
            // A column that was asked for may have been deleted, so ask for all of them.
            Err(NotionError::Refused(_)) => self.query(data_source, body).await,
            listing => Listing::read(listing?),
        }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        (self.http.request(method, format!("{}/v1/{path}", self.base_url)))
            .bearer_auth(self.token.expose_secret())
            .header("Notion-Version", API_VERSION)
            .timeout(TIMEOUT)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Value, NotionError> {
        self.limiter.wait_turn().await;
        match request.send().await {
            Ok(response) => {
                self.clock_lag.store(age(&response).unwrap_or(0), Ordering::Relaxed);
                read(response).await
            }
            Err(error) if error.is_connect() || error.is_builder() => {
                Err(NotionError::Unreachable(describe(error)))
            }
            Err(error) => Err(NotionError::Unanswered(describe(error))),
        }
    }
}

/// One page of a list.
pub struct Listing {
    pub results: Vec<Value>,
    pub next_cursor: Option<String>,
    /// The list stops at Notion's limit of 10,000 rows, and not at its end.
    pub is_capped: bool,
}

impl Listing {
    /// Fails on an answer that is not a list. Taking it for an empty list could lead to a duplicate
    /// row.
    pub fn read(mut answer: Value) -> Result<Self, NotionError> {
        let Some(Value::Array(results)) = answer.get_mut("results").map(Value::take) else {
            return Err(NotionError::lacks("results"));
        };
        Ok(Self {
            results,
            next_cursor: text_at(&answer, "/next_cursor").map(str::to_owned),
            is_capped: text_at(&answer, "/request_status/type") == Some("incomplete"),
        })
    }
}

pub fn is_trashed(object: &Value) -> bool {
    object.get("in_trash") == Some(&Value::Bool(true))
}

pub fn text_at<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    value.pointer(pointer)?.as_str()
}

pub fn items_at<'a>(value: &'a Value, pointer: &str) -> &'a [Value] {
    value.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// How many seconds ago the answer says that it was made.
fn age(response: &Response) -> Option<u32> {
    let made_at = httpdate::parse_http_date(response.headers().get(DATE)?.to_str().ok()?).ok()?;
    made_at.elapsed().ok()?.as_secs().try_into().ok()
}

async fn read(response: Response) -> Result<Value, NotionError> {
    let status = response.status().as_u16();
    if matches!(status, 429 | 529) {
        let header = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        return Err(NotionError::Busy(pause(header)));
    }
    match read_body(response, MAX_RESPONSE_BYTES).await {
        Ok(body) => interpret(status, &body),
        Err(BodyError::TooLarge(_)) => Err(NotionError::TooLarge),
        Err(BodyError::Broken(cause)) => Err(NotionError::Unanswered(cause)),
    }
}

fn interpret(status: u16, body: &[u8]) -> Result<Value, NotionError> {
    let Some(body) = serde_json::from_slice(body).ok().filter(Value::is_object) else {
        return Err(match status {
            300..500 if status != 408 => NotionError::Blocked(status),
            _ => NotionError::Unanswered(format!("HTTP {status}, not JSON")),
        });
    };
    // A write that timed out inside Notion may say what it had saved by then.
    if let Some(id) = text_at(&body, "/additional_data/committed_resource_id") {
        return Ok(json!({"id": id}));
    }
    let is_code =
        |code: &&str| code.len() < 50 && code.chars().all(|c| matches!(c, 'a'..='z' | '_'));
    let code = text_at(&body, "/code").filter(is_code).unwrap_or("without a code");
    let summary = format!("HTTP {status} {code}");
    match status {
        200..300 => Ok(body),
        401 => Err(NotionError::BadToken),
        403 if body.pointer("/additional_data/block_limit").is_some() => {
            Err(NotionError::OutOfBlocks)
        }
        403 => Err(NotionError::Forbidden),
        404 => Err(NotionError::NotFound),
        400 | 413 | 422 => Err(NotionError::Refused(summary)),
        _ => Err(NotionError::Unanswered(summary)),
    }
}

/// Reads `Retry-After`, which holds seconds or a date.
fn pause(header: Option<&str>) -> Duration {
    let read = |text: &str| match text.trim().parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok(),
    };
    let asked = header.and_then(read).unwrap_or(DEFAULT_PAUSE);
    asked.clamp(Duration::from_secs(1), Duration::from_hours(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_refusal_proves_that_nothing_was_saved() {
        for (status, body, may_have_saved) in [
            (200, "<html>", true),
            (502, "<html>", true),
            (409, r#"{"code":"conflict_error"}"#, true),
            (403, "<html>", false),
            (400, r#"{"code":"validation_error"}"#, false),
            (401, r#"{"code":"unauthorized"}"#, false),
        ] {
            let error = interpret(status, body.as_bytes()).unwrap_err();
            assert_eq!(error.may_have_saved(), may_have_saved, "{status} {body}");
        }
    }

    #[test]
    fn a_failure_that_names_the_saved_page_is_a_success() {
        let body = br#"{"additional_data":{"committed_resource_id":"abc"}}"#;
        assert_eq!(interpret(503, body).unwrap(), json!({"id": "abc"}));
    }

    #[test]
    fn an_error_never_repeats_notions_message() {
        let error = interpret(400, br#"{"code":"validation_error","message":"my diary"}"#);
        let expected = "Notion refused the request (HTTP 400 validation_error)";
        assert_eq!(error.unwrap_err().to_string(), expected);
    }

    #[test]
    fn retry_after_may_exceed_a_minute_or_be_unreadable() {
        assert_eq!(pause(Some("90")), Duration::from_secs(90));
        assert_eq!(pause(Some("soon")), DEFAULT_PAUSE);
        assert_eq!(pause(Some("18446744073709551615")), Duration::from_hours(1));
    }
}
