//! Two tools have one name. A call can reach only one of them, so only the first is offered to the judges.

use std::collections::HashSet;

use crate::lint::{Check, Confidence, Finding, Rule, Severity};
use crate::surface::Surface;

pub static RULE: Rule = Rule {
    id: "name-duplicate",
    severity: Severity::Error,
    confidence: Confidence::High,
    fix: "Give each tool a name of its own.",
    check: Check::Whole(check),
};

fn check(surface: &Surface) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let repeated = surface.tool_names().enumerate().filter(|(_, name)| !seen.insert(*name));
    repeated
        .map(|(index, _)| {
            Finding::in_tool(
                index,
                "/name",
                format!("tool {} repeats an earlier tool's name", index + 1),
            )
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn names_are_case_sensitive() {
        assert_eq!(found(&RULE, json!([{"name": "a"}, {"name": "A"}, {"name": "a"}])), ["a /name"]);
    }
}
