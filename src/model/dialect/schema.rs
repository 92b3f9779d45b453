//! Adapting one input schema. Answers are still validated against the declared one.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

use super::{AdaptationKind as Kind, Dialect};
use crate::base::Shape;
use crate::base::json_schema::{self, visit_mut};

const TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];
const NOT_AT_THE_ROOT: [&str; 10] =
    ["anyOf", "oneOf", "allOf", "$ref", "enum", "const", "not", "if", "then", "else"];
/// How many bytes of definitions are written out for one tool, and how deep.
const INLINING_BUDGET: usize = 64 << 10;
const MAX_INLINING_DEPTH: usize = 8;

type Schema = Map<String, Value>;

#[derive(Default)]
pub struct AdaptedSchema {
    pub sent: Value,
    /// Each with a pointer into the tool.
    pub changes: Vec<(String, Kind, String)>,
    /// The declared name behind each alias of a parameter.
    pub declared_names: HashMap<String, String>,
}

/// The steps that keep everything in its place, so that their pointers are the declared ones.
/// They find all that a provider would refuse. With them comes the alias of each renamed parameter.
pub fn mended(declared: &Value, dialect: &Dialect) -> (AdaptedSchema, HashMap<String, String>) {
    let mut adapted = AdaptedSchema::default();
    let mut schema = if declared.is_object() { declared.clone() } else { json!({}) };
    visit_mut(&mut schema, "", &mut |at, schema| adapted.mend(at, schema, declared, dialect));
    let renamed = dialect
        .parameter_names
        .map(|rule| adapted.choose_names(&mut schema, rule))
        .unwrap_or_default();
    adapted.flatten_root(&mut schema);
    (AdaptedSchema { sent: schema, ..adapted }, renamed)
}

pub fn adapt(declared: &Value, dialect: &Dialect) -> AdaptedSchema {
    let (mut adapted, renamed) = mended(declared, dialect);
    let mut schema = adapted.sent.take();
    if !dialect.takes_references || !renamed.is_empty() {
        adapted.inline_references(&mut schema);
    }
    visit_mut(&mut schema, "", &mut |_, schema| finish(schema, &renamed, dialect));
    if let Some(root) = schema.as_object_mut().filter(|_| !dialect.takes_any_root) {
        let keywords = root.len();
        root.retain(|keyword, _| ["type", "properties", "required"].contains(&keyword.as_str()));
        if root.len() < keywords {
            adapted.note(
                "",
                Kind::RootKeywords,
                "the root kept only `type`, `properties` and `required`",
            );
        }
    }
    if !jsonschema::draft202012::meta::is_valid(&schema) {
        adapted.note(
            "",
            Kind::Repair,
            "not valid JSON Schema, so only its parameters' names and descriptions were sent",
        );
        schema = outline(&schema);
    }
    adapted.declared_names = renamed.into_iter().map(|(name, alias)| (alias, name)).collect();
    AdaptedSchema { sent: schema, ..adapted }
}

impl AdaptedSchema {
    fn note(&mut self, at: &str, kind: Kind, detail: &str) {
        let is_wholesale = matches!(kind, Kind::References | Kind::AdditionalProperties);
        if !is_wholesale || !self.changes.iter().any(|(_, known, _)| *known == kind) {
            self.changes.push((format!("/inputSchema{at}"), kind, detail.into()));
        }
    }

