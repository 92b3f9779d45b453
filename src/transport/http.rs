//! The HTTP client that everything shares, and errors that never quote a URL.

use std::time::Duration;

use reqwest::redirect::Policy;
use url::{Host, Url};

use crate::base::{Error, Result, files};

/// Where x402 asks for payment.
pub const PAYMENT_HEADER: &str = "payment-required";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// A client for `target` and what it leads to, which trusts the system's certificate roots.
///
/// Pass `Policy::none()` for requests that carry a key: a redirect drops `Authorization`, but
/// not the other headers that keys travel in.
pub fn client(target: &Url, redirects: Policy) -> Result<reqwest::Client> {
    let builder = builder(redirects);
    // A proxy could not reach this machine's own servers, and should not see what they are sent.
    build(if is_loopback(target) { builder.no_proxy() } else { builder })
}

pub fn builder(redirects: Policy) -> reqwest::ClientBuilder {
    reqwest::Client::builder()
        .user_agent(concat!("tooljury/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(redirects)
        .referer(false)
}

pub fn build(builder: reqwest::ClientBuilder) -> Result<reqwest::Client> {
    builder
        .build()
        .map_err(|error| Error::incomplete(format!("cannot set up HTTPS: {}", describe(error))))
}

/// `path` below `url`, whether or not that ends in a slash.
pub fn beneath(url: &Url, path: &str) -> Option<Url> {
    let mut folder = url.clone();
    folder.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    folder.join(path).ok()
}

pub fn is_event_stream(response: &reqwest::Response) -> bool {
    let kind =
        response.headers().get(reqwest::header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    kind.is_some_and(|kind| kind.to_lowercase().contains("text/event-stream"))
}

/// `None` unless it is an http or https URL.
pub fn parse_url(text: &str) -> Option<Url> {
    Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Host and port: all of a URL that may be shown, since any other part can hold a credential.
pub fn host(url: &Url) -> String {
    let name = url.host_str().unwrap_or_default();
    url.port().map_or_else(|| name.to_owned(), |port| format!("{name}:{port}"))
}

/// Sends a request, and traces it.
pub async fn send(request: reqwest::RequestBuilder) -> reqwest::Result<reqwest::Response> {
    let (started, (client, request)) = (std::time::Instant::now(), request.build_split());
    let request = request?;
    let asked = format!("{} {}", request.method(), site(request.url()));
    let response = client.execute(request).await;
    crate::base::trace::timed(started, || match &response {
        Ok(response) => format!("{asked}: HTTP {}", response.status().as_u16()),
        Err(_) => format!("{asked}: no answer"),
    });
    response
}

/// The host without its subdomains, since a tunnel's may be a secret.
fn site(url: &Url) -> String {
    let host = host(url);
    let subdomains = host.rmatch_indices('.').nth(1).filter(|_| url.domain().is_some());
    subdomains.map_or(host.clone(), |(end, _)| format!("*{}", &host[end..]))
}

/// The innermost cause, which is the one that says what happened.
pub fn describe(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return "timed out".into();
    }
    let error = error.without_url();
    let mut cause: &dyn std::error::Error = &error;
    while let Some(inner) = cause.source() {
        cause = inner;
    }
    cause.to_string()
}

/// Reads a body, refusing one that is past the size limit.
pub async fn body(response: reqwest::Response) -> Result<Vec<u8>> {
    body_within(response, files::MAX_BYTES).await
}

pub async fn body_within(mut response: reqwest::Response, most_bytes: usize) -> Result<Vec<u8>> {
    if response.content_length().is_some_and(|length| length > most_bytes as u64) {
        return Err(files::larger_than(most_bytes));
    }
    let broken = |error| Error::incomplete(format!("the answer broke off: {}", describe(error)));
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > most_bytes {
            return Err(files::larger_than(most_bytes));
        }
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_trace_names_no_subdomain() {
        let urls =
            ["https://secret.eu.tunnel.example/a", "https://b.example:8443", "http://127.0.0.1:1"];
        assert_eq!(
            urls.map(|url| super::site(&url.parse().unwrap())),
            ["*.tunnel.example", "b.example:8443", "127.0.0.1:1"]
        );
    }
}
