//! Writing a schema out in full, as JSON Schema 2020-12 without references.
//!
//! A cycle is cut where it closes. A schema that is still too large is cut at the greatest depth
//! that fits. Every cut is marked.

use serde_json::{Map, Value, json};

use super::Version;
use super::budget::{Budget, VALUE_SIZE, size_of, too_large};
use super::documents::{Documents, File, Node, shown};
use crate::base::Result;
use crate::base::document::{self, child_pointer};
use crate::base::json_schema::{self, SCHEMA_KEYWORDS, SCHEMA_MAP_KEYWORDS};
use crate::surface::tool::Anchor;

/// Marks a schema that stands for more than it shows: `cycle`, `size` or `unresolved`.
pub const CUT: &str = "x-tooljury-cut";

const MAX_INPUT_SIZE: usize = 4 << 20;
const MAX_OUTPUT_SIZE: usize = 1 << 20;
/// A schema that has to be cut anyway gets this fraction of the size, or an API in which
/// everything refers to everything would fill the limit in every operation.
const CUT_SHARE: usize = 8;
const MAX_SCHEMA_DEPTH: usize = 32;
const MAX_OPEN_REFERENCES: usize = 128;

const ANNOTATIONS: [&str; 8] = [
    "title",
    "description",
    "default",
    "deprecated",
    "readOnly",
    "writeOnly",
    "example",
    "examples",
];
/// With the annotations and the keywords that hold schemas, all that is copied. So a reference to a
/// file that is no schema brings none of that file's other content into a report.
const CONSTRAINTS: [&str; 24] = [
    "type",
    "enum",
    "const",
    "format",
    "pattern",
    "minLength",
    "maxLength",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minContains",
    "maxContains",
    "required",
    "minProperties",
    "maxProperties",
    "dependentRequired",
    "contentEncoding",
    "contentMediaType",
    "nullable",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Input,
    Output,
}

impl Direction {
    fn max_size(self) -> usize {
        if self == Self::Input { MAX_INPUT_SIZE } else { MAX_OUTPUT_SIZE }
    }
}

pub struct Expander<'a> {
    documents: &'a Documents,
    version: Version,
    direction: Direction,
    max_depth: usize,
    size: usize,
    max_size: usize,
    cuts: usize,
    /// The schemas being expanded through a reference, outermost first.
    open: Vec<&'a Value>,
    roots: Vec<Node<'a>>,
    anchors: Vec<Anchor>,
}

impl<'a> Expander<'a> {
    pub fn within_budget(
        documents: &'a Documents,
        version: Version,
        direction: Direction,
        budget: &mut Budget,
        build: &dyn Fn(&mut Self) -> Value,
    ) -> Result<(Value, Vec<Anchor>)> {
        let max_size = direction.max_size();
        let attempt = |max_depth, max_size, budget: &mut Budget| {
            let (open, roots, anchors) = (Vec::new(), Vec::new(), Vec::new());
            let mut expander = Self {
                documents,
                version,
                direction,
                max_depth,
                size: 0,
                max_size,
                cuts: 0,
                open,
                roots,
                anchors,
            };
            let schema = build(&mut expander);
            let fits = expander.size <= expander.max_size;
            budget.spend(if fits { expander.size } else { expander.size / 2 });
            if fits { Ok((schema, expander.anchors)) } else { Err(expander.roots) }
        };
        let expanded = attempt(MAX_SCHEMA_DEPTH, max_size, budget).or_else(|roots| {
            budget.refuse_bombs(documents, &roots)?;
            let fitting = (1..MAX_SCHEMA_DEPTH)
                .map_while(|depth| attempt(depth, max_size / CUT_SHARE, budget).ok())
                .last();
            let fitting = fitting.or_else(|| {
                [1, 0].into_iter().find_map(|depth| attempt(depth, max_size, budget).ok())
            });
            fitting.ok_or_else(|| {
                too_large(format!("its schema is larger than the limit of {} KiB", max_size >> 10))
            })
        })?;
        budget.check().map(|()| expanded)
    }

    /// `within` is the pointer that the schema will have in the tool.
    pub fn schema(&mut self, within: &str, node: &Node<'a>) -> Value {
        self.roots.push(node.clone());
        self.anchor(within, Some(node));
        self.expand(node.file, node.value, within, 0)
    }

    pub fn anchor(&mut self, within: &str, node: Option<&Node>) {
        self.anchors.extend(node.map(|node| node.anchor(within)));
    }

    /// Lets what a parameter or a body says about itself speak for its schema.
    pub fn annotate(&mut self, schema: &mut Value, wrapper: &Value) {
        let Value::Object(schema) = schema else { return };
        for keyword in ["description", "deprecated", "example"] {
            if let Some(value) =
                wrapper.get(keyword).filter(|value| **value != "" && **value != false)
            {
                self.copy(keyword, value, schema);
            }
        }
    }