    fn mend(&mut self, at: &str, schema: &mut Schema, root: &Value, dialect: &Dialect) {
        json_schema::modernise(schema);
        schema.retain(|keyword, _| {
            !matches!(keyword.as_str(), "$schema" | "$id" | "$comment")
                && !keyword.starts_with("x-tooljury")
        });
        let is_type = |kind: &Value| TYPES.iter().any(|known| kind == known);
        let leads_somewhere =
            |to: &Value| to.as_str().and_then(|to| json_schema::resolve(root, to)).is_some();
        let is_invalid = |keyword: &str, value: &Value| match keyword {
            "type" => !value.as_array().map_or(is_type(value), |kinds| kinds.iter().all(is_type)),
            "required" => !value.is_array(),
            _ => !leads_somewhere(value),
        };
        for keyword in ["type", "required", "$ref"] {
            if schema.get(keyword).is_some_and(|value| is_invalid(keyword, value)) {
                schema.shift_remove(keyword);
                self.note(at, Kind::Repair, &format!("an invalid `{keyword}` was left out"));
            }
        }
        let is_array = schema.get("type").is_some_and(|kind| {
            kind == "array" || kind.as_array().is_some_and(|kinds| kinds.contains(&"array".into()))
        });
        if is_array
            && !schema.get("items").is_some_and(|items| items.is_object() || items.is_array())
        {
            schema.insert("items".into(), json!({}));
            self.note(at, Kind::ArrayItems, "an array without `items` was sent as one of anything");
        }
        if !dialect.takes_any_pattern
            && schema.get("pattern").and_then(Value::as_str).is_some_and(is_exotic)
        {
            schema.shift_remove("pattern");
            self.note(
                at,
                Kind::Pattern,
                "a pattern with look-around, back-references or Unicode classes was left out",
            );
        }
        let is_a_maps_type = schema
            .get("additionalProperties")
            .and_then(Value::as_object)
            .is_some_and(|it| !it.is_empty());
        if !dialect.takes_additional_properties
            && !is_a_maps_type
            && schema.shift_remove("additionalProperties").is_some()
        {
            self.note(at, Kind::AdditionalProperties, "`additionalProperties` was left out");
        }
    }

    /// One alias for each illegal name in the whole schema, so that an answer maps back key by key.
    fn choose_names(
        &mut self,
        schema: &mut Value,
        rule: super::NameRule,
    ) -> HashMap<String, String> {
        let mut declared = Vec::new();
        visit_mut(schema, "", &mut |at, schema| {
            let names =
                schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys);
            declared.extend(names.map(|name| (name.clone(), at.to_owned())));
        });
        let aliases = rule.aliases(declared.iter().map(|(name, _)| name.as_str()));
        let mut noted = HashSet::new();
        for (name, at) in &declared {
            if let Some(alias) = aliases.get(name.as_str()).filter(|_| noted.insert(name)) {
                let at = crate::base::document::child_pointer(&format!("{at}/properties"), name);
                self.note(&at, Kind::ParameterName, &format!("the parameter `{name}` was {alias}"));
            }
        }
        aliases.into_iter().map(|(name, alias)| (name.into(), alias.name)).collect()
    }

    /// Every provider wants one plain object at the root.
    fn flatten_root(&mut self, schema: &mut Value) {
        if let Some(keyword) =
            NOT_AT_THE_ROOT.into_iter().find(|keyword| schema.get(*keyword).is_some())
        {
            let shape = Shape::of(schema);
            let mut root = schema.as_object().cloned().unwrap_or_default();
            self.note(
                &format!("/{keyword}"),
                Kind::RootUnion,
                &format!("`{keyword}` at the root was merged into one object"),
            );
            let mut merged = indexmap::IndexMap::<_, Vec<_>>::new();
            let declarations = shape
                .clone()
                .with_all_branches()
                .all("properties")
                .filter_map(Value::as_object)
                .flatten()
                .collect::<Vec<_>>();
            for (name, declaration) in declarations {
                let known = merged.entry(name.clone()).or_default();
                known.extend(Some(declaration).filter(|new| !known.contains(new)));
            }
            let either = |(name, options): (String, Vec<&Value>)| {
                (
                    name,
                    if let [only] = options[..] { only.clone() } else { json!({"anyOf": options}) },
                )
            };
            root.retain(|keyword, _| !NOT_AT_THE_ROOT.contains(&keyword.as_str()));
            root.insert("properties".into(), merged.into_iter().map(either).collect());
            root.insert("required".into(), shape.required().into_iter().collect());
            // References into the branches would now lead nowhere.
            let mut flat = Value::Object(root);
            if has_reference(&mut flat, |to| !is_to_a_definition(to)) {
                inline(&mut flat, schema, &mut INLINING_BUDGET.clone(), &mut Vec::new());
            }
            *schema = flat;
        } else if schema["type"] != "object" {
            self.note("", Kind::Repair, "the root was sent as an object");
        }
        schema["type"] = "object".into();
        if !schema["properties"].is_object() {
            schema["properties"] = json!({});
        }
    }

    fn inline_references(&mut self, schema: &mut Value) {
        let root = schema.clone();
        schema.as_object_mut().into_iter().for_each(|root| {
            root.retain(|keyword, _| keyword != "$defs" && keyword != "definitions")
        });
        if has_reference(schema, |_| true) {
            self.note("", Kind::References, "references were written out, and cycles cut");
            inline(schema, &root, &mut INLINING_BUDGET.clone(), &mut Vec::new());
        }
    }
}

