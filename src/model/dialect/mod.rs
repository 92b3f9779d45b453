//! Adapting a tool to what a provider accepts, and its answer back.
//!
//! A provider refuses a whole request for one tool that it dislikes. That is a portability
//! defect of the tool, and must never turn into a wrong pick.

mod names;
mod schema;

use std::collections::HashMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::names::{Alias, NameRule};
use super::{Call, PastCall, ToolSpec};
use crate::surface::Tool;

pub struct Dialect {
    /// Who speaks it, for findings.
    pub vendors: &'static str,
    tool_names: Option<NameRule>,
    parameter_names: Option<NameRule>,
    takes_references: bool,
    /// Whether it is sent one that only allows or forbids. The type of a map's values is always sent.
    takes_additional_properties: bool,
    /// Whether patterns may use look-around, back-references and Unicode classes.
    takes_any_pattern: bool,
    /// Whether the root may have more than `type`, `properties` and `required`.
    takes_any_root: bool,
}

const PLAIN_NAMES: NameRule =
    NameRule { longest: 64, punctuation: "_-", starts_with_letter: false };
const DOTTED_NAMES: NameRule = NameRule { punctuation: "_-.", ..PLAIN_NAMES };
const IDENTIFIERS: NameRule = NameRule { longest: 64, punctuation: "_", starts_with_letter: true };

pub const OPENAI: Dialect = Dialect {
    vendors: "OpenAI",
    tool_names: Some(PLAIN_NAMES),
    parameter_names: None,
    takes_references: true,
    takes_additional_properties: true,
    takes_any_pattern: false,
    takes_any_root: true,
};
pub const ANTHROPIC: Dialect = Dialect {
    vendors: "Anthropic",
    tool_names: Some(NameRule { longest: 128, ..PLAIN_NAMES }),
    parameter_names: Some(DOTTED_NAMES),
    takes_any_pattern: true,
    ..OPENAI
};
pub const BEDROCK: Dialect =
    Dialect { vendors: "Bedrock", tool_names: Some(PLAIN_NAMES), ..ANTHROPIC };
pub const GEMINI: Dialect = Dialect {
    vendors: "Gemini",
    tool_names: Some(NameRule { longest: 128, punctuation: "_-.:", starts_with_letter: true }),
    parameter_names: Some(IDENTIFIERS),
    takes_references: false,
    takes_additional_properties: false,
    takes_any_pattern: true,
    ..OPENAI
};
/// Amazon's own models on Bedrock cannot write a hyphen in a tool's name.
pub const NOVA: Dialect = Dialect {
    vendors: "Amazon Nova",
    tool_names: Some(IDENTIFIERS),
    takes_references: false,
    takes_any_root: false,
    ..BEDROCK
};
/// Ollama takes any name, but passes no reference on to the model.
pub const OLLAMA: Dialect = Dialect {
    vendors: "Ollama",
    tool_names: None,
    takes_references: false,
    takes_any_pattern: true,
    ..OPENAI
};
/// For a gateway, which may hand the request to any vendor.
pub const STRICTEST: Dialect = Dialect {
    vendors: "OpenRouter",
    tool_names: Some(NameRule { starts_with_letter: true, ..PLAIN_NAMES }),
    takes_any_pattern: false,
    ..GEMINI
};

/// A change that was made to a tool so that a provider would take it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adaptation {
    /// The tool's declared name.
    pub tool: String,
    /// A JSON pointer to what was changed, into the declared tool.
    pub pointer: String,
    /// What sort of change it is.
    pub kind: AdaptationKind,
    /// What was sent instead.
    pub detail: String,
}

/// The sorts of change that are made for a provider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AdaptationKind {
    /// The tool was sent under another name.
    ToolName,
    /// A parameter was sent under another name.
    ParameterName,
    /// A union at the schema's root was merged into one object.
    RootUnion,
    /// An array was given a schema for its items.
    ArrayItems,
    /// A pattern was left out.
    Pattern,
    /// References were written out.
    References,
    /// `additionalProperties` was left out.
    AdditionalProperties,
    /// Keywords at the root were left out.
    RootKeywords,
    /// Something that is not valid JSON Schema was mended or left out.
    Repair,
}

