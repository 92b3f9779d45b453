//! Function declarations in the forms of OpenAI, Anthropic, Gemini and Bedrock.

use serde_json::{Map, Value, json};

use super::Tool;
use super::tool::Anchor;
use crate::base::json_schema;

const WRAPPERS: [&str; 3] = ["function", "toolSpec", "custom"];
/// Where each form keeps a schema, and the field that it becomes.
const SCHEMA_FIELDS: [(&str, &str); 10] = [
    ("/parameters", "inputSchema"),
    ("/input_schema", "inputSchema"),
    ("/parametersJsonSchema", "inputSchema"),
    ("/parameters_json_schema", "inputSchema"),
    ("/inputSchema/json", "inputSchema"),
    ("/inputSchema", "inputSchema"),
    ("/output_schema", "outputSchema"),
    ("/response", "outputSchema"),
    ("/responseJsonSchema", "outputSchema"),
    ("/response_json_schema", "outputSchema"),
];
/// Gemini's own tools are objects with one of these fields.
const GEMINI_BUILT_INS: [&str; 8] = [
    "googlesearch",
    "googlesearchretrieval",
    "googlemaps",
    "codeexecution",
    "urlcontext",
    "filesearch",
    "computeruse",
    "retrieval",
];

pub fn is_declaration(entry: &Value) -> bool {
    let fields = SCHEMA_FIELDS[..4].iter().map(|(at, _)| &at[1..]).chain(WRAPPERS);
    fields.into_iter().any(|field| entry.get(field).is_some())
        || entry["type"] == "function"
        || is_built_in(entry)
}

/// A provider's own tool, such as its web search, has no declaration to judge.
pub fn is_built_in(entry: &Value) -> bool {
    let is_geminis =
        |field: &String| GEMINI_BUILT_INS.contains(&&*field.to_lowercase().replace('_', ""));
    let declares = SCHEMA_FIELDS.iter().any(|(at, _)| entry.pointer(at).is_some());
    let has_own_type =
        entry["type"].as_str().is_some_and(|kind| !matches!(kind, "function" | "custom"));
    (has_own_type && !declares)
        || entry.as_object().is_some_and(|fields| fields.keys().any(is_geminis))
}

pub fn read(mut entry: Value, mut anchor: Anchor) -> Option<Tool> {
    if let Some(wrapper) = WRAPPERS.into_iter().find(|wrapper| entry[wrapper].is_object()) {
        entry = entry[wrapper].take();
        anchor.at = format!("{}/{wrapper}", anchor.at);
    }
    let description =
        entry.get("description").filter(|text| !text.is_null()).cloned().unwrap_or("".into());
    let mut tool = Map::from_iter([
        ("name".into(), entry.get("name")?.clone()),
        ("description".into(), description),
    ]);
    let mut anchors = Vec::new();
    for (at, field) in SCHEMA_FIELDS {
        let Some(mut schema) = entry.pointer_mut(at).map(Value::take) else { continue };
        entry.as_object_mut()?.shift_remove(at[1..].split('/').next()?);
        if schema.is_null() || schema == json!({}) {
            continue;
        }
        json_schema::visit_mut(&mut schema, "", &mut |_, schema| json_schema::modernise(schema));
        tool.insert(field.into(), schema);
        let place = format!("{}{at}", anchor.at);
        anchors.push(Anchor::new(&format!("/{field}"), &anchor.text, &place));
    }
    // Every provider lets a function without parameters leave its schema out.
    tool.entry("inputSchema").or_insert_with(|| json!({"type": "object", "properties": {}}));
    for (field, value) in
        std::mem::take(entry.as_object_mut()?).into_iter().filter(|(field, _)| field != "type")
    {
        tool.entry(field).or_insert(value);
    }
    anchors.push(anchor);
    Tool::new(tool.into(), anchors)
}
