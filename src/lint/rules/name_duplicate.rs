use std::collections::HashSet;

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-duplicate",
    harm: Harm::Call(1.0),
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "a second tool of the same name",
    why: "A call can reach only one of them, so only the first is offered to the judges.",
    fix: "Give each tool a name of its own.",
    example: Some([
        r#"{"name": "search"}, {"name": "search"}"#,
        r#"{"name": "search_books"}, {"name": "search_members"}"#,
    ]),
    check: Check::Whole(check),
    ..Rule::USUAL
};

fn check(surface: &Surface, _: &[Entry]) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let repeated = surface.tool_names().enumerate().filter(|(_, name)| !seen.insert(*name));
    let evidence = |index: usize| format!("tool {} repeats an earlier tool's name", index + 1);
    repeated.map(|(index, _)| Finding::in_tool(index, "/name", evidence(index))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn names_are_case_sensitive() {
        assert_eq!(found(&RULE, json!([{"name": "a"}, {"name": "A"}, {"name": "a"}])), ["a /name"]);
    }
}
