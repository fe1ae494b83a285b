//! A loopback HTTP server for fakes to stand on. Unlike a mocking library's, it can also hang,
//! drip and drop the connection.

use std::{io, sync::Arc};

use bytes::Bytes;
use futures_util::{FutureExt, Stream, StreamExt, future::BoxFuture, stream::BoxStream};
use http_body_util::{BodyExt, Full, StreamBody, combinators::UnsyncBoxBody};
use hyper::{HeaderMap, body::Frame, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::{net::TcpListener, task::JoinSet};
use tokio_util::task::AbortOnDropHandle;

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    /// The path and the query string.
    pub target: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).and_then(|value| value.to_str().ok())
    }

    /// Null if the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

pub enum Response {
    Whole(hyper::Response<Body>),
    /// Closes the connection without a word.
    Drop,
    /// Answers when the future does, which may be never.
    Later(BoxFuture<'static, Response>),
}

type Body = UnsyncBoxBody<Bytes, io::Error>;

impl Response {
    pub fn json(status: u16, body: Value) -> Self {
        Self::text(status, "application/json", body.to_string())
    }

    pub fn text(status: u16, content_type: &str, body: impl Into<Bytes>) -> Self {
        let body = Full::new(body.into()).map_err(|never| match never {});
        Self::whole(status, content_type, body.boxed_unsync())
    }

    /// A 200 whose chunks leave as the stream yields them. An error drops the connection.
    pub fn events(chunks: impl Stream<Item = io::Result<Bytes>> + Send + 'static) -> Self {
        let frames: BoxStream<_> = chunks.map(|chunk| chunk.map(Frame::data)).boxed();
        Self::whole(200, "text/event-stream", StreamBody::new(frames).boxed_unsync())
    }

    pub fn later(response: impl Future<Output = Self> + Send + 'static) -> Self {
        Self::Later(response.boxed())
    }

    pub fn hang() -> Self {
        Self::later(std::future::pending())
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Whole(response) = &mut self {
            response.headers_mut().insert(name, value.parse().unwrap());
        }
        self
    }

    fn whole(status: u16, content_type: &str, body: Body) -> Self {
        let response = hyper::Response::builder().status(status);
        Self::Whole(response.header("content-type", content_type).body(body).unwrap())
    }
}

/// Stops when dropped.
pub struct FakeServer {
    pub url: String,
    _accepting: AbortOnDropHandle<()>,
}

impl FakeServer {
    pub async fn start(handler: impl Fn(Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let handler = Arc::new(handler);
        let accepting = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((socket, _)) = listener.accept().await {
                let handler = handler.clone();
                let service = service_fn(move |request| answer(request, handler.clone()));
                socket.set_nodelay(true).ok();
                connections
                    .spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service));
            }
        });
        Self { url, _accepting: AbortOnDropHandle::new(accepting) }
    }
}

async fn answer(
    request: hyper::Request<hyper::body::Incoming>,
    handler: Arc<impl Fn(Request) -> Response>,
) -> io::Result<hyper::Response<Body>> {
    let (head, body) = request.into_parts();
    let mut response = handler(Request {
        method: head.method.to_string(),
        target: head.uri.to_string(),
        headers: head.headers,
        body: body.collect().await.map_err(io::Error::other)?.to_bytes(),
    });
    loop {
        match response {
            Response::Whole(whole) => return Ok(whole),
            Response::Drop => return Err(io::Error::other("dropped on purpose")),
            Response::Later(later) => response = later.await,
        }
    }
}

/// A client that ignores any proxy in the test's own environment.
#[expect(deprecated, reason = "the product uses the same provider")]
pub fn client() -> reqwest::Client {
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder().tls_certs_only([]).no_proxy().build().unwrap()
}
