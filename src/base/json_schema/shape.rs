//! One view of a schema that is spread over references and combinators.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::base::document::{child_pointer, field, one_or_many};

/// The most pieces gathered for one shape, which bounds the work on a tangled schema.
const MAX_PARTS: usize = 256;

/// All the pieces of a schema that describe one value: the schema itself, what its `$ref` leads
/// to, its `allOf` members and, once they are taken in, branches of its unions.
#[derive(Clone)]
pub struct Shape<'a> {
    root: &'a Value,
    /// Each piece, with its pointer from the root.
    parts: Vec<(String, &'a Value)>,
}

impl<'a> Shape<'a> {
    pub fn of(root: &'a Value) -> Self {
        Self::empty(root).with(String::new(), root)
    }

    fn empty(root: &'a Value) -> Self {
        Self { root, parts: Vec::new() }
    }

    fn with(mut self, pointer: String, schema: &'a Value) -> Self {
        let is_known = self.parts.iter().any(|(_, part)| std::ptr::eq(*part, schema));
        if is_known || self.parts.len() >= MAX_PARTS {
            return self;
        }
        self.parts.push((pointer.clone(), schema));
        if let Some((at, target)) =
            field(schema, "$ref").and_then(|to| resolve(self.root, to.as_str()?))
        {
            self = self.with(at, target);
        }
        members(&pointer, schema, "allOf").fold(self, |shape, (at, member)| shape.with(at, member))
    }

    /// Takes in the branch of each `anyOf` and `oneOf` that `choose` gives the index of.
    pub fn choosing(self, mut choose: impl FnMut(&[Shape<'a>]) -> usize) -> Self {
        self.taking_branches(|branches| vec![choose(branches)])
    }

    /// Takes in every branch of every union: what the value may look like, not what it must.
    pub fn with_all_branches(self) -> Self {
        self.taking_branches(|branches| (0..branches.len()).collect())
    }

    fn taking_branches(mut self, mut take: impl FnMut(&[Shape<'a>]) -> Vec<usize>) -> Self {
        let mut next = 0;
        while let Some((pointer, part)) = self.parts.get(next).cloned() {
            next += 1;
            for keyword in ["anyOf", "oneOf"] {
                let branches: Vec<_> = members(&pointer, part, keyword).take(MAX_PARTS).collect();
                if branches.is_empty() {
                    continue;
                }
                let alone = |(at, branch): &(String, &'a Value)| {
                    Self::empty(self.root).with(at.clone(), branch)
                };
                for index in take(&branches.iter().map(alone).collect::<Vec<_>>()) {
                    self = self.with(branches[index].0.clone(), branches[index].1);
                }
            }
        }
        self
    }

    /// Where the value is declared.
    pub fn pointer(&self) -> &str {
        self.parts.first().map_or("", |(pointer, _)| pointer)
    }

    pub fn all(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |(_, part)| field(part, keyword))
    }

    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.all(keyword).next()
    }

    pub fn text(&self, keyword: &str) -> Option<&'a str> {
        self.all(keyword).filter_map(Value::as_str).map(str::trim).find(|text| !text.is_empty())
    }

    pub fn types(&self) -> IndexSet<&'a str> {
        self.all("type").flat_map(one_or_many).filter_map(Value::as_str).collect()
    }

    pub fn required(&self) -> IndexSet<&'a str> {
        self.all("required")
            .filter_map(Value::as_array)
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    pub fn properties(&self) -> IndexMap<&'a str, Shape<'a>> {
        let mut properties = IndexMap::<_, Self>::new();
        for (pointer, part) in &self.parts {
            let Some(Value::Object(declared)) = field(part, "properties") else { continue };
            let parent = format!("{pointer}/properties");
            for (name, schema) in declared {
                let known =
                    properties.entry(name.as_str()).or_insert_with(|| Self::empty(self.root));
                let so_far = std::mem::replace(known, Self::empty(self.root));
                *known = so_far.with(child_pointer(&parent, name), schema);
            }
        }
        properties
    }

