//! What is said to a language model and what comes back, whatever the protocol.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub struct Prompt {
    pub system: &'static str,
    /// Earlier turns, each a user's message and the answer to it.
    pub examples: &'static [(&'static str, &'static str)],
    pub user: String,
    pub tools: Arc<[ToolSpec]>,
}

pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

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

#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub calls: Vec<Call>,
    pub text: String,
    pub ending: Ending,
    pub usage: Option<Usage>,
    pub served_model: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: String,
    /// As the provider sent them: an object, or a string that should hold one.
    pub arguments: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Finished,
    /// The provider's safety system answered in the model's place.
    Refused,
    /// The output cap was reached.
    CutOff,
    /// The provider says that the model wrote a call that it could not parse.
    BadCall,
}

/// Tokens, as the provider counted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    /// All input tokens, those from the provider's prompt cache included.
    pub input_tokens: u64,
    /// All output tokens, reasoning included.
    pub output_tokens: u64,
}

/// Why there is no reply, after retries. The text is free of secrets.
#[derive(Clone, Debug)]
pub struct Failure(pub String);

impl Reply {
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
