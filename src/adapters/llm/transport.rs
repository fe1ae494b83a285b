//! One HTTP exchange with a model, under a stall clock and limits on size.

use std::time::{Duration, SystemTime};

use reqwest::{RequestBuilder, header::HeaderMap};
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::{
    failure::{Class, Failure},
    model::Response,
    sse::SseReader,
};
use crate::adapters::web_client::{describe, read_body};

pub const MAX_BYTES: usize = 4 * 1024 * 1024;
pub const MAX_CALLS: usize = 100;
const MAX_ERROR_BYTES: usize = 64 * 1024;
/// How long a complete answer waits for its token counts.
const LINGER: Duration = Duration::from_secs(1);

/// The stall clock starts with the request, and only content restarts it: a server that sends
/// nothing but pings is as stalled as a silent one.
pub async fn exchange(
    request: RequestBuilder,
    stall: Duration,
    fold: impl Fold,
) -> Result<Response, Fault> {
    let stalled = || Failure::new(Class::Stalled, format!("no content for {stall:?}"));
    let broken = |error| Failure::new(Class::Unavailable, describe(error));
    let mut stalls_at = Instant::now() + stall;
    let sent = timeout_at(stalls_at, request.send()).await;
    let mut response = sent.map_err(|_| stalled())?.map_err(broken)?;
    let (status, retry_after) = (response.status(), retry_after(response.headers()));
    if !status.is_success() {
        let advice = response.headers().get("x-should-retry");
        let should_retry = advice.and_then(|it| it.to_str().ok()?.parse().ok());
        let body = timeout_at(stalls_at, read_body(response, MAX_ERROR_BYTES)).await;
        let body = body.ok().and_then(Result::ok).unwrap_or_default();
        let body = serde_json::from_slice(&body)
            .unwrap_or_else(|_| String::from_utf8_lossy(&body).as_ref().into());
        return Err(Fault::Rejected(Rejection {
            status: status.as_u16(),
            retry_after,
            should_retry,
            body,
        }));
    }

    let mut body = Body::new(fold);
    while !body.closed {
        let chunk = timeout_at(stalls_at, response.chunk()).await.map_err(|_| stalled());
        match chunk.and_then(|chunk| chunk.map_err(broken)) {
            Ok(Some(bytes)) => {
                if body.feed(&bytes)? == Progress::Content {
                    stalls_at = Instant::now() + stall;
                }
            }
            Ok(None) => break,
            Err(_) if body.fold.is_complete() => break,
            Err(failure) => return Err(failure.into()),
        }
        if body.fold.is_complete() {
            stalls_at = stalls_at.min(Instant::now() + LINGER);
        }
    }
    body.finish()
}

/// Builds a response from a provider's events. A body that is plain JSON is a single event.
pub trait Fold: Send {
    fn event(&mut self, data: &str) -> Result<Progress, Fault>;
    fn call_count(&self) -> usize;
    /// Whether the provider has said that the answer is over.
    fn is_complete(&self) -> bool;
    fn into_response(self) -> Response;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    KeepAlive,
    Content,
    /// Nothing follows.
    Closed,
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// Only the provider's own module can tell what this means.
    Rejected(Rejection),
    Failed(Failure),
}

/// An error from the provider, which may also come inside a 200.
#[derive(Debug, PartialEq)]
pub struct Rejection {
    pub status: u16,
    pub retry_after: Option<Duration>,
    pub should_retry: Option<bool>,
    /// A string if it was not JSON.
    pub body: Value,
}

impl Rejection {
    /// Without any advice from headers.
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, retry_after: None, should_retry: None, body }
    }

    /// The error itself, out of the array and the `error` field that may be around it.
    pub fn error(&self) -> &Value {
        let body = self.body.get(0).unwrap_or(&self.body);
        body.get("error").filter(|error| error.is_object()).unwrap_or(body)
    }

    /// Inside a 200, servers give the status that they meant as the error's code.
    pub fn real_status(&self) -> u16 {
        let code = self.error().get("code").and_then(Value::as_u64);
        let code = code.and_then(|it| it.try_into().ok()).filter(|it| (400..600).contains(it));
        code.filter(|_| self.status == 200).unwrap_or(self.status)
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

/// A successful response's bytes. We ask for a stream, but some servers answer with one JSON
/// document and label it anyhow, so the first byte decides.
pub struct Body<F> {
    fold: F,
    framing: Option<Framing>,
    size: usize,
    closed: bool,
}

enum Framing {
    Events(SseReader),
    Document(Vec<u8>),
}

impl<F: Fold> Body<F> {
    pub fn new(fold: F) -> Self {
        Self { fold, framing: None, size: 0, closed: false }
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<Progress, Fault> {
        self.size += bytes.len();
        if self.size > MAX_BYTES {
            return Err(Failure::new(Class::TooLarge, format!("over {MAX_BYTES} bytes")).into());
        }
        // Gateways send white space to keep the connection open.
        let visible = bytes.trim_ascii_start();
        let bytes = if self.framing.is_none() { visible } else { bytes };
        let Some(first) = bytes.first() else { return Ok(Progress::KeepAlive) };
        match self.framing.get_or_insert_with(|| match first {
            b'{' | b'[' => Framing::Document(Vec::new()),
            _ => Framing::Events(SseReader::default()),
        }) {
            Framing::Document(document) => {
                document.extend_from_slice(bytes);
                Ok(if visible.is_empty() { Progress::KeepAlive } else { Progress::Content })
            }
            Framing::Events(reader) => {
                let events = reader.feed(bytes);
                events.iter().try_fold(Progress::KeepAlive, |most, it| Ok(most.max(self.take(it)?)))
            }
        }
    }

    pub fn finish(mut self) -> Result<Response, Fault> {
        let last = self.framing.take().and_then(|framing| match framing {
            Framing::Events(mut reader) => reader.finish(),
            Framing::Document(document) => Some(String::from_utf8_lossy(&document).into_owned()),
        });
        if let Some(data) = last {
            self.take(&data)?;
        }
        if !self.fold.is_complete() {
            return Err(Failure::new(Class::Unavailable, "the answer never ended").into());
        }
        Ok(self.fold.into_response())
    }

    fn take(&mut self, data: &str) -> Result<Progress, Fault> {
        let progress = if self.closed { Progress::Closed } else { self.fold.event(data)? };
        self.closed = progress == Progress::Closed;
        if self.fold.call_count() > MAX_CALLS {
            return Err(Failure::new(Class::TooManyCalls, format!("over {MAX_CALLS}")).into());
        }
        Ok(progress)
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
    let date = |text| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    let precise = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
    precise.or_else(|| header("retry-after").and_then(|text| seconds(text).or_else(|| date(text))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hint(headers: &[(&'static str, &str)]) -> Option<Duration> {
        let pairs = headers.iter().map(|(name, it)| (name.parse().unwrap(), it.parse().unwrap()));
        retry_after(&pairs.collect())
    }

    #[test]
    fn a_wait_hint_is_read_in_each_of_its_forms() {
        assert_eq!(hint(&[("retry-after", "1.5")]), Some(Duration::from_millis(1500)));
        let both = [("retry-after", "1"), ("retry-after-ms", "250")];
        assert_eq!(hint(&both), Some(Duration::from_millis(250)));
        let in_a_day = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
        assert!(hint(&[("retry-after", &in_a_day)]) > Some(Duration::from_secs(80_000)));
    }

    #[test]
    fn a_senseless_wait_hint_is_ignored() {
        for text in ["-1", "NaN", "1e99", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"] {
            assert_eq!(hint(&[("retry-after", text)]), None, "{text}");
        }
    }
}
