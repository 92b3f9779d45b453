use super::prelude::*;
use crate::base::json_schema;
use crate::surface::CUT;

pub static RULE: Rule = Rule {
    id: "parameter-untyped",
    harm: Harm::Call(UNEXPLAINED),
    finds: "a parameter, at any depth, with no type or values",
    why: "A model has to guess whether to send 7 or \"7\".",
    fix: "Give the parameter a `type`, or an `enum` of its values.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"shelf": {"default": "A"}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"shelf": {"type": "string", "default": "A"}}}}"#,
    ]),
    yields_to: &["input-schema-invalid"],
    check: Check::EachTool(check),
    repair: Some(repair),
    ..Rule::USUAL
};

const TELLING_KEYWORDS: [&str; 7] = ["type", "enum", "const", "properties", "items", "not", CUT];

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_field(|path, shape| {
        let is_typed = TELLING_KEYWORDS.iter().any(|keyword| shape.get(keyword).is_some());
        (!is_typed).then(|| format!("`{path}` has no type"))
    })
}

/// Its default or its example shows the type.
fn repair(tool: &mut Value, pointer: &str) -> Option<()> {
    let schema = tool.pointer_mut(pointer)?;
    let shown = [&schema["default"], &schema["examples"][0], &schema["example"]];
    let kind = shown.into_iter().find_map(json_schema::type_of)?;
    schema["type"] = kind.into();
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn a_type_behind_a_reference_counts() {
        let schema = json!({
            "type": "object",
            "$defs": {"C": {"type": "string"}},
            "properties": {
                "colour": {"anyOf": [{"$ref": "#/$defs/C"}, {"type": "null"}]},
                "size": {"properties": {"unit": {"description": "cm or in"}}},
            },
        });
        assert_eq!(
            found(&RULE, json!([{"name": "a", "inputSchema": schema}])),
            ["a /inputSchema/properties/size/properties/unit"]
        );
    }
}
