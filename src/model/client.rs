//! Asking one language model, with retries.

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::redirect::Policy;
use url::Url;

use super::wire::chat;
use super::{Ending, Failure, Prompt, Reply, Settings};
use crate::error::{Error, Result};
use crate::secrets::Secrets;
use crate::{document, http};

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(200);

pub struct Connection {
    pub base_url: Url,
    pub key: Option<String>,
    pub model: String,
    pub settings: Settings,
    pub concurrency: usize,
    pub timeout: Duration,
}

pub struct Client {
    pub connection: Connection,
    http: reqwest::Client,
    headers: HeaderMap,
    secrets: Secrets,
    /// Set when no further request can succeed, as with a bad key.
    stopped: OnceLock<Failure>,
}

enum Setback {
    Passing(String),
    Rejected(String),
    Lasting(String),
}

impl Client {
    pub fn new(connection: Connection) -> Result<Self> {
        let mut secrets = Secrets::default();
        secrets.add_url("base_url", &connection.base_url);
        let mut headers = HeaderMap::new();
        if let Some(key) = &connection.key {
            secrets.add_key(key);
            let value = HeaderValue::try_from(format!("Bearer {key}")).map_err(|_| {
                Error::input("its API key holds a character that no header can carry")
            })?;
            headers.insert(AUTHORIZATION, value);
        }
        Ok(Self {
            connection,
            http: http::client(Policy::none())?,
            headers,
            secrets,
            stopped: OnceLock::new(),
        })
    }

    pub async fn ask(&self, prompt: &Prompt) -> Result<Reply, Failure> {
        let mut attempt = 0;
        loop {
            if let Some(failure) = self.stopped.get() {
                return Err(failure.clone());
            }
            attempt += 1;
            match self.attempt(prompt).await {
                Ok(reply) => return Ok(reply),
                Err(Setback::Passing(_)) if attempt < ATTEMPTS => {
                    tokio::time::sleep(FIRST_PAUSE * (1 << attempt)).await;
                }
                Err(Setback::Passing(why) | Setback::Rejected(why)) => return Err(Failure(why)),
                Err(Setback::Lasting(why)) => {
                    return Err(self.stopped.get_or_init(|| Failure(why)).clone());
                }
            }
        }
    }

    async fn attempt(&self, prompt: &Prompt) -> Result<Reply, Setback> {
        let Connection { base_url, model, settings, timeout, .. } = &self.connection;
        let mut url = base_url.clone();
        url.set_path(&format!("{}/chat/completions", base_url.path().trim_end_matches('/')));
        let body = chat::request(model, prompt, settings);
        let sent = self
            .http
            .post(url)
            .headers(self.headers.clone())
            .timeout(*timeout)
            .json(&body)
            .send()
            .await;
        let response = sent.map_err(|error| Setback::Passing(http::describe(error)))?;
        let status = response.status().as_u16();
        let bytes = http::body(response).await.map_err(|error| Setback::Passing(error.cause))?;
        let quoted =
            || format!("HTTP {status}: {}", self.secrets.quote(&String::from_utf8_lossy(&bytes)));
        match status {
            200..300 => {}
            401..=404 => return Err(Setback::Lasting(quoted())),
            408 | 409 | 429 | 500.. => return Err(Setback::Passing(quoted())),
            _ if String::from_utf8_lossy(&bytes).contains("tool_use_failed") => {
                return Ok(Reply { ending: Ending::BadCall, ..Reply::default() });
            }
            _ => return Err(Setback::Rejected(quoted())),
        }
        let mut body = document::parse_message(&bytes).unwrap_or_default();
        self.secrets.for_listing(&[]).json(&mut body);
        match chat::reply(&body) {
            Some(reply) if reply.is_empty() => Err(Setback::Passing("the reply was empty".into())),
            Some(reply) if reply.ending == Ending::CutOff => {
                Err(Setback::Rejected("the reply was cut off by the output cap".into()))
            }
            Some(reply) => Ok(reply),
            None => Err(Setback::Passing(quoted())),
        }
    }
}
