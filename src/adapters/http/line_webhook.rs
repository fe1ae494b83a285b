//! `POST /webhook/line`: verify, parse, store, and only then answer 200.

use std::sync::atomic::Ordering;

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header::HeaderValue},
    web,
};
use chrono::Utc;

use super::{
    Routes,
    body::read_body,
    plain,
    refusal::{Refusal, not_stored},
};
use crate::{
    adapters::line::webhook::{self, SIGNATURE_HEADER, WebhookError},
    domain::chat::ration::Ration,
};

/// Anyone can send a bad webhook, and must not be able to fill the log with them.
static WARNINGS: Ration = Ration::a_minute(5);

pub async fn receive(
    request: HttpRequest,
    payload: web::Payload,
    routes: web::Data<Routes>,
) -> Result<HttpResponse, Refusal> {
    let body = read_body(payload).await?;
    let secret = routes.line_secret.as_ref().ok_or(Refusal::NotConfigured)?;
    let signature = request.headers().get(SIGNATURE_HEADER).map(HeaderValue::as_bytes);
    let events = webhook::read(secret, signature, &body, Utc::now());
    if signature.is_some() {
        routes.refuses_signature.store(events == Err(WebhookError::Signature), Ordering::Relaxed);
    }
    let events = events.inspect_err(|error| {
        if WARNINGS.take(Utc::now()) {
            tracing::warn!(%error, "refused a LINE webhook");
        }
    })?;

    // As a task it runs to its end even if the client hangs up. It stays on this thread, where no
    // turn's computation can hold it up.
    let intake = routes.line_intake.clone();
    let accepting =
        actix_web::rt::spawn(async move { intake.accept(events).await.map_err(not_stored) });
    accepting.await.map_err(not_stored)??;
    Ok(plain(StatusCode::OK, "ok"))
}
