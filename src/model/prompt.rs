//! What is said to a model, whatever its kind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::surface::Tool;

/// What many requests share: all that stands before their own messages.
#[derive(Clone, Default)]
pub struct Prompt {
    pub system: String,
    pub examples: Vec<Message>,
    pub tools: Vec<ToolSpec>,
    /// Unless it is `Full`, the tools have codes for names, and that part of them as their description.
    pub view: View,
    /// An embedded judge then returns its best few tools, however poorly they fit.
    pub is_search: bool,
}

#[derive(Clone, Serialize)]
pub struct Message {
    pub role: Role,
    pub text: String,
    /// Those of an assistant's turn. Each protocol puts their results into a turn of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<PastCall>,
}

/// A call that has had its result.
#[derive(Clone, Serialize)]
pub struct PastCall {
    pub name: String,
    pub arguments: Map<String, Value>,
    pub result: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

#[derive(Clone, Serialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub parameters: Value,
}

/// The part of each tool that a judge is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// Name, description and parameters.
    #[default]
    Full,
    /// Names alone. The request was made from the description.
    Names,
    /// Descriptions alone. The request was made from the name.
    Descriptions,
}

impl Prompt {
    /// Each example is a user's message and the answer to it.
    pub fn without_tools(system: &str, examples: &[(&str, &str)]) -> Self {
        let turns = |(asked, answered): &(&str, &str)| {
            [Message::user(asked), Message::assistant(answered, Vec::new())]
        };
        Self {
            system: system.into(),
            examples: examples.iter().flat_map(turns).collect(),
            ..Self::default()
        }
    }
}

impl Message {
    pub fn user(text: &str) -> Self {
        Self { role: Role::User, text: text.into(), calls: Vec::new() }
    }

    pub fn assistant(text: &str, calls: Vec<PastCall>) -> Self {
        Self { role: Role::Assistant, text: text.into(), calls }
    }

    pub fn size(&self) -> usize {
        self.text.len() + serde_json::to_vec(&self.calls).map_or(0, |json| json.len() - "[]".len())
    }
}

impl ToolSpec {
    pub fn of(tool: &Tool) -> Self {
        Self {
            name: tool.name().into(),
            description: tool.prose(),
            parameters: tool.input_schema().clone(),
        }
    }
}

impl View {
    pub const ALL: [Self; 3] = [Self::Full, Self::Names, Self::Descriptions];

    pub fn is_full(&self) -> bool {
        *self == Self::Full
    }
}
