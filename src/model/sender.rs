//! One HTTP request to a provider, and what its response comes to.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::Policy;

use super::refusal::{self, Setback};
use super::wire::Tuning;
use super::{Connection, Ending, Reply, Usage};
use crate::error::{Error, Result};
use crate::secrets::Secrets;
use crate::{document, http};

/// A setback, and what the provider said, free of secrets.
pub type Attempt = Result<Reply, (Setback, String)>;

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
        Ok(Self { http: http::client(&connection.endpoint, Policy::none())?, headers, secrets })
    }

    /// The usage is `None` when the provider cannot have charged for the request.
    pub async fn send(
        &self,
        connection: &Connection,
        body: String,
        tuning: &Tuning,
    ) -> (Option<Usage>, Attempt) {
        let Connection { endpoint, timeout, protocol, price, .. } = connection;
        let unknown = Some(Usage::default());
        let response = match self
            .http
            .post(endpoint.clone())
            .headers(self.headers.clone())
            .timeout(*timeout)
            .body(body)
            .send()
            .await
        {
            Ok(response) => response,
            Err(error) if error.is_connect() => {
                return (
                    None,
                    Err((
                        Setback::Unreachable,
                        format!("cannot reach {}: {}", http::host(endpoint), http::describe(error)),
                    )),
                );
            }
            Err(error) if error.is_timeout() => {
                return (
                    unknown,
                    Err((
                        Setback::TimedOut,
                        format!("no answer within {} s", timeout.as_secs_f64()),
                    )),
                );
            }
            Err(error) => {
                return (unknown, Err((Setback::Passing { wait: None }, http::describe(error))));
            }
        };
        let (status, headers) = (response.status(), response.headers().clone());
        let bytes = match http::body(response).await {
            Ok(bytes) => bytes,
            Err(error) => return (unknown, Err((Setback::Passing { wait: None }, error.cause))),
        };
        let mut json = document::parse_message(&bytes).unwrap_or_default();
        self.secrets.for_listing(&[]).json(&mut json);
        let text = String::from_utf8_lossy(&bytes);
        let garbled = || {
            refusal::is_bad_call(&text)
                .then(|| Reply { ending: Ending::BadCall, ..Reply::default() })
        };
        let Some(mut reply) =
            status.is_success().then(|| protocol.reply(&json)).flatten().or_else(garbled)
        else {
            let said =
                json["error"]["message"].as_str().or(json["error"].as_str()).unwrap_or(&text);
            let field = json["error"]["param"]
                .as_str()
                .map(|field| format!(" [{field}]"))
                .unwrap_or_default();
            let said = format!("HTTP {}: {}{field}", status.as_u16(), self.secrets.scrub(said));
            return (None, Err((refusal::classify(status.as_u16(), &headers, &json, &text), said)));
        };
        reply.settings = tuning.settings.clone();
        reply.usage = reply.usage.map(|usage| Usage {
            cost: usage.cost.or(price.map(|price| price.of(&usage))),
            ..usage
        });
        let usage = reply.usage.or(unknown);
        match reply.ending {
            Ending::CutOff => (
                usage,
                Err((Setback::CutOff, "the reply was cut off (raise max_output_tokens)".into())),
            ),
            _ if reply.is_empty() => {
                (usage, Err((Setback::Passing { wait: None }, "the reply was empty".into())))
            }
            _ => (usage, Ok(reply)),
        }
    }
}
