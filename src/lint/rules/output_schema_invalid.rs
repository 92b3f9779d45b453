//! The output schema is not valid JSON Schema, or gives no type. Strict clients then lose the whole list.

use crate::json_schema::{Shape, Validator};
use crate::lint::{Check, Confidence, Rule, Severity};
use crate::surface::Tool;

pub static RULE: Rule = Rule {
    id: "output-schema-invalid",
    severity: Severity::Warning,
    confidence: Confidence::High,
    fix: "Declare a valid JSON Schema with a type, or leave the output schema out.",
    check: Check::EachTool(check),
};

fn check(tool: &Tool) -> Vec<(String, String)> {
    let schema = &tool.json["outputSchema"];
    let fault = match Validator::new(schema) {
        _ if schema.is_null() => None,
        Err(fault) => Some((format!("/outputSchema{}", fault.pointer), fault.message)),
        Ok(_)
            if !tool.is_operation() && Shape::of(schema).with_all_branches().types().is_empty() =>
        {
            Some(("/outputSchema".into(), "the output schema has no type".into()))
        }
        Ok(_) => None,
    };
    Vec::from_iter(fault)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn a_schema_needs_a_type_but_a_tool_needs_no_schema() {
        let tools = json!([
            {"name": "a", "outputSchema": {"description": "anything"}},
            {"name": "b", "outputSchema": {"type": "array"}},
            {"name": "c"},
        ]);
        assert_eq!(found(&RULE, tools), ["a /outputSchema"]);
    }
}
