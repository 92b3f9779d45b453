//! A parameter has no description, and no list of values that would speak for it.

use crate::json_schema::Shape;
use crate::lint::{Check, Confidence, Rule, Severity};
use crate::surface::{CUT, Tool};

pub static RULE: Rule = Rule {
    id: "parameter-undescribed",
    severity: Severity::Warning,
    confidence: Confidence::Medium,
    fix: "Say what the parameter means and what form it takes, with an example if that is not obvious.",
    check: Check::EachTool(check),
};

fn check(tool: &Tool) -> Vec<(String, String)> {
    let parameters = Shape::of(tool.input_schema()).with_all_branches().properties();
    let undescribed = parameters.into_iter().filter_map(|(name, shape)| {
        let shape = shape.with_all_branches();
        (!is_explained(&shape) && !is_explained(&shape.item(0))).then(|| {
            (format!("/inputSchema{}", shape.pointer()), format!("`{name}` has no description"))
        })
    });
    undescribed.collect()
}

/// An object whose own properties are described needs no more.
fn is_explained(shape: &Shape) -> bool {
    let is_described = |shape: &Shape| {
        shape.text("description").is_some() || shape.get("enum").or(shape.get("const")).is_some()
    };
    shape.get(CUT).is_some() || is_described(shape) || shape.properties().values().any(is_described)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn an_enum_speaks_for_itself() {
        let properties = json!({"id": {"type": "string"}, "unit": {"enum": ["cm"]}, "day": {"description": "A date."}});
        assert_eq!(
            found(&RULE, json!([{"name": "a", "inputSchema": {"properties": properties}}])),
            ["a /inputSchema/properties/id"]
        );
    }
}
