//! The schema requires a parameter that it does not declare, so a model cannot know what to give.

use crate::json_schema::Shape;
use crate::lint::{Check, Confidence, Rule, Severity};
use crate::surface::Tool;

pub static RULE: Rule = Rule {
    id: "required-undeclared",
    severity: Severity::Error,
    confidence: Confidence::High,
    fix: "Declare the parameter under `properties`, or take it out of `required`.",
    check: Check::EachTool(check),
};

fn check(tool: &Tool) -> Vec<(String, String)> {
    let shape = Shape::of(tool.input_schema());
    let declared = shape.clone().with_all_branches().properties();
    let undeclared = shape.required().into_iter().filter(|name| !declared.contains_key(name));
    undeclared
        .map(|name| {
            ("/inputSchema/required".into(), format!("`{name}` is required but not declared"))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn a_declaration_in_a_branch_counts() {
        let schema = json!({"required": ["id", "day"], "anyOf": [{"properties": {"id": {}}}]});
        assert_eq!(
            found(&RULE, json!([{"name": "a", "inputSchema": schema}])),
            ["a /inputSchema/required"]
        );
    }
}
