//! Two sources declare a tool of the same name. Some clients then drop one, and the rest rename both.

use crate::lint::{Check, Confidence, Rule, Severity};
use crate::surface::Tool;

pub static RULE: Rule = Rule {
    id: "name-collision",
    severity: Severity::Warning,
    confidence: Confidence::High,
    fix: "Put the product's name in the tool's, or do not offer both sources to one agent.",
    check: Check::EachTool(check),
};

fn check(tool: &Tool) -> Vec<(String, String)> {
    let evidence = tool
        .contested_name()
        .zip(tool.origin())
        .map(|(name, origin)| format!("{origin} and another source both declare `{name}`"));
    Vec::from_iter(evidence.map(|evidence| ("/name".into(), evidence)))
}
