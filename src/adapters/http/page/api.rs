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
        let is_plain = self.id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !is_plain || !(1..=64).contains(&self.id.len()) {
            return Err("id must be 1 to 64 letters and digits");
        }
        let body = match (self.text, self.button) {
            (Some(text), None) => Body::text(text),
            (None, Some(data)) => Body::Button { data, picked: self.picked },
            _ => return Err("give either text or button"),
        };
        Ok((EventId::new(format!("{ID_PREFIX}{}", self.id)), body))
    }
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

/// On the main runtime, the work runs to its end even if the browser hangs up.
async fn respond(
    runtime: &Handle,
    work: impl Future<Output = Result<Value, StoreError>> + Send + 'static,
) -> HttpResponse {
    match runtime.spawn(work).await {
        Ok(Ok(answer)) => return private(StatusCode::OK).json(answer),
        Ok(Err(error)) => tracing::error!(%error, "a request of the page failed"),
        Err(_stopped) => {}
    }
    private(StatusCode::SERVICE_UNAVAILABLE).json(json!({ "error": "the store failed: try again" }))
}