/// Some tools as one provider is sent them.
#[derive(Default)]
pub struct Adapted {
    pub tools: Vec<ToolSpec>,
    pub adaptations: Vec<Adaptation>,
    /// For each name that is sent: the declared one, and the declared names of renamed parameters.
    declared: HashMap<String, (String, HashMap<String, String>)>,
}

impl Dialect {
    /// The tools stay in their order.
    pub fn adapt(&self, tools: &[ToolSpec]) -> Adapted {
        let aliases = self.aliases(tools.iter().map(|tool| &*tool.name));
        let schemas: Vec<_> =
            tools.par_iter().map(|tool| schema::adapt(&tool.parameters, self)).collect();
        let mut adapted = Adapted::default();
        for (tool, schema) in tools.iter().zip(schemas) {
            let alias = aliases.get(&*tool.name);
            adapted.adaptations.extend(Adaptation::all(&tool.name, alias, schema.changes));
            let name = alias.map_or(&tool.name, |alias| &alias.name).clone();
            adapted.declared.insert(name.clone(), (tool.name.clone(), schema.declared_names));
            adapted.tools.push(ToolSpec {
                name,
                description: tool.description.clone(),
                parameters: schema.sent,
            });
        }
        adapted
    }

    /// The changes to names, to the root and in place, without the work of making tools to send.
    /// Only the schemas of the `suspects` are looked at.
    pub fn mendings(
        &self,
        tools: &[&Tool],
        suspects: impl Fn(&Tool) -> bool + Sync,
    ) -> Vec<Adaptation> {
        let aliases = self.aliases(tools.iter().map(|tool| tool.name()));
        let of_tool = |tool: &&Tool| {
            let changes =
                suspects(tool).then(|| schema::mended(tool.input_schema(), self).0.changes);
            Adaptation::all(tool.name(), aliases.get(tool.name()), changes.unwrap_or_default())
        };
        tools.par_iter().flat_map_iter(of_tool).collect()
    }

    fn aliases<'a>(&self, names: impl Iterator<Item = &'a str>) -> HashMap<&'a str, Alias> {
        self.tool_names.map(|rule| rule.aliases(names)).unwrap_or_default()
    }
}

impl Adaptation {
    fn all(
        tool: &str,
        alias: Option<&Alias>,
        changes: Vec<(String, AdaptationKind, String)>,
    ) -> Vec<Self> {
        let renaming =
            alias.map(|alias| ("/name".into(), AdaptationKind::ToolName, alias.to_string()));
        let adaptation =
            |(pointer, kind, detail)| Self { tool: tool.into(), pointer, kind, detail };
        renaming.into_iter().chain(changes).map(adaptation).collect()
    }
}

impl Adapted {
    /// For a model that reads the tools in its prompt, and so takes them as they are.
    pub fn unchanged(tools: &[ToolSpec]) -> Self {
        Self { tools: tools.to_vec(), ..Self::default() }
    }

    /// Gives a call its declared names back.
    pub fn restore(&self, call: &mut Call) {
        let Some((name, parameters)) = self.declared.get(&call.name) else { return };
        call.name.clone_from(name);
        if let Some(arguments) = call.parsed_arguments().filter(|_| !parameters.is_empty()) {
            call.arguments = renamed(arguments.into(), parameters);
        }
    }

    /// Gives an earlier call the names under which its tool is sent.
    pub fn apply(&self, call: &mut PastCall) {
        let mut all = self.declared.iter();
        let Some((sent, (_, parameters))) = all.find(|(_, (name, _))| *name == call.name) else {
            return;
        };
        let names = parameters.iter().map(|(sent, own)| (own.clone(), sent.clone())).collect();
        if let Value::Object(arguments) = renamed(call.arguments.clone().into(), &names) {
            (call.name, call.arguments) = (sent.clone(), arguments);
        }
    }
}

fn renamed(value: Value, names: &HashMap<String, String>) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(|item| renamed(item, names)).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, field)| (names.get(&key).cloned().unwrap_or(key), renamed(field, names)))
            .collect(),
        scalar => scalar,
    }
}

#[cfg(test)]
mod tests;