    fn expand(&mut self, file: &'a File, schema: &'a Value, within: &str, depth: usize) -> Value {
        self.size += VALUE_SIZE;
        let Value::Object(keywords) = schema else {
            return schema.as_bool().map_or_else(|| json!({}), Value::Bool);
        };
        if self.size > self.max_size {
            return Value::Null;
        }
        if keywords.contains_key("$recursiveRef") || keywords.contains_key("$dynamicRef") {
            return self.cut("cycle", schema);
        }
        let Some(reference) = schema["$ref"].as_str() else {
            return self.own_keywords(file, schema, within, depth);
        };
        let siblings = keywords
            .keys()
            .filter(|keyword| self.version == Version::V3_1OrLater && is_copied(keyword));
        let (annotations, constraints): (Vec<_>, Vec<_>) =
            siblings.partition(|keyword| ANNOTATIONS.contains(&keyword.as_str()));
        if constraints.is_empty() {
            let mut target = self.follow(file, reference, within, depth);
            if let Value::Object(target) = &mut target {
                annotations
                    .into_iter()
                    .for_each(|keyword| self.copy(keyword, &keywords[keyword], target));
            }
            return target;
        }
        let mut own = self.own_keywords(file, schema, within, depth);
        let mut members = own["allOf"].as_array().cloned().unwrap_or_default();
        let within = format!("{within}/allOf/{}", members.len());
        members.push(self.follow(file, reference, &within, depth + 1));
        own["allOf"] = members.into();
        own
    }

    fn follow(&mut self, file: &'a File, reference: &str, within: &str, depth: usize) -> Value {
        let Some(target) = self.documents.resolve(file, reference) else {
            self.cuts += 1;
            return json!({CUT: "unresolved", "$comment": shown(reference)});
        };
        if self.open.iter().any(|open| std::ptr::eq(*open, target.value)) {
            return self.cut("cycle", target.value);
        }
        if self.open.len() >= MAX_OPEN_REFERENCES || depth > MAX_SCHEMA_DEPTH {
            return self.cut("size", target.value);
        }
        self.size += VALUE_SIZE + within.len();
        self.anchor(within, Some(&target));
        self.open.push(target.value);
        let expanded = self.expand(target.file, target.value, within, depth);
        self.open.pop();
        expanded
    }

    fn own_keywords(
        &mut self,
        file: &'a File,
        schema: &'a Value,
        within: &str,
        depth: usize,
    ) -> Value {
        let keywords = || document::fields(schema).filter(|(keyword, _)| is_copied(keyword));
        if depth >= self.max_depth
            && keywords().any(|(keyword, value)| holds_schemas(keyword) && !value.is_boolean())
        {
            return self.cut("size", schema);
        }
        let mut written = Map::new();
        for (keyword, value) in keywords() {
            if !holds_schemas(keyword) {
                self.copy(keyword, value, &mut written);
                continue;
            }
            let (within, cuts_before) = (format!("{within}/{keyword}"), self.cuts);
            let mut inner = |step: &str, schema| {
                self.expand(file, schema, &child_pointer(&within, step), depth + 1)
            };
            let expanded = match value {
                Value::Array(members) => members
                    .iter()
                    .enumerate()
                    .map(|(index, member)| inner(&index.to_string(), member))
                    .collect(),
                Value::Object(named) if SCHEMA_MAP_KEYWORDS.contains(&keyword.as_str()) => {
                    named.iter().map(|(name, member)| (name.clone(), inner(name, member))).collect()
                }
                _ => self.expand(file, value, &within, depth + 1),
            };
            // Branches that were cut, or that only a discriminator tells apart, overlap.
            let is_vague = self.cuts > cuts_before || schema.get("discriminator").is_some();
            match keyword.as_str() {
                "oneOf" if is_vague && schema.get("anyOf").is_none() => {
                    written.insert("anyOf".into(), expanded)
                }
                "not" if is_vague => None,
                _ => written.insert(keyword.clone(), expanded),
            };
        }
        self.drop_one_way_properties(&mut written);
        json_schema::modernise(&mut written);
        written.into()
    }

    fn copy(&mut self, keyword: &str, value: &Value, schema: &mut Map<String, Value>) {
        let copied = match keyword {
            _ if self.size > self.max_size || (value.is_null() && keyword != "const") => return,
            "example" | "examples" if self.direction == Direction::Output => return,
            // A parameter's own `required` is a boolean, and its `examples` a map.
            "required" | "examples" if !value.is_array() => return,
            "example" => ("examples".into(), Value::Array(vec![value.clone()])),
            _ => (keyword.into(), value.clone()),
        };
        self.size += size_of(value);
        schema.insert(copied.0, copied.1);
    }

    /// A caller never sends what is read-only, and never gets what is write-only.
    fn drop_one_way_properties(&self, schema: &mut Map<String, Value>) {
        let flag = if self.direction == Direction::Input { "readOnly" } else { "writeOnly" };
        let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
        let one_way = properties.iter().filter(|(_, property)| property[flag] == true);
        let dropped: Vec<_> = one_way.map(|(name, _)| name.clone()).collect();
        properties.retain(|_, property| property[flag] != true);
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|name| !dropped.iter().any(|dropped| name == dropped));
        }
    }

    fn cut(&mut self, reason: &str, schema: &Value) -> Value {
        self.cuts += 1;
        if self.max_depth == MAX_SCHEMA_DEPTH {
            self.max_size = self.direction.max_size() / CUT_SHARE;
        }
        let mut stub =
            Map::from_iter(schema.get("properties").map(|_| ("type".into(), "object".into())));
        for keyword in ["type", "nullable", "description", "readOnly", "writeOnly"] {
            self.copy(keyword, &schema[keyword], &mut stub);
        }
        json_schema::modernise(&mut stub);
        stub.insert(CUT.into(), reason.into());
        stub.into()
    }
}

fn holds_schemas(keyword: &str) -> bool {
    SCHEMA_KEYWORDS.contains(&keyword)
        || matches!(keyword, "properties" | "patternProperties" | "dependentSchemas")
}

fn is_copied(keyword: &str) -> bool {
    holds_schemas(keyword) || CONSTRAINTS.contains(&keyword) || ANNOTATIONS.contains(&keyword)
}
