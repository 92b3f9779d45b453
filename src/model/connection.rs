//! Everything that is configured about one language model.

use std::time::Duration;

use url::Url;

use super::dialect::Adapted;
use super::wire::Tuning;
use super::{Price, Protocol, Provider, Settings, ToolSpec, prompted};

pub struct Connection {
    pub provider: &'static Provider,
    pub protocol: Protocol,
    pub endpoint: Url,
    pub key: Option<String>,
    pub model: String,
    pub settings: Settings,
    pub is_prompted: bool,
    pub max_tools: usize,
    pub context_tokens: usize,
    pub concurrency: usize,
    pub timeout: Duration,
    pub price: Option<Price>,
}

impl Connection {
    pub(super) fn tuning(&self) -> Tuning {
        let is_openais_own = matches!(self.provider.name, "openai" | "azure");
        let cap_field = if is_openais_own { "max_completion_tokens" } else { "max_tokens" };
        Tuning {
            settings: self.settings.clone(),
            cap_field,
            has_switched_cap: false,
            sends_hints: true,
        }
    }

    /// The protocol, and how the tools travel in it.
    pub fn method(&self) -> String {
        format!("{}{}", self.protocol.name(), if self.is_prompted { "+prompted-json" } else { "" })
    }

    /// A judge's instructions as the model gets them, for the fingerprint.
    pub fn full_instructions(&self, instructions: &str) -> String {
        [instructions, if self.is_prompted { prompted::INSTRUCTIONS } else { "" }].concat()
    }

    pub fn adapt(&self, tools: &[ToolSpec]) -> Adapted {
        if self.is_prompted {
            Adapted::unchanged(tools)
        } else {
            self.provider.dialect.adapt(tools)
        }
    }
}
