//! Suggestions in the forms that other programs apply.

use serde_json::{Value, json};

use crate::base::Shape;
use crate::report::suggestion::Suggestion;
use crate::surface::{Surface, Tool, wording};

/// An RFC 6902 patch of `{"tools": [...]}`. It fails, and so changes nothing, where a tool has moved.
pub fn patch(surface: &Surface, suggestions: &[&Suggestion]) -> Value {
    let positions = surface.positions();
    let mut steps = Vec::new();
    for suggestion in suggestions {
        let tool = format!("/tools/{}", positions[suggestion.tool.as_str()]);
        steps.push(json!({"op": "test", "path": format!("{tool}/name"), "value": suggestion.tool}));
        for mut step in suggestion.patch.iter().cloned() {
            step["path"] = format!("{tool}{}", step["path"].as_str().unwrap_or_default()).into();
            steps.push(step);
        }
    }
    steps.into()
}

/// An OpenAPI Overlay 1.0.0, and the changes that have no place in it, as "tool pointer".
pub fn overlay(surface: &Surface, suggestions: &[&Suggestion]) -> (Value, Vec<String>) {
    let positions = surface.positions();
    let (mut actions, mut left_out) = (Vec::new(), Vec::new());
    for suggestion in suggestions {
        let tool = &surface.tools[positions[suggestion.tool.as_str()]];
        for step in &suggestion.patch {
            let pointer = step["path"].as_str().unwrap_or_default();
            match step["value"].as_str().and_then(|text| update(tool, pointer, text)) {
                Some((target, update)) => {
                    actions.push(json!({"target": target, "description": suggestion.hypothesis, "update": update}));
                }
                None => left_out.push(format!("{} {pointer}", tool.name())),
            }
        }
    }
    let info = json!({"title": "Descriptions suggested by tooljury", "version": "1.0.0"});
    (json!({"overlay": "1.0.0", "info": info, "actions": actions}), left_out)
}

/// Only descriptions: a report does not say where in its document an expanded schema stands.
fn update(tool: &Tool, pointer: &str, text: &str) -> Option<(String, Value)> {
    let (method, path) = tool.route()?;
    let operation = format!("$.paths[{}][{}]", quoted(path), quoted(&method.to_lowercase()));
    let owner = pointer.strip_suffix("/description")?;
    if owner.is_empty() {
        // The old summary would otherwise still stand before the new text.
        let summary = wording::sentences(text).next()?;
        return Some((operation, json!({"summary": summary, "description": text})));
    }
    let parameters = Shape::of(tool.input_schema()).properties();
    let (argument, _) = parameters
        .iter()
        .find(|(_, shape)| owner.strip_prefix("/inputSchema") == Some(shape.pointer()))?;
    let binding = tool.binding(argument);
    let place = binding["in"]
        .as_str()
        .filter(|place| ["path", "query", "header", "cookie"].contains(place))?;
    let name = quoted(binding["name"].as_str()?);
    let target = format!("{operation}.parameters[?(@.name=={name} && @.in=='{place}')]");
    Some((target, json!({"description": text})))
}

/// A string literal of RFC 9535.
fn quoted(text: &str) -> String {
    let json = Value::from(text).to_string();
    format!("'{}'", json[1..json.len() - 1].replace("\\\"", "\"").replace('\'', "\\'"))
}
