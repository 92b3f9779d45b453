//! A URL, and the credentials that go with it.

use std::time::Duration;

use reqwest::header::{
    ACCEPT, AUTHORIZATION, HeaderMap, HeaderName, HeaderValue, WWW_AUTHENTICATE,
};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder, Response};
use url::Url;

use super::http;
use crate::base::{Document, Error, Result, Secrets};

const MAX_REDIRECTS: usize = 10;

#[derive(Clone)]
pub struct Remote {
    pub url: Url,
    headers: HeaderMap,
    client: reqwest::Client,
    pub timeout: Duration,
    pub most_bytes: usize,
}

/// An answer that is not a success. Its body may hold secrets.
#[derive(Clone)]
pub struct Rejection {
    pub status: u16,
    pub challenge: String,
    /// The header in which x402 asks for payment.
    pub demand: String,
    pub body: Vec<u8>,
    redirect_host: Option<String>,
}

impl Remote {
    pub fn new(
        url: &str,
        headers: &[(String, String)],
        timeout: Duration,
        secrets: &mut Secrets,
    ) -> Result<Self> {
        let url = http::parse_url(url).ok_or_else(|| {
            Error::input("a URL is not a valid http or https one").fix("check its spelling")
        })?;
        secrets.add_url("the URL", &url);
        let client = http::client(&url, Policy::limited(MAX_REDIRECTS))?;
        let mut remote = Self::bounded(url, client, timeout, crate::base::files::MAX_BYTES);
        for (name, value) in headers {
            remote.set_header(name, value, secrets)?;
        }
        Ok(remote)
    }

    /// With no credentials, through a client that the caller has set up.
    pub fn bounded(
        url: Url,
        client: reqwest::Client,
        timeout: Duration,
        most_bytes: usize,
    ) -> Self {
        Self { url, headers: HeaderMap::new(), client, timeout, most_bytes }
    }

    pub fn set_header(&mut self, name: &str, value: &str, secrets: &mut Secrets) -> Result<()> {
        let invalid = |part: &str| {
            Error::input(format!("a header's {part} holds a character that HTTP does not allow"))
        };
        let name = HeaderName::try_from(name.trim())
            .map_err(|_| invalid("name").fix("write 'Name: value'"))?;
        secrets.add_header(name.as_str(), value);
        if self.headers.is_empty() {
            self.client = http::client(&self.url, within_origin())?;
        }
        self.headers
            .insert(name, HeaderValue::try_from(value.trim()).map_err(|_| invalid("value"))?);
        Ok(())
    }

    pub fn staying_on_its_host(self) -> Result<Self> {
        Ok(Self { client: http::client(&self.url, within_origin())?, ..self })
    }

    pub fn host(&self) -> String {
        http::host(&self.url)
    }

    pub fn is_authorized_by_user(&self) -> bool {
        self.headers.contains_key(AUTHORIZATION) || !self.url.username().is_empty()
    }

    /// Only the source's own origin gets its headers.
    pub fn request(&self, method: Method, url: &Url) -> RequestBuilder {
        let request = self.client.request(method, url.clone());
        if url.origin() == self.url.origin() {
            request.headers(self.headers.clone())
        } else {
            request
        }
    }

    /// Waits for the head of the answer to a GET.
    pub async fn get(&self, url: &Url, wait: Duration) -> Result<Option<Response>> {
        let request = self
            .request(Method::GET, url)
            .header(ACCEPT, "application/json, application/yaml, text/plain;q=0.5");
        let Ok(sent) = tokio::time::timeout(wait, http::send(request)).await else {
            return Ok(None);
        };
        sent.map(Some).map_err(unreachable)
    }

    pub async fn fetch(&self, url: &Url, name: String, secrets: &Secrets) -> Result<Document> {
        let response = self.get(url, self.timeout).await?.ok_or_else(|| too_slow(self.timeout))?;
        if !response.status().is_success() {
            return Err(Rejection::of(response).await.into_error(secrets));
        }
        Document::parse(name, self.body(response).await?)
    }

    pub async fn body(&self, response: Response) -> Result<Vec<u8>> {
        let wait = self.timeout.saturating_mul(super::TIMEOUTS_PER_SOURCE);
        tokio::time::timeout(wait, http::body_within(response, self.most_bytes))
            .await
            .map_err(|_| too_slow(wait))?
    }
}

/// Custom headers would follow a redirect anywhere. A move from HTTP to HTTPS is harmless.
fn within_origin() -> Policy {
    Policy::custom(|redirect| {
        let (from, to) = (&redirect.previous()[0], redirect.url());
        let is_upgrade = to.scheme() == "https"
            && from.host() == to.host()
            && from.port().or(to.port()).is_none();
        let is_safe = (from.origin() == to.origin() || is_upgrade)
            && redirect.previous().len() <= MAX_REDIRECTS;
        if is_safe { redirect.follow() } else { redirect.stop() }
    })
}

pub fn unreachable(error: reqwest::Error) -> Error {
    Error::incomplete(format!("cannot be reached: {}", http::describe(error)))
        .fix("check the URL, and that the server is running")
}

fn too_slow(waited: Duration) -> Error {
    Error::incomplete(format!("did not answer within {} s", waited.as_secs_f64()))
        .fix("raise --timeout")
}

impl Rejection {
    pub async fn of(response: Response) -> Self {
        const BODY_WAIT: Duration = Duration::from_secs(2);
        let header = |name: HeaderName| {
            response
                .headers()
                .get_all(name)
                .iter()
                .filter_map(|value| value.to_str().ok())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (status, challenge) = (response.status().as_u16(), header(WWW_AUTHENTICATE));
        let demand = header(HeaderName::from_static(http::PAYMENT_HEADER));
        let target = response.url().join(&header(reqwest::header::LOCATION)).ok();
        let redirect_host =
            target.filter(|_| response.status().is_redirection()).map(|url| http::host(&url));
        let body = tokio::time::timeout(BODY_WAIT, http::body_within(response, 1 << 20)).await;
        Self {
            status,
            challenge,
            demand,
            body: body.ok().and_then(Result::ok).unwrap_or_default(),
            redirect_host,
        }
    }

    pub fn into_error(self, secrets: &Secrets) -> Error {
        if let Some(host) = self.redirect_host {
            return Error::incomplete(format!(
                "redirects to {host}, and credentials are not sent on"
            ))
            .fix("if you trust that host, give its URL instead");
        }
        let body = String::from_utf8_lossy(&self.body);
        let is_readable = !body.trim().is_empty() && !body.trim_start().starts_with('<');
        let detail =
            if is_readable { format!(": {}", secrets.quote(&body)) } else { String::new() };
        let fix = match self.status {
            401 | 403 => {
                "check the credentials; give them as --header 'Authorization: Bearer ${TOKEN}'"
            }
            404 | 405 => "check the URL's path; MCP servers usually answer at /mcp or /sse",
            _ => "check the URL, or try again later",
        };
        Error::incomplete(format!("answered HTTP {}{detail}", self.status)).fix(fix)
    }
}
