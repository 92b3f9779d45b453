//! One judge's table in judges.toml, whatever its kind.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::embedded::Thresholds;
use super::kind::{self, Kind};
use super::{Backend, Limits, Price, Profile, Services, Settings, family, without_folder};
use crate::base::{Error, Result, placeholders};

const DEFAULT_MAX_OUTPUT_TOKENS: u32 = 4096;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    pub provider: String,
    pub model: String,
    pub family: Option<String>,
    pub base_url: Option<String>,
    pub region: Option<String>,
    pub api: Option<Api>,
    pub api_key_env: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    pub tool_calling: Option<ToolCalling>,
    pub concurrency: Option<usize>,
    pub timeout: Option<f64>,
    pub temperature: Option<f64>,
    pub reasoning: Option<String>,
    pub max_output_tokens: Option<u32>,
    pub max_tools: Option<usize>,
    pub context_tokens: Option<usize>,
    pub price: Option<Price>,
    pub command: Option<Vec<String>>,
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

impl ModelConfig {
    pub fn kind(&self) -> Result<&'static dyn Kind> {
        Ok(kind::provider(&self.provider)?.1)
    }

    pub fn runs_a_program(&self) -> bool {
        self.kind().is_ok_and(Kind::runs_a_program)
    }

    pub fn is_language_model(&self) -> bool {
        self.kind().is_ok_and(Kind::is_language_model)
    }

    pub fn open(&self, services: &Services) -> Result<Arc<dyn Backend>> {
        self.kind()?.open(self, services)
    }

    pub fn family(&self) -> String {
        self.family.clone().unwrap_or_else(|| family::of(&without_folder(&self.model)))
    }

    /// The variables that its key is looked for in, in order.
    pub fn key_variables(&self) -> Vec<&str> {
        let usual = || {
            kind::provider(&self.provider)
                .map_or(Vec::new(), |(name, kind)| kind.key_variables(name).into())
        };
        self.api_key_env.as_deref().map_or_else(usual, |name| vec![name])
    }

    /// The variables that its headers are filled in from.
    pub fn header_variables(&self) -> impl Iterator<Item = &str> {
        self.headers.values().flat_map(|value| placeholders::names_in(value))
    }

    pub fn key(&self) -> Option<String> {
        let value =
            |name| Some(std::env::var(name).ok()?.trim().to_owned()).filter(|key| !key.is_empty());
        self.key_variables().into_iter().find_map(value)
    }

    /// A vendor's protocol at another address may well need no key, unless one is named.
    pub fn check_key(&self) -> Result<()> {
        let is_needed =
            self.is_language_model() && (self.api_key_env.is_some() || self.base_url.is_none());
        for value in self.headers.values() {
            placeholders::expand(value, |name| std::env::var(name).ok())
                .map_err(|error| error.fix("set it"))?;
        }
        match self.key_variables().first() {
            Some(name) if is_needed && self.key().is_none() => {
                Err(Error::input(format!("its key variable {name} is not set"))
                    .fix("set it, or run `tooljury init` for a jury of the keys that you have"))
            }
            _ => Ok(()),
        }
    }

    /// That of a language model whose kind has these limits and this usual concurrency.
    pub(super) fn profile(
        &self,
        protocol: &str,
        usual: Limits,
        concurrency: usize,
    ) -> Result<Profile> {
        let context_tokens = self.context_tokens.unwrap_or(usual.context_tokens);
        let usual_cap =
            DEFAULT_MAX_OUTPUT_TOKENS.min((context_tokens / 4).try_into().unwrap_or(u32::MAX));
        let is_prompted = self.tool_calling == Some(ToolCalling::Prompted);
        Ok(Profile {
            provider: kind::provider(&self.provider)?.0,
            model: without_folder(&self.model),
            protocol: format!("{protocol}{}", if is_prompted { "+prompted-json" } else { "" }),
            settings: Settings {
                temperature: self.temperature.or(Some(0.0)),
                reasoning: self.reasoning.as_ref().map(|effort| effort.trim().to_lowercase()),
                max_output_tokens: self.max_output_tokens.or(Some(usual_cap)),
            },
            fills_arguments: true,
            is_prompted,
            limits: Some(Limits {
                max_tools: self.max_tools.unwrap_or(usual.max_tools),
                context_tokens,
            }),
            concurrency: self.concurrency.unwrap_or(concurrency),
            price: self.price,
            ..Profile::default()
        })
    }

    pub(super) fn timeout_or(&self, usual: Duration) -> Duration {
        self.timeout.map_or(usual, Duration::from_secs_f64)
    }

    pub(super) fn check_language_model(&self) -> Result<()> {
        // Variables are written in capitals; a long mixed-case word is a pasted key.
        let is_variable = |name: &String| {
            let is_mixed = name.contains(char::is_lowercase)
                && name.contains(char::is_numeric)
                && name.len() >= 20;
            !name.is_empty()
                && !is_mixed
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        self.concurrency.map(check_concurrency).transpose()?;
        let output = self.max_output_tokens.unwrap_or(0) as usize;
        let faults = [
            (self.model.trim().is_empty(), "`model` is empty"),
            (
                !self.api_key_env.iter().all(is_variable),
                "`api_key_env` takes the name of an environment variable, never a key",
            ),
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

pub fn check_concurrency(concurrency: usize) -> Result<()> {
    let is_valid = (1..=4096).contains(&concurrency);
    is_valid.then_some(()).ok_or_else(|| Error::input("`concurrency` has to be from 1 to 4096"))
}
