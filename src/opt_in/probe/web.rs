//! The one way from a probe to a host that a card names.

use std::time::Duration;

use reqwest::header::ACCEPT;
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder};
use url::Url;

use super::{Options, guard};
use crate::base::Result;
use crate::transport::exchange::{self, Answer};
use crate::transport::http;

pub struct Web {
    client: Client,
    /// For this machine's own servers, which a proxy could not reach.
    direct: Client,
    allows_private: bool,
    pub timeout: Duration,
}

impl Web {
    pub fn new(options: &Options) -> Result<Self> {
        let open = || http::builder(Policy::limited(5));
        let [client, direct] = if options.allows_private {
            [open(), open().no_proxy()]
        } else {
            [guard::client(), guard::client()]
        };
        Ok(Self {
            client: http::build(client)?,
            direct: http::build(direct)?,
            allows_private: options.allows_private,
            timeout: options.timeout,
        })
    }

    pub fn client_for(&self, url: &Url) -> Result<&Client, String> {
        if !self.allows_private && guard::names_private_address(url) {
            return Err(guard::REFUSAL.into());
        }
        Ok(if http::is_loopback(url) { &self.direct } else { &self.client })
    }

    /// The error says why `url` cannot or may not be reached.
    pub async fn resolve(&self, url: &Url) -> Result<(), String> {
        self.client_for(url)?;
        let Some(name) = url.domain() else { return Ok(()) };
        let found = tokio::time::timeout(self.timeout, tokio::net::lookup_host((name, 0))).await;
        let mut found = found.ok().and_then(Result::ok).ok_or("its name does not resolve")?;
        (self.allows_private || found.all(|it| guard::is_public(it.ip())))
            .then_some(())
            .ok_or(guard::REFUSAL.into())
    }

    pub async fn get(&self, url: &Url) -> Result<Answer, String> {
        let accept = "application/json, */*;q=0.5";
        self.send(url, |client| client.get(url.clone()).header(ACCEPT, accept)).await
    }

    pub async fn post(&self, url: &Url, body: &serde_json::Value) -> Result<Answer, String> {
        self.send(url, |client| client.post(url.clone()).json(body)).await
    }

    /// `request` must go to the host of `url`.
    pub async fn send(
        &self,
        url: &Url,
        request: impl FnOnce(&Client) -> RequestBuilder,
    ) -> Result<Answer, String> {
        exchange::send(request(self.client_for(url)?), self.timeout).await
    }
}
