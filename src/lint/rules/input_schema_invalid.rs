//! The input schema is absent, is not valid JSON Schema, or does not describe an object.
//! Clients and providers reject such a tool, often along with all the others.

use serde_json::Value;

use crate::json_schema::Validator;
use crate::lint::{Check, Confidence, Rule, Severity};
use crate::surface::Tool;

pub static RULE: Rule = Rule {
    id: "input-schema-invalid",
    severity: Severity::Error,
    confidence: Confidence::High,
    fix: "Declare a valid JSON Schema whose root has \"type\": \"object\".",
    check: Check::EachTool(check),
};

fn check(tool: &Tool) -> Vec<(String, String)> {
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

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
