//! Where and how a judge's table says to reach its model.

use std::collections::BTreeMap;

use url::Url;

use super::Provider;
use crate::base::{Error, Result};
use crate::model::config::Api;
use crate::model::dialect::{self, Dialect};
use crate::model::{ModelConfig, Protocol, Settings};
use crate::transport::http;

pub struct Connection {
    pub provider: &'static Provider,
    pub protocol: Protocol,
    pub endpoint: Url,
    pub key: Option<String>,
    pub model: String,
    /// With their variables still to be filled in.
    pub headers: BTreeMap<String, String>,
}

impl Connection {
    pub fn of(config: &ModelConfig) -> Result<Self> {
        let provider = Provider::named(&config.provider)?;
        let protocol = match config.api {
            None => provider.protocols[0],
            Some(Api::Chat) => Protocol::Chat,
            Some(Api::Responses) => Protocol::Responses,
        };
        if !provider.protocols.contains(&protocol) {
            return Err(Error::input(format!(
                "the provider {} has no choice of `api`",
                provider.name
            ))
            .fix("remove that line"));
        }
        let base =
            config.base_url.clone().or_else(|| provider.default_url(config.region.as_deref()));
        let base = base.and_then(|url| http::parse_url(&url));
        let base = base.ok_or_else(|| match provider.name {
            "bedrock" if config.base_url.is_none() => {
                Error::input("needs a `region`").fix("for example, region = \"us-east-1\"")
            }
            _ => Error::input("needs a `base_url` that starts with http:// or https://")
                .fix("for example, base_url = \"http://127.0.0.1:8080/v1\""),
        })?;
        let endpoint = provider.endpoint(&base, protocol, &config.model);
        Ok(Self {
            provider,
            protocol,
            endpoint,
            key: config.key(),
            model: config.model.clone(),
            headers: config.headers.clone(),
        })
    }

    pub fn dialect(&self) -> &'static Dialect {
        if self.model.contains("amazon.nova") { &dialect::NOVA } else { self.provider.dialect }
    }

    /// Without a temperature that the model is known to accept and ignore.
    pub fn in_effect(&self, sent: &Settings) -> Settings {
        let is_thinking =
            self.provider.name == "deepseek" && sent.reasoning.as_deref() != Some("none");
        let is_ignored = is_thinking || self.model.contains("gemini-3.5-flash-lite");
        Settings { temperature: sent.temperature.filter(|_| !is_ignored), ..sent.clone() }
    }
}
