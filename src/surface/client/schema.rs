//! An input schema as a client rewrites it.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::profile::{Change, Schemas};
use crate::base::document::{fields, items};
use crate::base::json_schema::visit_mut;

const UNIONS: [&str; 3] = ["anyOf", "oneOf", "allOf"];
const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];
/// From here on, a schema that is too large loses its objects.
const KEPT_DEPTH: usize = 3;

type Keywords = Map<String, Value>;

fn each(schema: &mut Value, mut change: impl FnMut(&mut Keywords)) {
    visit_mut(schema, "", &mut |_, keywords| change(keywords));
}

impl Schemas {
    /// Without the client's own parameters.
    pub fn rewrite(&self, declared: &Value) -> Value {
        let mut schema = self.before_shrinking(declared);
        for step in [drop_descriptions, drop_definitions, drop_deep_objects, drop_unions] {
            if self.is_too_large(&schema) {
                step(&mut schema);
            }
        }
        schema
    }

    pub fn loses_descriptions(&self, declared: &Value) -> bool {
        self.is_too_large(declared) && self.is_too_large(&self.before_shrinking(declared))
    }

    fn is_too_large(&self, schema: &Value) -> bool {
        self.most_bytes.is_some_and(|most| schema.to_string().len() > most)
    }

    fn before_shrinking(&self, declared: &Value) -> Value {
        let mut schema =
            if declared.is_object() { declared.clone() } else { json!({"type": "object"}) };
        let has = |change| self.changes.contains(&change);
        each(&mut schema, |keywords| {
            if has(Change::InferTypes) {
                infer_type(keywords);
            }
            if let Some(kept) = &self.keeps {
                keywords.retain(|keyword, _| kept.contains(keyword));
            }
            if has(Change::Nullable) {
                as_nullable(keywords);
            }
            if has(Change::AddItems) && is_of_type(keywords, "array") {
                keywords.entry("items").or_insert(json!({}));
            }
            self.move_to_description(keywords);
        });
        for change in &self.changes {
            match change {
                Change::MergeRootUnion => merge_root_union(&mut schema),
                Change::DropUnusedDefinitions => drop_unused_definitions(&mut schema),
                Change::AddProperties if schema["properties"].is_null() => {
                    schema["properties"] = json!({})
                }
                Change::CloseRoot => schema["additionalProperties"] = false.into(),
                _ => {}
            }
        }
        schema
    }

    fn move_to_description(&self, keywords: &mut Keywords) {
        let moved = self.moves_to_description.iter();
        let moved =
            moved.filter_map(|it| Some(format!("{it}: {}", keywords.shift_remove(it)?))).join(", ");
        if !moved.is_empty() {
            let own =
                keywords.get("description").and_then(Value::as_str).map(|it| format!("{it}\n\n"));
            keywords.insert(
                "description".into(),
                format!("{}{{{moved}}}", own.unwrap_or_default()).into(),
            );
        }
    }
}

fn is_of_type(keywords: &Keywords, kind: &str) -> bool {
    keywords.get("type").is_some_and(|it| it == kind || items(it).any(|it| it == kind))
}

fn infer_type(keywords: &mut Keywords) {
    if let Some(only) = keywords.shift_remove("const") {
        keywords.insert("enum".into(), json!([only]));
    }
    let has = |names: &[&str]| names.iter().any(|name| keywords.contains_key(*name));
    if !has(&["type", "$ref"]) && !has(&UNIONS) {
        let hints: [(&str, &[&str]); 4] = [
            ("object", &["properties", "required", "additionalProperties"]),
            ("array", &["items", "prefixItems"]),
            ("string", &["enum", "format"]),
            (
                "number",
                &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
            ),
        ];
        match hints.into_iter().find(|(_, names)| has(names)) {
            Some((kind, _)) => drop(keywords.insert("type".into(), kind.into())),
            None => keywords.clear(),
        }
    }
    for (kind, child, usual) in
        [("object", "properties", json!({})), ("array", "items", json!({"type": "string"}))]
    {
        if is_of_type(keywords, kind) {
            keywords.entry(child).or_insert(usual);
        }
    }
}

fn as_nullable(keywords: &mut Keywords) {
    let Some(Value::Array(kinds)) = keywords.get("type") else { return };
    if let ([kind], 2) =
        (&kinds.iter().filter(|it| *it != "null").cloned().collect_vec()[..], kinds.len())
    {
        keywords.extend([("type".into(), kind.clone()), ("nullable".into(), true.into())]);
    }
}

fn merge_root_union(schema: &mut Value) {
    for union in UNIONS {
        let Some(branches) = schema.as_object_mut().and_then(|it| it.shift_remove(union)) else {
            continue;
        };
        let (all, shared) =
            (items(&branches).chain([&*schema]), items(&branches).filter(|_| union == "allOf"));
        let properties = Value::from_iter(
            all.flat_map(|it| fields(&it["properties"])).map(|(k, v)| (k, v.clone())),
        );
        let required = Value::from_iter(
            shared.chain([&*schema]).flat_map(|it| items(&it["required"])).unique().cloned(),
        );
        (schema["properties"], schema["required"]) = (properties, required);
    }
}

fn drop_unused_definitions(schema: &mut Value) {
    let Value::Object(root) = schema else { return };
    let mut tables = Value::from_iter(
        DEFINITIONS.into_iter().filter_map(|it| Some((it, root.shift_remove(it)?))),
    );
    let references = |schema: &mut Value| {
        let mut found = Vec::new();
        each(schema, |it| found.extend(it.get("$ref").and_then(Value::as_str).map(String::from)));
        found
    };
    let mut pending = references(schema);
    while let Some(reference) = pending.pop() {
        let Some((table, name)) = reference.split('/').skip(1).next_tuple() else { continue };
        let name = name.replace("~1", "/").replace("~0", "~");
        if let Some(mut used) =
            tables.get_mut(table).and_then(|it| it.as_object_mut()?.shift_remove(&name))
        {
            pending.extend(references(&mut used));
            schema[table][name] = used;
        }
    }
}

fn drop_descriptions(schema: &mut Value) {
    each(schema, |it| drop(it.shift_remove("description")));
}

fn drop_definitions(schema: &mut Value) {
    let is_local = |it: &Value| {
        DEFINITIONS
            .iter()
            .any(|table| it.as_str().is_some_and(|it| it.starts_with(&format!("#/{table}/"))))
    };
    each(schema, |it| {
        let refers = it.get("$ref").is_some_and(is_local);
        it.retain(|keyword, _| !refers && !DEFINITIONS.contains(&&**keyword));
    });
}

fn drop_deep_objects(schema: &mut Value) {
    fn below(schema: &mut Value, depth: usize) {
        let Value::Object(keywords) = schema else { return };
        let nests = |keyword: &String| {
            ["properties", "additionalProperties", "items", "$ref"].contains(&&**keyword)
                || UNIONS.contains(&&**keyword)
        };
        if depth >= KEPT_DEPTH && keywords.keys().any(nests) {
            return keywords.clear();
        }
        for (keyword, child) in keywords.iter_mut().filter(|(keyword, _)| nests(keyword)) {
            match child {
                Value::Object(named) if keyword == "properties" => {
                    named.values_mut().for_each(|it| below(it, depth + 1))
                }
                Value::Array(branches) => branches.iter_mut().for_each(|it| below(it, depth + 1)),
                one => below(one, depth + 1),
            }
        }
    }
    below(schema, 0);
}

fn drop_unions(schema: &mut Value) {
    each(schema, |it| {
        if UNIONS.iter().any(|union| it.contains_key(*union)) {
            it.clear();
        }
    });
}
