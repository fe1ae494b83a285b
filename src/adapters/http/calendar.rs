//! `GET /calendar/{token}.ics`. The path is the secret, so it is never logged.

use std::{future::ready, io};

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    http::{
        Method, StatusCode,
        header::{CACHE_CONTROL, ETag, EntityTag, IfNoneMatch},
    },
    web::{self, Bytes},
};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use tokio::runtime::Handle;

use super::{Routes, plain};
use crate::{
    domain::formats::feed::FeedToken,
    ports::{BoxError, calendar::Document},
};

pub async fn feed(
    request: HttpRequest,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> HttpResponse {
    let not_found = || plain(StatusCode::NOT_FOUND, "there is no such calendar");
    let Some(token) = request.match_info().get("token").and_then(FeedToken::parse) else {
        return not_found();
    };
    // The store is used on the main runtime, so that its connections outlive this worker.
    let feed = routes.feed.clone();
    let opening = runtime.spawn(async move { feed.open(&token).await.map_err(unread) });
    let document = match opening.await.map_err(unread).flatten() {
        Ok(Some(document)) => document,
        Ok(None) => return not_found(),
        // On a 404 a subscriber might drop the calendar.
        Err(_) => return plain(StatusCode::SERVICE_UNAVAILABLE, "the store cannot be read"),
    };

    // Weak, because DTSTAMP differs from copy to copy.
    let tag = EntityTag::new_weak(document.edition.clone());
    let is_unchanged = match request.get_header() {
        Some(IfNoneMatch::Any) => true,
        Some(IfNoneMatch::Items(known)) => known.iter().any(|known| known.weak_eq(&tag)),
        None => false,
    };
    let mut response = HttpResponse::Ok();
    // A cache must ask every time, or a link would outlive its end.
    response.insert_header(ETag(tag)).insert_header((CACHE_CONTROL, "private, no-cache"));
    if is_unchanged {
        return response.status(StatusCode::NOT_MODIFIED).finish();
    }
    response.content_type("text/calendar; charset=utf-8");
    response.insert_header(("X-Content-Type-Options", "nosniff"));
    response.insert_header(("X-Robots-Tag", "noindex"));
    if request.method() == Method::HEAD {
        return response.streaming(stream::empty::<io::Result<Bytes>>());
    }
    response.streaming(body(document, runtime.get_ref().clone()))
}

/// A failure breaks the connection, so that half a calendar is never taken for the whole.
fn body(document: Document, runtime: Handle) -> impl Stream<Item = io::Result<Bytes>> {
    let pieces = stream::try_unfold(document.pieces, move |pieces| {
        let reading = runtime.spawn(pieces.into_future());
        async move {
            let (piece, rest) = reading.await.map_err(unread)?;
            let piece = piece.transpose().map_err(unread)?;
            io::Result::Ok(piece.map(|piece| (Bytes::from(piece), rest)))
        }
    });
    // An empty chunk would end the response.
    pieces.try_filter(|piece| ready(!piece.is_empty()))
}

fn unread(error: impl Into<BoxError>) -> io::Error {
    let error = error.into();
    tracing::error!(%error, "could not read the calendar");
    io::Error::other(error)
}
