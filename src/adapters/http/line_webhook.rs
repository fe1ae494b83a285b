//! `POST /webhook/line`: verify, parse, store, and only then answer 200.

use std::time::Duration;

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    http::{StatusCode, header::HeaderValue},
    web,
};
use chrono::Utc;
use tokio::{runtime::Handle, time::timeout};

use super::{Routes, plain};
use crate::{
    adapters::line::webhook::{self, SIGNATURE_HEADER, WebhookError},
    ports::BoxError,
};

const BODY_LIMIT: usize = 2 * 1024 * 1024;
/// Anyone can connect, so a body that never ends must not hold its buffer for ever.
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

pub async fn receive(
    request: HttpRequest,
    payload: web::Payload,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> Result<HttpResponse, Refusal> {
    let body = read_body(payload).await?;
    let secret = routes.line_secret.as_ref().ok_or(Refusal::NotConfigured)?;
    let signature = request.headers().get(SIGNATURE_HEADER).map(HeaderValue::as_bytes);
    let events = webhook::read(secret, signature, &body, Utc::now())
        .inspect_err(|error| tracing::warn!(%error, "refused a LINE webhook"))?;

    // As a task of the main runtime, this runs to its end even if the client hangs up, and the
    // connections that it opens outlive this worker.
    let intake = routes.intake.clone();
    let accepting = runtime.spawn(async move { intake.accept(events).await.map_err(not_stored) });
    accepting.await.map_err(not_stored)??;
    Ok(plain(StatusCode::OK, "ok"))
}

pub async fn read_body(payload: web::Payload) -> Result<web::Bytes, Refusal> {
    timeout(BODY_TIMEOUT, payload.to_bytes_limited(BODY_LIMIT))
        .await
        .map_err(|_| Refusal::Incomplete)?
        .map_err(|_| Refusal::TooLarge)?
        .map_err(|_| Refusal::Incomplete)
}

pub fn not_stored(error: impl Into<BoxError>) -> Refusal {
    tracing::error!(error = %error.into(), "could not store a webhook");
    Refusal::NotStored
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("LINE is not set up: set LINE_CHANNEL_SECRET")]
    NotConfigured,
    #[error("the body is larger than 2 MiB")]
    TooLarge,
    #[error("the body did not arrive whole")]
    Incomplete,
    #[error(transparent)]
    Webhook(#[from] WebhookError),
    #[error("the events could not be stored: send them again")]
    NotStored,
}

impl ResponseError for Refusal {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::NotConfigured => StatusCode::NOT_FOUND,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Webhook(WebhookError::Signature) => StatusCode::UNAUTHORIZED,
            Self::Webhook(_) | Self::Incomplete => StatusCode::BAD_REQUEST,
            Self::NotStored => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    fn error_response(&self) -> HttpResponse {
        plain(self.status_code(), &self.to_string())
    }
}
