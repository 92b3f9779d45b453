use super::prelude::*;
use crate::base::json_schema::Validator;

pub static RULE: Rule = Rule {
    id: "output-schema-invalid",
    confidence: Confidence::High,
    finds: "an output schema that is invalid or, outside OpenAPI, has no type",
    why: "Strict clients then lose the whole list.",
    fix: "Declare a valid JSON Schema with a type, or leave the output schema out.",
    example: Some([
        r#"{"name": "find_book", "outputSchema": {"description": "A book."}}"#,
        r#"{"name": "find_book", "outputSchema": {"type": "object", "properties": {"title": {"type": "string"}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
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

    use super::RULE;
    use crate::lint::tests::found;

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
