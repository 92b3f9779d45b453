use std::collections::HashSet;

use super::prelude::*;
use crate::base::json_schema;

pub static RULE: Rule = Rule {
    id: "definitions-unused",
    severity: Severity::Note,
    confidence: Confidence::High,
    finds: "definitions in an input schema that nothing refers to",
    why: "They are sent with every request, and mean nothing to the model.",
    fix: "Keep only the definitions that this tool uses.",
    example: Some([
        r##"{"name": "find_book", "inputSchema": {"type": "object", "$defs": {"Id": {}, "Fine": {}}, "properties": {"id": {"$ref": "#/$defs/Id"}}}}"##,
        r##"{"name": "find_book", "inputSchema": {"type": "object", "$defs": {"Id": {}}, "properties": {"id": {"$ref": "#/$defs/Id"}}}}"##,
    ]),
    check: Check::EachTool(check),
    repair: Some(repair),
    ..Rule::USUAL
};

const SECTIONS: [&str; 2] = ["$defs", "definitions"];

fn check(tool: &Entry) -> Vec<Spot> {
    let found = |section: &str| {
        let unused = unused(tool.input_schema(), section);
        let evidence =
            (!unused.is_empty()).then(|| format!("nothing refers to {}", text::list(unused)));
        at(&format!("/inputSchema/{section}"), evidence)
    };
    SECTIONS.into_iter().flat_map(found).collect()
}

fn unused(schema: &Value, section: &str) -> Vec<String> {
    let (Some(root), Some(defined)) = (schema.as_object(), schema[section].as_object()) else {
        return Vec::new();
    };
    let outside = root.iter().filter(|(key, _)| *key != section);
    let mut pending: Vec<_> = outside.collect();
    let mut reached = HashSet::new();
    while let Some((key, value)) = pending.pop() {
        match value {
            Value::Object(fields) => pending.extend(fields),
            Value::Array(items) => pending.extend(items.iter().map(|item| (key, item))),
            Value::String(reference)
                if key.starts_with('$') && key.to_lowercase().ends_with("ref") =>
            {
                // An anchor or an address could lead to any of them.
                let Some((pointer, _)) = json_schema::resolve(schema, reference) else {
                    return Vec::new();
                };
                let escaped = pointer.split('/').nth(2).unwrap_or_default();
                let name = escaped.replace("~1", "/").replace("~0", "~");
                pending
                    .extend(defined.get_key_value(&name).filter(|_| reached.insert(name.clone())));
            }
            _ => {}
        }
    }
    defined.keys().filter(|name| !reached.contains(*name)).cloned().collect()
}

fn repair(tool: &mut Value, pointer: &str) -> Option<()> {
    let (section, schema) = (pointer.rsplit('/').next()?, tool.get_mut("inputSchema")?);
    let unused = HashSet::<_>::from_iter(unused(schema, section));
    let defined = schema.get_mut(section)?.as_object_mut()?;
    defined.retain(|name, _| !unused.contains(name));
    if defined.is_empty() {
        schema.as_object_mut()?.shift_remove(section);
    }
    Some(())
}