    /// The shape of an array's item at `index`.
    pub fn item(&self, index: usize) -> Self {
        self.parts.iter().fold(Self::empty(self.root), |shape, (pointer, part)| {
            let positional = ["prefixItems", "items"]
                .into_iter()
                .find_map(|keyword| members(pointer, part, keyword).nth(index));
            let shared = field(part, "items").filter(|items| items.is_object());
            match positional.or(shared.map(|items| (format!("{pointer}/items"), items))) {
                Some((at, schema)) => shape.with(at, schema),
                None => shape,
            }
        })
    }

    /// The shape of an object's values that `properties` does not name.
    pub fn other_properties(&self) -> Self {
        self.parts.iter().fold(Self::empty(self.root), |shape, (pointer, part)| {
            match field(part, "additionalProperties").filter(|schema| schema.is_object()) {
                Some(schema) => shape.with(format!("{pointer}/additionalProperties"), schema),
                None => shape,
            }
        })
    }

    /// Whether the schema says, in so many words, that it takes names beyond those that it lists.
    pub fn invites_other_properties(&self) -> bool {
        self.all("additionalProperties").any(|allowed| *allowed != false)
            || self.get("patternProperties").is_some()
    }

    /// Every property at any depth, each declaration once, with its dotted path.
    pub fn nested_properties(&self) -> Vec<(String, Shape<'a>)> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = std::collections::VecDeque::from([(String::new(), self.clone())]);
        while let Some((path, shape)) = pending.pop_front() {
            let shape = shape.with_all_branches();
            for (name, property) in shape.properties() {
                if seen.insert(property.pointer().to_owned()) {
                    let path =
                        if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
                    found.push((path.clone(), property.clone()));
                    pending.push_back((path, property));
                }
            }
            for (step, inner) in [("[]", shape.item(0)), (".*", shape.other_properties())] {
                if !inner.parts.is_empty() && seen.insert(inner.pointer().to_owned()) {
                    pending.push_back((format!("{path}{step}"), inner));
                }
            }
        }
        found
    }
}

/// What a reference within one schema leads to, and its pointer.
pub fn resolve<'a>(root: &'a Value, reference: &str) -> Option<(String, &'a Value)> {
    let pointer = percent_decode_str(reference.strip_prefix('#')?).decode_utf8_lossy().into_owned();
    root.pointer(&pointer).map(|target| (pointer, target))
}

/// The JSON Schema type of a value other than null.
pub fn type_of(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    })
}

fn members<'a>(
    pointer: &str,
    schema: &'a Value,
    keyword: &str,
) -> impl Iterator<Item = (String, &'a Value)> {
    let list = field(schema, keyword).and_then(Value::as_array).into_iter().flatten().enumerate();
    list.map(move |(index, member)| (format!("{pointer}/{keyword}/{index}"), member))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn references_and_combinators_are_seen_through() {
        let schema = json!({
            "$defs": {"Colour": {"type": "string"}},
            "allOf": [{"properties": {"colour": {"anyOf": [{"$ref": "#/$defs/Colour"}, {"type": "null"}]}}}],
        });
        let colour = Shape::of(&schema).properties()["colour"].clone();
        assert_eq!(colour.pointer(), "/allOf/0/properties/colour");
        assert_eq!(Vec::from_iter(colour.with_all_branches().types()), ["string", "null"]);
    }

    #[test]
    fn a_cycle_is_walked_once() {
        let schema = json!({"properties": {"kids": {"items": {"$ref": "#"}}, "owner": {"properties": {"id": {}}}}});
        let paths: Vec<_> =
            Shape::of(&schema).nested_properties().into_iter().map(|(path, _)| path).collect();
        assert_eq!(paths, ["kids", "owner", "owner.id"]);
    }
}
