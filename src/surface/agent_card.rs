//! A2A agent cards. Each skill becomes a tool that can be chosen but takes no arguments.

use serde_json::{Map, Value, json};

use super::tool::{Anchor, EXTENSION};
use super::{Source, SourceKind, Surface, Tool, listing};
use crate::base::Document;

pub fn read(mut document: Document, at: &str) -> Surface {
    let skills = listing::entries_at(&mut document, &format!("{at}/skills"));
    let text_at =
        |field: &str| document.value.pointer(&format!("{at}/{field}"))?.as_str().map(String::from);
    let source = Source {
        version: text_at("version"),
        revision: text_at("supportedInterfaces/0/protocolVersion")
            .or_else(|| text_at("protocolVersion")),
        ..Source::new(&document.text.name, SourceKind::AgentCard)
    };
    let tool = |(at, skill): (String, Value)| {
        let anchors = vec![
            Anchor::new("", &document.text, &at),
            Anchor::new("/name", &document.text, &format!("{at}/id")),
        ];
        (at, as_tool(skill).and_then(|json| Tool::new(json, anchors)))
    };
    listing::collect(source, &document.text, skills.into_iter().map(tool).collect())
}

fn as_tool(skill: Value) -> Option<Value> {
    let Value::Object(mut skill) = skill else { return None };
    let title = skill.shift_remove("name");
    let name = match skill.shift_remove("id") {
        Some(Value::Number(id)) => id.to_string().into(),
        Some(id) if id.as_str().is_some_and(|id| !id.is_empty()) => id,
        _ => title.clone()?,
    };
    let mut tool = Map::from_iter([("name".into(), name), ("description".into(), "".into())]);
    tool.extend(title.map(|title| ("title".into(), title)));
    tool.extend(skill);
    tool.insert("inputSchema".into(), json!({"type": "object", "properties": {}}));
    tool.insert(EXTENSION.into(), json!({"kind": "skill"}));
    Some(tool.into())
}