fn is_to_a_definition(reference: &str) -> bool {
    reference.starts_with("#/$defs/") || reference.starts_with("#/definitions/")
}

fn has_reference(schema: &mut Value, is_wanted: fn(&str) -> bool) -> bool {
    let mut found = false;
    visit_mut(schema, "", &mut |_, schema| {
        found |= schema.get("$ref").and_then(Value::as_str).is_some_and(is_wanted)
    });
    found
}

/// A reference that closes a cycle, or is past the budget, keeps only its target's type and description.
fn inline(schema: &mut Value, root: &Value, budget: &mut usize, open: &mut Vec<String>) {
    visit_mut(schema, "", &mut |_, schema| {
        let Some(Value::String(reference)) = schema.shift_remove("$ref") else { return };
        let Some((_, Value::Object(target))) = json_schema::resolve(root, &reference) else {
            return;
        };
        let mut target = target.clone();
        target.retain(|keyword, _| keyword != "$defs" && keyword != "definitions");
        let mut target = Value::Object(target);
        let size = target.to_string().len();
        if open.contains(&reference) || open.len() >= MAX_INLINING_DEPTH || size > *budget {
            let is_array = target["type"] == "array";
            target.as_object_mut().into_iter().for_each(|target| {
                target.retain(|keyword, _| keyword == "type" || keyword == "description")
            });
            if is_array {
                target["items"] = json!({});
            }
        } else {
            *budget -= size;
            open.push(reference);
            inline(&mut target, root, budget, open);
            open.pop();
        }
        for (keyword, value) in target.as_object_mut().map(std::mem::take).unwrap_or_default() {
            schema.entry(keyword).or_insert(value);
        }
    });
}

/// Changes of form that tell a model nothing new, and the renaming that was chosen.
fn finish(schema: &mut Schema, renamed: &HashMap<String, String>, dialect: &Dialect) {
    if let Some(Value::Array(positions)) = schema.get_mut("items") {
        let positions = std::mem::take(positions);
        schema.insert(
            "items".into(),
            if positions.is_empty() { json!({}) } else { json!({"anyOf": positions}) },
        );
    }
    let sent = |name: &str| renamed.get(name).map_or(name, String::as_str).to_owned();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        let as_object = |property: Value| if property.is_object() { property } else { json!({}) };
        *properties = std::mem::take(properties)
            .into_iter()
            .map(|(name, property)| (sent(&name), as_object(property)))
            .collect();
    }
    if let Some(Value::Array(required)) = schema.get("required") {
        // Gemini refuses a required name that is not declared beside it.
        let is_kept = |name: &String| {
            dialect.takes_references
                || schema.get("properties").is_some_and(|declared| declared.get(name).is_some())
        };
        let names: indexmap::IndexSet<_> =
            required.iter().filter_map(Value::as_str).map(sent).filter(is_kept).collect();
        schema.insert("required".into(), names.into_iter().collect());
    }
}

fn outline(schema: &Value) -> Value {
    let described = |(name, property): (&String, &Value)| {
        (name.clone(), json!({"description": property["description"].as_str().unwrap_or_default()}))
    };
    let properties: Value =
        schema["properties"].as_object().into_iter().flatten().map(described).collect();
    json!({"type": "object", "properties": properties})
}

fn is_exotic(pattern: &str) -> bool {
    static EXOTIC: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\(\?<?[=!]|\\[pP]\{|\\[1-9]").expect("the pattern is fixed"));
    EXOTIC.is_match(pattern)
}
