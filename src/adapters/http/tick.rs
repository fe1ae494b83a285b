//! `POST /tick`: a heartbeat, or a wake-up call that we booked.

use actix_web::{HttpRequest, HttpResponse, http::StatusCode, web};
use chrono::DateTime;
use tokio::runtime::Handle;

use super::{Routes, admin::Admin, plain};
use crate::ports::wake::Tick;

/// Holds the Unix time that a call was booked for. A tick without it is a heartbeat.
pub const CALL_HEADER: &str = "Mishu-Call";

pub async fn receive(
    _: Admin,
    request: HttpRequest,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> HttpResponse {
    let booked_for = (request.headers().get(CALL_HEADER))
        .and_then(|time| DateTime::from_timestamp(time.to_str().ok()?.parse().ok()?, 0));
    let (tick, ticks) = (booked_for.map_or(Tick::Heartbeat, Tick::Call), routes.ticks.clone());
    // On the main runtime, it runs to its end even if the caller hangs up.
    let ticking = runtime.spawn(async move {
        ticks.tick(tick).await.inspect_err(|error| tracing::error!(%error, "a tick failed"))
    });
    match ticking.await {
        Ok(Ok(())) => plain(StatusCode::OK, "ok"),
        _ => plain(StatusCode::SERVICE_UNAVAILABLE, "the store failed: tick again"),
    }
}
