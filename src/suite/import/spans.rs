//! OpenTelemetry spans that follow the conventions for generative AI.

use serde_json::{Value, json};

use crate::base::document::{fields, items};

/// Each span or event that has messages, as a record of a log. They may stand at any depth of an export.
pub fn records(export: &Value) -> Vec<Value> {
    let attribute = |name: &str| {
        let all = &export["attributes"];
        let listed = || items(all).find(|it| it["key"] == name).map(|it| plain(&it["value"]));
        let value = all.get(name).or(export.get(name)).cloned().or_else(listed)?;
        // A span that cannot hold a structure holds it as JSON.
        Some(value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value))
    };
    let Some(input) = attribute("gen_ai.input.messages") else {
        return items(export).chain(fields(export).map(|(_, it)| it)).flat_map(records).collect();
    };
    // Further outputs are other candidates, not further turns.
    let output = attribute("gen_ai.output.messages").map(|all| all[0].clone());
    vec![
        json!({"system": attribute("gen_ai.system_instructions"), "messages": input, "response": output}),
    ]
}

/// From OTLP's `AnyValue`.
fn plain(value: &Value) -> Value {
    match fields(value).next() {
        Some((kind, list)) if kind == "arrayValue" => items(&list["values"]).map(plain).collect(),
        Some((kind, map)) if kind == "kvlistValue" => items(&map["values"])
            .map(|it| (it["key"].as_str().unwrap_or_default(), plain(&it["value"])))
            .collect(),
        Some((kind, Value::String(digits))) if kind == "intValue" => {
            digits.parse().unwrap_or_default()
        }
        other => other.map(|(_, value)| value.clone()).unwrap_or_default(),
    }
}
