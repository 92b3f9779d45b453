use super::prelude::*;
use crate::base::json_schema::{self, Validator};

pub static RULE: Rule = Rule {
    id: "input-schema-invalid",
    harm: Harm::Call(1.0),
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "an input schema that is absent, invalid, or not of type `object`",
    why: "Clients and providers reject such a tool, often along with all the others.",
    fix: "Declare a valid JSON Schema whose root has \"type\": \"object\".",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"properties": {"title": {"type": "str"}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"title": {"type": "string"}}}}"#,
    ]),
    check: Check::EachTool(check),
    repair: Some(repair),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let fault = match tool.input_schema() {
        Value::Null => Some(("/inputSchema".into(), "the tool has no input schema".into())),
        schema if schema["type"] != "object" => {
            Some(("/inputSchema".into(), "the schema's root is not of type `object`".into()))
        }
        schema => Validator::new(schema)
            .err()
            .map(|fault| (format!("/inputSchema{}", fault.pointer), fault.message)),
    };
    Vec::from_iter(fault)
}

/// Other languages' names for JSON's types.
const SPELLINGS: [(&str, &str); 6] = [
    ("object", "dict map"),
    ("string", "str text"),
    ("integer", "int long"),
    ("number", "float double"),
    ("boolean", "bool"),
    ("array", "list tuple"),
];

/// A schema that declares nothing has lost its parameters, which no repair can bring back.
fn repair(tool: &mut Value, _: &str) -> Option<()> {
    let schema = tool.get_mut("inputSchema").filter(|schema| schema["properties"].is_object())?;
    json_schema::visit_mut(schema, "", &mut |_, part| {
        let Some(Value::String(kind)) = part.get_mut("type") else { return };
        kind.make_ascii_lowercase();

        if let Some((proper, _)) =
            SPELLINGS.into_iter().find(|(_, others)| words::is_among(kind, others))
        {
            *kind = proper.into();
        }
    });
    schema["type"] = "object".into();
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn absent_untyped_and_broken_schemas_are_found() {
        let tools = json!([
            {"name": "a"},
            {"name": "b", "inputSchema": {"$schema": "http://json-schema.org/draft-07/schema#"}},
            {"name": "c", "inputSchema": {"type": "object", "properties": {"n": {"type": "float"}}}},
            {"name": "d", "inputSchema": {"type": "object"}},
        ]);
        assert_eq!(
            found(&RULE, tools),
            ["a /inputSchema", "b /inputSchema", "c /inputSchema/properties/n/type"]
        );
    }
}
