use serde_json::json;

use super::prelude::*;
use crate::surface::CUT;

pub static RULE: Rule = Rule {
    id: "required-undeclared",
    harm: Harm::Call(GUESSED),
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "a required parameter or field that is not declared",
    why: "A model cannot know what to give, and some providers refuse the schema.",
    fix: "Declare it under `properties`, or take it out of `required`.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["isbn"], "properties": {"title": {"type": "string"}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["isbn"], "properties": {"isbn": {"type": "string"}}}}"#,
    ]),
    check: Check::EachTool(check),
    repair: Some(repair),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let root = Shape::of(tool.input_schema());
    let inner = tool.fields.iter().flat_map(|(_, field)| [field.clone(), field.item(0)]);
    let mut found = Vec::new();
    for shape in [root].into_iter().chain(inner).filter(|shape| shape.get("required").is_some()) {
        let whole = shape.clone().with_all_branches();
        let declared = whole.properties();
        // An object that lists nothing is opaque, or was cut short.
        if (declared.is_empty() && !shape.pointer().is_empty()) || whole.get(CUT).is_some() {
            continue;
        }
        for name in shape.required().into_iter().filter(|name| !declared.contains_key(name)) {
            let evidence = format!("`{}` is required but not declared", text::clip(name, 80));
            found.push((format!("{}/required", place(&shape)), evidence));
        }
    }
    found
}

/// The handler may well need the value, so it is declared and not dropped.
fn repair(tool: &mut Value, pointer: &str) -> Option<()> {
    let schema = tool.pointer_mut(pointer.strip_suffix("/required")?)?;
    let declared = Shape::of(schema).with_all_branches().properties();
    let names = schema["required"].as_array()?.iter().filter_map(Value::as_str);
    let lacking: Vec<_> =
        names.filter(|name| !declared.contains_key(name)).map(String::from).collect();
    let properties = schema.get_mut("properties")?.as_object_mut()?;
    properties.extend(lacking.into_iter().map(|name| (name, json!({"type": "string"}))));
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn a_declaration_in_a_branch_counts() {
        let schema = json!({"required": ["id", "day"], "anyOf": [{"properties": {"id": {}}}]});
        assert_eq!(
            found(&RULE, json!([{"name": "a", "inputSchema": schema}])),
            ["a /inputSchema/required"]
        );
    }
}
