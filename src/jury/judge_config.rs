//! One judge's table in judges.toml, and the connection that it describes.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::family;
use super::thresholds::Thresholds;
use crate::error::{Error, Result};
use crate::model::embedded::Model;
use crate::model::{Connection, Price, Protocol, Provider, Settings, without_folder};

const DEFAULT_CONCURRENCY: usize = 8;
const DEFAULT_TIMEOUT_SECONDS: f64 = 120.0;
/// Ollama answers one request at a time, and may first have to load its model.
const OLLAMA_CONCURRENCY: usize = 1;
const OLLAMA_TIMEOUT_SECONDS: f64 = 600.0;
const DEFAULT_MAX_OUTPUT_TOKENS: u32 = 4096;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JudgeConfig {
    pub provider: String,
    pub model: String,
    pub family: Option<String>,
    pub base_url: Option<String>,
    pub region: Option<String>,
    pub api: Option<Api>,
    pub api_key_env: Option<String>,
    pub tool_calling: Option<ToolCalling>,
    pub concurrency: Option<usize>,
    pub timeout: Option<f64>,
    pub temperature: Option<f64>,
    pub reasoning: Option<String>,
    pub max_output_tokens: Option<u32>,
    pub max_tools: Option<usize>,
    pub context_tokens: Option<usize>,
    pub price: Option<Price>,
    pub path: Option<PathBuf>,
    pub abstain_below: Option<Thresholds>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Chat,
    Responses,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolCalling {
    Native,
    Prompted,
}

impl JudgeConfig {
    pub fn is_embedded(&self) -> bool {
        self.provider.trim().eq_ignore_ascii_case("embedded")
    }

    pub fn family(&self) -> String {
        self.family.clone().unwrap_or_else(|| family::of(&without_folder(&self.model)))
    }

    /// The variables that its key is looked for in, in order.
    pub fn key_variables(&self) -> Vec<&str> {
        let usual = || {
            Provider::named(&self.provider)
                .map(|provider| provider.key_variables.to_vec())
                .unwrap_or_default()
        };
        self.api_key_env.as_deref().map_or_else(usual, |name| vec![name])
    }

    pub fn key(&self) -> Option<String> {
        let value =
            |name| Some(std::env::var(name).ok()?.trim().to_owned()).filter(|key| !key.is_empty());
        self.key_variables().into_iter().find_map(value)
    }

    /// A vendor's protocol at another address may well need no key, unless one is named.
    pub fn check_key(&self) -> Result<()> {
        let is_needed = self.api_key_env.is_some() || self.base_url.is_none();
        match self.key_variables().first() {
            Some(name) if is_needed && self.key().is_none() => {
                Err(Error::input(format!("its key variable {name} is not set"))
                    .fix("set it, or run `tooljury init` for a jury of the keys that you have"))
            }
            _ => Ok(()),
        }
    }

    pub fn connection(&self) -> Result<Connection> {
        let provider = Provider::named(&self.provider)?;
        let protocol = match self.api {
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
        let base = self.base_url.clone().or_else(|| provider.default_url(self.region.as_deref()));
        let base = base.and_then(|url| crate::http::parse_url(&url));
        let base = base.ok_or_else(|| match provider.name {
            "bedrock" if self.base_url.is_none() => {
                Error::input("needs a `region`").fix("for example, region = \"us-east-1\"")
            }
            _ => Error::input("needs a `base_url` that starts with http:// or https://")
                .fix("for example, base_url = \"http://127.0.0.1:8080/v1\""),
        })?;
        let is_ollama = protocol == Protocol::Ollama;
        let context_tokens = self.context_tokens.unwrap_or(provider.context_tokens);
        let usual_cap =
            DEFAULT_MAX_OUTPUT_TOKENS.min((context_tokens / 4).try_into().unwrap_or(u32::MAX));
        Ok(Connection {
            provider,
            protocol,
            endpoint: provider.endpoint(&base, protocol, &self.model),
            key: self.key(),
            model: self.model.clone(),
            settings: Settings {
                temperature: self.temperature.or(Some(0.0)),
                reasoning: self.reasoning.as_ref().map(|effort| effort.trim().to_lowercase()),
                max_output_tokens: self.max_output_tokens.or(Some(usual_cap)),
            },
            is_prompted: self.tool_calling == Some(ToolCalling::Prompted),
            max_tools: self.max_tools.unwrap_or(provider.max_tools),
            context_tokens,
            concurrency: self.concurrency.unwrap_or(if is_ollama {
                OLLAMA_CONCURRENCY
            } else {
                DEFAULT_CONCURRENCY
            }),
            timeout: Duration::from_secs_f64(self.timeout.unwrap_or(if is_ollama {
                OLLAMA_TIMEOUT_SECONDS
            } else {
                DEFAULT_TIMEOUT_SECONDS
            })),
            price: self.price,
        })
    }

    /// What can be checked without the environment.
    pub(super) fn check(&self) -> Result<()> {
        if self.is_embedded() {
            return Model::named(&self.model).map(drop);
        }
        Provider::named(&self.provider)?;
        // Variables are written in capitals; a long mixed-case word is a pasted key.
        let is_variable = |name: &String| {
            let is_mixed = name.contains(char::is_lowercase)
                && name.contains(char::is_numeric)
                && name.len() >= 20;
            !name.is_empty()
                && !is_mixed
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let output = self.max_output_tokens.unwrap_or(0) as usize;
        let faults = [
            (self.model.trim().is_empty(), "`model` is empty"),
            (
                !self.api_key_env.iter().all(is_variable),
                "`api_key_env` takes the name of an environment variable, never a key",
            ),
            (self.concurrency.is_some_and(|n| !CONCURRENCY_RANGE.contains(&n)), CONCURRENCY_FAULT),
            (
                self.timeout.is_some_and(|n| !(0.001..=86_400.0).contains(&n)),
                "`timeout` has to be above 0 and at most 86400 seconds",
            ),
            (
                self.temperature.is_some_and(|n| !(0.0..=2.0).contains(&n)),
                "`temperature` has to be from 0 to 2",
            ),
            (self.max_output_tokens == Some(0), "`max_output_tokens` has to be at least 1"),
            (self.max_tools.is_some_and(|n| n < 2), "`max_tools` has to be at least 2"),
            (
                self.context_tokens.is_some_and(|n| n < output + 1024),
                "`context_tokens` has to leave 1024 tokens besides `max_output_tokens`",
            ),
            (
                self.price.is_some_and(|price| !price.is_valid()),
                "a `price` has to be a number of dollars, 0 or more",
            ),
        ];
        faults
            .into_iter()
            .find(|(is_wrong, _)| *is_wrong)
            .map_or(Ok(()), |(_, cause)| Err(Error::input(cause)))
    }
}

pub(super) const CONCURRENCY_RANGE: std::ops::RangeInclusive<usize> = 1..=4096;
pub(super) const CONCURRENCY_FAULT: &str = "`concurrency` has to be from 1 to 4096";

/// A server on this machine that takes no key sends no bill.
pub fn is_free(connection: &Connection) -> bool {
    crate::http::is_loopback(&connection.endpoint)
        && connection.key.is_none()
        && connection.price.is_none()
}
