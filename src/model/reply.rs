//! What a model answers, whatever its kind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The sampling and reasoning settings of a language model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// The sampling temperature. Absent when none is sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// The reasoning effort. Absent when none is sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<String>,
    /// The cap on output tokens, reasoning included.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_output_tokens: Option<u32>,
}

/// This is what the cache stores, so a new field needs a default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    pub calls: Vec<Call>,
    pub text: String,
    pub ending: Ending,
    pub usage: Option<Usage>,
    pub served_model: Option<String>,
    /// The settings that the request had in the end.
    pub settings: Settings,
    /// Whether the model gave it together with the replies to other requests.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_one_of_many: bool,
    /// What a search found, the best first. Searches are never cached.
    #[serde(skip)]
    pub ranked: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    /// As the provider sent them: an object, or a string that should hold one.
    pub arguments: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    #[default]
    Finished,
    /// The provider's safety system answered in the model's place.
    Refused,
    /// The output cap was reached.
    CutOff,
    /// The model wrote a call that cannot be parsed.
    BadCall,
}

pub struct Answer {
    pub reply: Reply,
    pub is_cached: bool,
}

/// Tokens as the provider counted them, and what they cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    /// All input tokens, those read from or written to the provider's prompt cache included.
    pub input_tokens: u64,
    /// The input tokens that were read from the provider's prompt cache.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cached_input_tokens: u64,
    /// The input tokens that were written to it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_write_tokens: u64,
    /// All output tokens, reasoning included.
    pub output_tokens: u64,
    /// US dollars, as the provider reported or by the configured prices. Absent when neither is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Why there is no reply, after retries. The text is free of secrets.
#[derive(Clone, Debug)]
pub struct Failure {
    pub reason: String,
    /// The provider works, but not for this request, so asking it again later would not help.
    pub is_about_the_request: bool,
    /// The reply will come from outside, for a later run.
    pub is_awaited: bool,
}

impl Failure {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), is_about_the_request: false, is_awaited: false }
    }

    pub(super) fn of_request(reason: impl Into<String>) -> Self {
        Self { is_about_the_request: true, ..Self::new(reason) }
    }
}

/// The error of work that cannot go on before replies are supplied.
pub fn awaited() -> crate::base::Error {
    crate::base::Error::incomplete("some replies are still to be supplied")
        .fix("add them, and run the same command again. This pause is normal: a scan usually takes three to five rounds")
}

impl From<crate::base::Error> for Failure {
    fn from(error: crate::base::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl Call {
    /// Servers send an object, a string that holds one, or nothing at all for no arguments.
    pub fn parsed_arguments(&self) -> Option<serde_json::Map<String, Value>> {
        let arguments = match &self.arguments {
            Value::String(text) if text.trim().is_empty() => Value::Null,
            Value::String(text) => crate::base::document::parse_message(text.as_bytes()).ok()?,
            other => other.clone(),
        };
        match arguments {
            Value::Object(arguments) => Some(arguments),
            Value::Null => Some(serde_json::Map::new()),
            _ => None,
        }
    }
}

impl Reply {
    /// From a judge that has no words: its call, or its refusal to make one.
    pub fn of_choice(call: Option<Call>) -> Self {
        let ending = if call.is_some() { Ending::Finished } else { Ending::Refused };
        Self { calls: Vec::from_iter(call), ending, ..Self::default() }
    }

    /// The text after any reasoning block, or `None` when such a block never closes.
    pub fn visible_text(&self) -> Option<&str> {
        let mut text = self.text.as_str();
        for tag in ["think", "thinking", "reasoning"] {
            // Some chat templates put the opening tag in the prompt, so only the closing one shows.
            text = text.rsplit_once(&format!("</{tag}>")).map_or(text, |(_, after)| after);
            if text.contains(&format!("<{tag}>")) {
                return None;
            }
        }
        Some(text.trim())
    }

    pub fn is_empty(&self) -> bool {
        self.ending == Ending::Finished && self.calls.is_empty() && self.visible_text() == Some("")
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            cached_input_tokens: self.cached_input_tokens.saturating_add(other.cached_input_tokens),
            cache_write_tokens: self.cache_write_tokens.saturating_add(other.cache_write_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cost: self
                .cost
                .into_iter()
                .chain(other.cost)
                .reduce(|a, b| super::budget::to_nanodollars(a + b)),
        }
    }
}
