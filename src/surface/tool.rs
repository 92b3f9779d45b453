//! One declared tool.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::wording::verbs::{self, Effect};
use crate::base::Shape;
use crate::base::document::{SourceText, field};
use crate::base::text::words;

/// The field under which a tool holds what the reader has added to its declaration.
pub(super) const EXTENSION: &str = "x-tooljury";

/// A tool's JSON, whole, and the way back to the text that it was read from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tool {
    pub json: Value,
    #[serde(skip)]
    pub(super) anchors: Vec<Anchor>,
}

/// Says that what lies under `within` in the tool stands under `at` in a file.
#[derive(Clone, Debug)]
pub(super) struct Anchor {
    pub within: String,
    pub text: Arc<SourceText>,
    pub at: String,
}

impl Anchor {
    pub fn new(within: &str, text: &Arc<SourceText>, at: &str) -> Self {
        Self { within: within.into(), text: Arc::clone(text), at: at.into() }
    }
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// The file's path from the working folder or, for a file outside it, its name alone.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
}

impl Tool {
    /// An entry is a tool when it has a name. Anything else that is wrong with it is a finding.
    pub(super) fn new(json: Value, anchors: Vec<Anchor>) -> Option<Self> {
        let named = json["name"].as_str().is_some_and(|name| !name.trim().is_empty());
        named.then_some(Self { json, anchors })
    }

    /// A tool that was not read from a file.
    pub fn named(json: Value) -> Option<Self> {
        Self::new(json, Vec::new())
    }

    pub fn name(&self) -> &str {
        field(&self.json, "name").and_then(Value::as_str).unwrap_or_default()
    }

    pub fn description(&self) -> &str {
        field(&self.json, "description").and_then(Value::as_str).unwrap_or_default().trim()
    }

    /// `Null` when the tool declares none.
    pub fn input_schema(&self) -> &Value {
        &self.json["inputSchema"]
    }

