//! Files to and from the page.

use actix_web::{
    HttpResponse,
    http::{StatusCode, header::ContentDisposition},
    web,
};
use serde::Deserialize;
use serde_json::json;
use tokio::runtime::Handle;
use tokio_util::io::ReaderStream;

use super::{
    api::{event_id, finish, refuse},
    private,
    session::Owner,
};
use crate::{
    adapters::http::Routes,
    domain::{
        chat::media::MAX_FILE_BYTES,
        text::{one_line, without_nul},
    },
};

#[derive(Deserialize)]
pub struct Upload {
    /// As for a message.
    id: String,
    name: String,
}

pub async fn upload(
    _: Owner,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
    upload: web::Query<Upload>,
    payload: web::Payload,
) -> HttpResponse {
    let id = match event_id(&upload.id) {
        Ok(id) => id,
        Err(cause) => return refuse(StatusCode::BAD_REQUEST, cause),
    };
    let bytes = match payload.to_bytes_limited(MAX_FILE_BYTES).await {
        Ok(Ok(bytes)) => Vec::from(bytes),
        Ok(Err(_)) => return refuse(StatusCode::BAD_REQUEST, "the file did not arrive whole"),
        Err(_) => return refuse(StatusCode::PAYLOAD_TOO_LARGE, "a file may have 20 MiB"),
    };
    let (answer, name) = (json!({ "id": id.as_str() }), one_line(&without_nul(&upload.name), 255));
    match finish(&runtime, async move { Ok(routes.page.chat.send_file(id, name, bytes).await?) })
        .await
    {
        Ok(true) => private(StatusCode::OK).json(answer),
        Ok(false) => refuse(StatusCode::INSUFFICIENT_STORAGE, "the disk has no room for it"),
        Err(refusal) => refusal,
    }
}

pub async fn export(
    _: Owner,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> HttpResponse {
    match finish(&runtime, async move { routes.page.downloads.export().await }).await {
        Ok(table) => private(StatusCode::OK)
            .content_type("text/csv; charset=utf-8")
            .insert_header(ContentDisposition::attachment("mishu.csv"))
            .body(table),
        Err(refusal) => refusal,
    }
}

pub async fn backup(
    _: Owner,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> HttpResponse {
    match finish(&runtime, async move { routes.page.downloads.backup().await }).await {
        Ok(Some(file)) => private(StatusCode::OK)
            .content_type("application/vnd.sqlite3")
            .insert_header(ContentDisposition::attachment("mishu.db"))
            .streaming(ReaderStream::new(tokio::fs::File::from_std(file))),
        Ok(None) => refuse(
            StatusCode::NOT_IMPLEMENTED,
            "the store is PostgreSQL, so back it up with pg_dump",
        ),
        Err(refusal) => refusal,
    }
}
