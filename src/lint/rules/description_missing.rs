//! A tool has no description, so a model has only its name to go by.

use crate::lint::{Check, Confidence, Rule, Severity};
use crate::surface::Tool;

pub static RULE: Rule = Rule {
    id: "description-missing",
    severity: Severity::Error,
    confidence: Confidence::High,
    fix: "Say what the tool does, when to use it, and what it returns.",
    check: Check::EachTool(check),
};

fn check(tool: &Tool) -> Vec<(String, String)> {
    let is_missing = !tool.description().contains(char::is_alphanumeric);
    Vec::from_iter(
        is_missing.then(|| ("/description".into(), "the tool has no description".into())),
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn anything_without_a_word_is_missing() {
        let tools = json!([{"name": "a"}, {"name": "b", "description": " - "}, {"name": "c", "description": "検索"}]);
        assert_eq!(found(&RULE, tools), ["a /description", "b /description"]);
    }
}