    /// The top-level parameters, of every branch of the input schema.
    pub fn parameters(&self) -> IndexMap<&str, Shape<'_>> {
        Shape::of(self.input_schema()).with_all_branches().properties()
    }

    /// All that an agent reads about the tool. A skill has more to it than its description.
    pub fn prose(&self) -> String {
        if self.takes_arguments() {
            return self.description().into();
        }
        let listed = |field: &str, separator: &str| {
            let items: Vec<_> =
                self.json[field].as_array()?.iter().filter_map(Value::as_str).collect();
            (!items.is_empty()).then(|| format!("\n({field}: {})", items.join(separator)))
        };
        let title = self.json["title"].as_str().map(|title| format!("{title}\n"));
        let parts = [
            title,
            Some(self.description().into()),
            listed("tags", ", "),
            listed("examples", " / "),
        ];
        parts.into_iter().flatten().collect()
    }

    /// The name as a reader meets it. A skill's id is a key that may mean nothing.
    pub fn label(&self) -> &str {
        self.json["title"].as_str().filter(|_| !self.takes_arguments()).unwrap_or(self.name())
    }

    /// False for an A2A skill, which is only chosen.
    pub fn takes_arguments(&self) -> bool {
        self.json[EXTENSION]["kind"] != "skill"
    }

    /// Whether it says that it changes nothing: by its hint, or else its HTTP method, or else its name's verb.
    pub fn only_reads(&self) -> bool {
        let hints = &self.json["annotations"];
        let by_method = || Some(words::is_among(self.route()?.0, "GET HEAD OPTIONS"));
        let by_name = || {
            let name = words::split(self.name());
            let is_compound = name.iter().any(|word| words::is_among(word, "and or then"));
            hints["destructiveHint"] != true
                && !is_compound
                && verbs::of_name(&name).is_some_and(|(_, effect)| effect == Effect::Reads)
        };
        hints["readOnlyHint"].as_bool().or_else(by_method).unwrap_or_else(by_name)
    }

    /// Whether it was made from an OpenAPI operation, and so is not bound by MCP's rules.
    pub fn is_operation(&self) -> bool {
        self.json[EXTENSION]["kind"] == "operation"
    }

    /// False where the reader made the name: from a route, or to keep two sources apart.
    pub fn is_named_by_its_author(&self) -> bool {
        let has_own =
            !self.is_operation() || self.json[EXTENSION]["operationId"] == self.json["name"];
        has_own && self.takes_arguments() && self.contested_name().is_none()
    }

    /// The method and the path of an OpenAPI operation.
    pub fn route(&self) -> Option<(&str, &str)> {
        self.json[EXTENSION]["method"].as_str().zip(self.json[EXTENSION]["path"].as_str())
    }

    /// Where an operation takes an argument, and under what name.
    pub fn binding(&self, argument: &str) -> &Value {
        &self.json[EXTENSION]["parameters"][argument]
    }

    /// The source that it came from, in a surface of several.
    pub fn origin(&self) -> Option<&str> {
        self.json[EXTENSION]["origin"].as_str()
    }

    /// The name that it was declared with, when another source has that name too.
    pub fn contested_name(&self) -> Option<&str> {
        self.json[EXTENSION]["declaredName"].as_str()
    }

    /// Its name at its own server.
    pub fn declared_name(&self) -> &str {
        self.contested_name().unwrap_or(self.name())
    }

    /// False for one that its server keeps for its own widget.
    pub fn is_for_models(&self) -> bool {
        self.json["_meta"]["ui"]["visibility"]
            .as_array()
            .is_none_or(|all| all.contains(&"model".into()))
    }

    pub(super) fn extend(&mut self, field: &str, value: Value) {
        if !self.json[EXTENSION].is_object() {
            self.json[EXTENSION] = Value::Object(Default::default());
        }
        self.json[EXTENSION][field] = value;
    }

    /// The file and line of each pointer into a tool. Each file is gone through once.
    pub fn locate(places: &[(&Self, &str)]) -> Vec<Option<Location>> {
        let mut by_file = IndexMap::<_, (&SourceText, Vec<usize>, Vec<String>)>::new();
        for (index, (tool, pointer)) in places.iter().enumerate() {
            let inside = tool.anchors.iter().filter_map(|anchor| {
                let rest = pointer.strip_prefix(&anchor.within)?;
                (rest.is_empty() || rest.starts_with('/')).then_some((anchor, rest))
            });
            if let Some((anchor, rest)) = inside.max_by_key(|(anchor, _)| anchor.within.len()) {
                let blank = || (&*anchor.text, Vec::new(), Vec::new());
                let file = by_file.entry(Arc::as_ptr(&anchor.text)).or_insert_with(blank);
                file.1.push(index);
                file.2.push(format!("{}{rest}", anchor.at));
            }
        }
        let mut locations = vec![None; places.len()];
        for (text, indices, pointers) in
            by_file.into_values().filter(|(text, ..)| !text.name.is_empty())
        {
            let pointers: Vec<_> = pointers.iter().map(String::as_str).collect();
            for (index, line) in indices.into_iter().zip(text.lines(&pointers)) {
                locations[index] = Some(Location { file: text.name.clone(), line });
            }
        }
        locations
    }
}

impl JsonSchema for Tool {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Tool".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A tool in the shape of an MCP `tools/list` entry, with every field that its source declared. Only the name is constrained, since a report also records faulty declarations.",
            "type": "object",
            "required": ["name"],
            "properties": {
                "name": {"description": "The name that a call uses.", "type": "string", "minLength": 1},
                "description": {"description": "What the tool says it does."},
                "inputSchema": {"description": "The JSON Schema of its arguments."},
                "outputSchema": {"description": "The JSON Schema of its result."},
                "annotations": {"description": "Its hints about side effects."},
                "x-tooljury": {"description": "What the reader added: `origin` and `declaredName` in a surface of several sources; `kind`, which is `skill` for a tool that takes no arguments; an operation's `method`, `path` and `parameters`."}
            }
        })
    }
}
