//! A parameter, at any depth, gives no hint of what sort of value it takes.

use crate::json_schema::Shape;
use crate::lint::{Check, Confidence, Rule, Severity};
use crate::surface::{CUT, Tool};

pub static RULE: Rule = Rule {
    id: "parameter-untyped",
    severity: Severity::Warning,
    confidence: Confidence::Medium,
    fix: "Give the parameter a `type`, or an `enum` of its values.",
    check: Check::EachTool(check),
};

const TELLING_KEYWORDS: [&str; 7] = ["type", "enum", "const", "properties", "items", "not", CUT];

fn check(tool: &Tool) -> Vec<(String, String)> {
    let untyped = Shape::of(tool.input_schema()).nested_properties().into_iter().filter_map(
        |(path, shape)| {
            let shape = shape.with_all_branches();
            let is_typed = TELLING_KEYWORDS.iter().any(|keyword| shape.get(keyword).is_some());
            (!is_typed).then(|| {
                (format!("/inputSchema{}", shape.pointer()), format!("`{path}` has no type"))
            })
        },
    );
    untyped.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn a_type_behind_a_reference_counts() {
        let schema = json!({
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
