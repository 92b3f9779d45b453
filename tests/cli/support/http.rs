//! A loopback HTTP server that records its requests and answers them from a closure.

use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    /// Null when the body is not JSON.
    pub json: Value,
    pub size: usize,
    pub body: Bytes,
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
    runtime: Option<tokio::runtime::Runtime>,
}

impl Server {
    /// `answer` may block.
    pub fn start(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        let mut server = Self::unrecorded(move |request| {
            log.lock().unwrap().push(request.clone());
            answer(request)
        });
        server.requests = requests;
        server
    }

    pub fn unrecorded(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let answer = Arc::new(answer);
        let handle = move |method, uri, headers, body: Bytes| async move {
            let request = Request {
                method,
                uri,
                headers,
                json: serde_json::from_slice(&body).unwrap_or_default(),
                size: body.len(),
                body,
            };
            tokio::task::spawn_blocking(move || answer(&request)).await.unwrap()
        };
        let router =
            axum::Router::new().fallback(handle).layer(axum::extract::DefaultBodyLimit::disable());
        runtime.spawn(async { axum::serve(listener, router).await });
        Self { url, requests: Arc::default(), runtime: Some(runtime) }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}

pub fn ok(body: Value) -> Response {
    axum::Json(body).into_response()
}

/// An event stream that stays open after these bytes.
pub fn open_stream(events: String) -> Response {
    use futures_util::{StreamExt, stream};
    let chunks = stream::iter([Ok::<_, std::io::Error>(events)]).chain(stream::pending());
    ([("content-type", "text/event-stream")], axum::body::Body::from_stream(chunks)).into_response()
}

/// A connection that is cut in the middle of its answer.
pub fn broken_off() -> Response {
    let chunks = futures_util::stream::iter([Ok("{"), Err(std::io::Error::other("reset"))]);
    axum::body::Body::from_stream(chunks).into_response()
}

pub fn redirect(to: &str) -> Response {
    axum::response::Redirect::temporary(to).into_response()
}

pub fn status(code: u16, body: impl ToString) -> Response {
    (StatusCode::from_u16(code).unwrap(), body.to_string()).into_response()
}
