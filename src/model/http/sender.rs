//! One HTTP request to a provider, and what its response comes to.

use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use url::Url;

use super::{Connection, refusal};
use crate::base::{Error, Result, Secrets, document, placeholders};
use crate::model::backend::received;
use crate::model::{Attempt, Call, Ending, Price, Reply, Setback, Settings, Usage};
use crate::transport::http;

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl Response {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

pub struct Sender {
    http: reqwest::Client,
    headers: HeaderMap,
    secrets: Secrets,
}

impl Sender {
    pub fn new(connection: &Connection) -> Result<Self> {
        let mut secrets = Secrets::default();
        let mut credentials = connection.endpoint.clone();
        credentials.set_path(
            connection
                .endpoint
                .path()
                .trim_end_matches(&connection.protocol.path(&connection.model)),
        );
        secrets.add_url("base_url", &credentials);
        let fixed = connection.protocol.headers().iter();
        let mut headers: HeaderMap = fixed
            .map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)))
            .collect();
        if let Some(key) = &connection.key {
            secrets.add_key(key);
            let (name, prefix) = connection.provider.key_header;
            let unfit = |_| {
                Error::input("its key holds a character that no header can carry")
                    .fix("copy the key again")
            };
            headers.insert(name, HeaderValue::try_from(format!("{prefix}{key}")).map_err(unfit)?);
        }
        for (name, value) in &connection.headers {
            // An unset variable is refused along with a missing key, and a dry run needs neither.
            let value = placeholders::expand(value, |name| {
                std::env::var(name).ok().inspect(|value| secrets.add_key(value))
            });
            let value = value.unwrap_or_default();
            secrets.add_header(name, &value);
            let pair = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
            let (name, value) = pair.ok_or_else(|| {
                Error::input("one of its `headers` holds a character that no header can carry")
                    .fix("remove any line break, and any space in a name")
            })?;
            headers.insert(name, value);
        }
        Ok(Self { http: http::client(&connection.endpoint, Policy::none())?, headers, secrets })
    }

    pub fn request(&self, method: Method, url: Url) -> RequestBuilder {
        self.http.request(method, url).headers(self.headers.clone())
    }

    /// An upload has a content type of its own.
    pub fn upload(&self, url: Url, form: reqwest::multipart::Form) -> RequestBuilder {
        let mut headers = self.headers.clone();
        headers.remove("content-type");
        self.http.post(url).headers(headers).multipart(form)
    }

    pub async fn exchange(
        &self,
        request: RequestBuilder,
        timeout: Duration,
    ) -> Result<Response, (Setback, String)> {
        let response = http::send(request.timeout(timeout)).await.map_err(|error| {
            match error.url().map(http::host) {
                Some(host) if error.is_connect() => (
                    Setback::Unreachable,
                    format!("cannot reach {host}: {}", http::describe(error)),
                ),
                _ if error.is_timeout() => {
                    (Setback::TimedOut, format!("no answer within {} s", timeout.as_secs_f64()))
                }
                _ => (Setback::Passing { wait: None }, http::describe(error)),
            }
        })?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let bytes = http::body(response)
            .await
            .map_err(|error| (Setback::Passing { wait: None }, error.cause))?;
        Ok(Response { status, headers, bytes })
    }

    /// The body, free of secrets. Null when it is not JSON.
    pub fn json(&self, bytes: &[u8]) -> Value {
        let mut json = document::parse_message(bytes).unwrap_or_default();
        self.secrets.for_listing(&[]).json(&mut json);
        json
    }

    pub fn refusal(&self, response: &Response) -> (Setback, String) {
        let (json, text) = (self.json(&response.bytes), String::from_utf8_lossy(&response.bytes));
        let said = json["error"]["message"].as_str().or(json["error"].as_str()).unwrap_or(&text);
        let field =
            json["error"]["param"].as_str().map(|field| format!(" [{field}]")).unwrap_or_default();
        let said = format!("HTTP {}: {}{field}", response.status, self.secrets.scrub(said));
        (refusal::classify(response.status, &response.headers, &json, &text), said)
    }

    pub fn read(
        &self,
        connection: &Connection,
        response: &Response,
        settings: &Settings,
        price: Option<Price>,
    ) -> (Option<Usage>, Attempt) {
        let (json, text) = (self.json(&response.bytes), String::from_utf8_lossy(&response.bytes));
        let garbled = || {
            // Groq refuses a call whose arguments break the schema, and quotes it.
            let quoted = json["error"]["failed_generation"]
                .as_str()
                .and_then(|it| document::parse_message(it.as_bytes()).ok());
            let call = quoted.and_then(|it| {
                Some(Call {
                    name: it["name"].as_str()?.into(),
                    arguments: it.get("arguments")?.clone(),
                })
            });
            let ending = if call.is_some() { Ending::Finished } else { Ending::BadCall };
            refusal::is_bad_call(&refusal::own_words(&json, &text)).then(|| Reply {
                ending,
                calls: Vec::from_iter(call),
                ..Reply::default()
            })
        };
        let reply = response.is_success().then(|| connection.protocol.reply(&json)).flatten();
        match reply.or_else(garbled) {
            Some(reply) => received(reply, &connection.in_effect(settings), price),
            None => (None, Err(self.refusal(response))),
        }
    }
}
