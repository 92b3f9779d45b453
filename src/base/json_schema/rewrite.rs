//! Changing a schema, and every schema inside it.

use serde_json::{Map, Value};

use crate::base::document::child_pointer;

/// Keywords whose value is one schema, or a list of them.
pub const SCHEMA_KEYWORDS: [&str; 15] = [
    "items",
    "prefixItems",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
];
/// Keywords whose value maps names to schemas. A name there is never a keyword.
pub const SCHEMA_MAP_KEYWORDS: [&str; 5] =
    ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

/// Calls `change` on the schema, then on each schema that it holds after that, each with its pointer.
pub fn visit_mut(
    schema: &mut Value,
    at: &str,
    change: &mut dyn FnMut(&str, &mut Map<String, Value>),
) {
    let Value::Object(keywords) = schema else { return };
    change(at, keywords);
    for (keyword, value) in keywords {
        match value {
            Value::Object(named) if SCHEMA_MAP_KEYWORDS.contains(&keyword.as_str()) => {
                let at = format!("{at}/{keyword}");
                named
                    .iter_mut()
                    .for_each(|(name, inner)| visit_mut(inner, &child_pointer(&at, name), change));
            }
            _ if !SCHEMA_KEYWORDS.contains(&keyword.as_str()) => {}
            Value::Array(members) => {
                members.iter_mut().enumerate().for_each(|(index, inner)| {
                    visit_mut(inner, &format!("{at}/{keyword}/{index}"), change)
                });
            }
            inner => visit_mut(inner, &format!("{at}/{keyword}"), change),
        }
    }
}

/// Rewrites the spellings of OpenAPI 2.0 and 3.0, and of Gemini's schemas, as JSON Schema 2020-12.
pub fn modernise(schema: &mut Map<String, Value>) {
    if let Some(Value::String(kind)) = schema.get_mut("type") {
        kind.make_ascii_lowercase();
        if kind == "file" {
            *kind = "string".into();
            schema.insert("format".into(), "binary".into());
        }
    }
    if schema.shift_remove("nullable") == Some(Value::Bool(true))
        && let Some(kind @ Value::String(_)) = schema.get_mut("type").filter(|kind| *kind != "null")
    {
        *kind = Value::Array(vec![kind.take(), "null".into()]);
    }
    for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(&Value::Bool(is_exclusive)) = schema.get(exclusive) {
            schema.shift_remove(exclusive);
            let moved = is_exclusive.then(|| schema.shift_remove(bound)).flatten();
            schema.extend(moved.map(|limit| (exclusive.to_owned(), limit)));
        }
    }
    // Protocol buffers write 64-bit counts as strings.
    for keyword in
        ["minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties"]
    {
        if let Some(count) =
            schema.get(keyword).and_then(|count| count.as_str()?.parse::<u64>().ok())
        {
            schema.insert(keyword.into(), count.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn keywords_change_at_every_depth_but_names_and_values_do_not() {
        let mut schema = json!({"type": "OBJECT", "properties": {
            "nullable": {"type": "ARRAY", "minItems": "1", "items": {"type": "NUMBER", "minimum": 0, "exclusiveMinimum": true}},
            "type": {"type": "string", "nullable": true, "default": {"type": "KEPT"}},
        }});
        visit_mut(&mut schema, "", &mut |_, schema| modernise(schema));
        let expected = json!({"type": "object", "properties": {
            "nullable": {"type": "array", "minItems": 1, "items": {"type": "number", "exclusiveMinimum": 0}},
            "type": {"type": ["string", "null"], "default": {"type": "KEPT"}},
        }});
        assert_eq!(schema, expected);
    }
}
