//! What the page's script reads and sends.

use actix_web::{HttpResponse, http::StatusCode, web};
use chrono::NaiveDateTime;
use qrcode::{QrCode, render::svg};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::{private, session::Owner};
use crate::{
    adapters::http::Routes,
    domain::chat::{
        event::{Body, EventId},
        outgoing::Outgoing,
        turn::{TurnRecord, Usage},
    },
    ports::StoreError,
};

/// Keeps the page's ids apart from every channel's.
const ID_PREFIX: &str = "page-";

#[derive(Deserialize)]
pub struct Message {
    /// Chosen by the sender, and the same when it sends again.
    id: String,
    text: Option<String>,
    button: Option<String>,
    picked: Option<NaiveDateTime>,
}

impl Message {
    fn parse(self) -> Result<(EventId, Body), &'static str> {
        let body = match (self.text, self.button) {
            (Some(text), None) => Body::text(text),
            (None, Some(data)) => Body::Button { data, picked: self.picked },
            _ => return Err("give either text or button"),
        };
        Ok((event_id(&self.id)?, body))
    }
}

pub fn event_id(chosen: &str) -> Result<EventId, &'static str> {
    let is_plain = chosen.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if !is_plain || !(1..=64).contains(&chosen.len()) {
        return Err("id must be 1 to 64 letters and digits");
    }
    Ok(EventId::new(format!("{ID_PREFIX}{chosen}")))
}

pub async fn send(
    _: Owner,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
    message: web::Json<Message>,
) -> HttpResponse {
    match message.into_inner().parse() {
        Ok((id, body)) => {
            respond(&runtime, async move {
                routes.page.chat.send(id.clone(), body).await?;
                Ok(json!({ "id": id.as_str() }))
            })
            .await
        }
        Err(cause) => private(StatusCode::BAD_REQUEST).json(json!({ "error": cause })),
    }
}

pub async fn conversation(
    _: Owner,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> HttpResponse {
    respond(&runtime, async move {
        let seen = routes.page.chat.conversation().await?;
        let waiting =
            |(id, body): &(EventId, Body)| json!({ "id": id.as_str(), "text": body.words() });
        Ok(json!({
            "turns": seen.turns.iter().map(turn_json).collect::<Value>(),
            "waiting": seen.waiting.iter().map(waiting).collect::<Value>(),
            "reminder_in_ms": seen.next_reminder.map(|at| (at - seen.now).num_milliseconds()),
            "zone": seen.zone.name(),
        }))
    })
    .await
}

pub async fn checklist(
    _: Owner,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> HttpResponse {
    respond(&runtime, async move {
        let list = routes.page.checklist.checklist().await?;
        let add_friend = list.add_friend_link.and_then(|link| {
            let qr = QrCode::new(&link).ok()?.render::<svg::Color>().build();
            Some(json!({ "link": link, "qr": qr }))
        });
        Ok(json!({ "checks": list.checks, "add_friend": add_friend }))
    })
    .await
}

pub async fn pairing_code(
    _: Owner,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> HttpResponse {
    respond(&runtime, async move {
        Ok(json!({ "code": routes.page.checklist.pairing_code().await?.to_string() }))
    })
    .await
}

fn turn_json((turn, reply): &(TurnRecord, Outgoing)) -> Value {
    let Usage { rounds, retries, tokens } = turn.usage;
    json!({
        "id": turn.event_id.as_str(), "at": turn.at, "text": turn.text, "reply": reply,
        "unprompted": turn.exit.is_unprompted(), "exit": turn.exit.as_str(), "tools": turn.tools,
        "rounds": rounds, "retries": retries, "duration_ms": turn.duration.as_millis(),
        "tokens": { "input": tokens.input, "cached": tokens.cached, "output": tokens.output },
    })
}

async fn respond(
    runtime: &Handle,
    work: impl Future<Output = Result<Value, StoreError>> + Send + 'static,
) -> HttpResponse {
    let answer = finish(runtime, async { Ok(work.await?) }).await;
    answer.map_or_else(|refusal| refusal, |answer| private(StatusCode::OK).json(answer))
}

/// On the main runtime, the work runs to its end even if the browser hangs up.
pub async fn finish<T: Send + 'static>(
    runtime: &Handle,
    work: impl Future<Output = anyhow::Result<T>> + Send + 'static,
) -> Result<T, HttpResponse> {
    runtime.spawn(work).await.unwrap_or_else(|stopped| Err(stopped.into())).map_err(|error| {
        tracing::error!(%error, "a request of the page failed");
        refuse(StatusCode::SERVICE_UNAVAILABLE, "the store failed: try again")
    })
}

pub fn refuse(status: StatusCode, cause: &str) -> HttpResponse {
    private(status).json(json!({ "error": cause }))
}
