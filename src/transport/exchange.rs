//! One HTTP request and its whole answer, bounded in time and size.

use std::time::{Duration, Instant};

use reqwest::RequestBuilder;
use reqwest::header::HeaderMap;
use serde_json::Value;
use url::Url;

use super::http;
use crate::base::document;

pub const MOST_BYTES: usize = 8 << 20;

pub struct Answer {
    /// After redirects.
    pub url: Url,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// Null unless the body is a JSON object or array.
    pub json: Value,
    pub elapsed: Duration,
}

/// The error says why there is no answer, and quotes no URL.
pub async fn send(request: RequestBuilder, timeout: Duration) -> Result<Answer, String> {
    let started = Instant::now();
    let exchange = async {
        let response = http::send(request).await.map_err(http::describe)?;
        let (url, status, headers) =
            (response.url().clone(), response.status().as_u16(), response.headers().clone());
        // An event stream may never end.
        let body = match http::is_event_stream(&response) {
            true => Vec::new(),
            false => http::body_within(response, MOST_BYTES).await.map_err(|error| error.cause)?,
        };
        let elapsed = started.elapsed();
        let json =
            document::parse_message(&body).ok().filter(|json| json.is_object() || json.is_array());
        Ok(Answer { url, status, headers, body, json: json.unwrap_or_default(), elapsed })
    };
    let silent = || Err(format!("no answer within {} s", timeout.as_secs_f64()));
    tokio::time::timeout(timeout, exchange).await.unwrap_or_else(|_| silent())
}
