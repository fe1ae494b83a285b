//! `POST /webhook/telegram`: check the secret, store, and only then answer 200.

use actix_web::{HttpRequest, HttpResponse, http::StatusCode, web};
use serde_json::Value;
use tokio::runtime::Handle;

use super::{
    Routes, admin,
    body::read_body,
    plain,
    refusal::{Refusal, not_stored},
};
use crate::adapters::webhook_json::without_lone_surrogates;

const SECRET_HEADER: &str = "x-telegram-bot-api-secret-token";

pub async fn receive(
    request: HttpRequest,
    payload: web::Payload,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> Result<HttpResponse, Refusal> {
    let Some((telegram, secret)) =
        routes.telegram.as_ref().and_then(|it| Some((it.clone(), it.webhook_secret()?)))
    else {
        let line = "this webhook is off: set TELEGRAM_BOT_TOKEN and MISHU_TELEGRAM__WEBHOOK_SECRET";
        return Ok(plain(StatusCode::NOT_FOUND, line));
    };
    let given = request.headers().get(SECRET_HEADER).and_then(|value| value.to_str().ok());
    if !given.is_some_and(|given| admin::matches(secret, given)) {
        return Ok(plain(
            StatusCode::UNAUTHORIZED,
            &format!("{SECRET_HEADER} is missing or wrong"),
        ));
    }
    let body = read_body(payload).await?;
    let Ok(update @ Value::Object(_)) =
        serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(&body)))
    else {
        return Ok(plain(StatusCode::BAD_REQUEST, "the body is not a JSON object"));
    };
    let intake = routes.intake.clone();
    let accepting = runtime
        .spawn(async move { telegram.receive(&[update], &*intake).await.map_err(not_stored) });
    accepting.await.map_err(not_stored)??;
    Ok(plain(StatusCode::OK, "ok"))
}
