//! Several tools have the same description, so it cannot tell them apart.

use indexmap::IndexMap;

use crate::lint::{Check, Confidence, Finding, Rule, Severity};
use crate::surface::Surface;
use crate::text::{self, words};

pub static RULE: Rule = Rule {
    id: "description-shared",
    severity: Severity::Error,
    confidence: Confidence::High,
    fix: "Say what sets this tool apart from the others.",
    check: Check::Whole(check),
};

fn check(surface: &Surface) -> Vec<Finding> {
    let mut by_wording = IndexMap::<_, IndexMap<_, _>>::new();
    for (index, tool) in surface.tools.iter().enumerate() {
        by_wording
            .entry(words::split(tool.description()))
            .or_default()
            .entry(tool.name())
            .or_insert(index);
    }
    let mut findings = Vec::new();
    for (_, group) in
        by_wording.iter().filter(|(wording, group)| !wording.is_empty() && group.len() > 1)
    {
        let evidence = format!("the same description stands on {}", text::list(group.keys()));
        findings.extend(
            group.values().map(|index| Finding::in_tool(*index, "/description", evidence.clone())),
        );
    }
    findings
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn case_and_punctuation_make_no_difference() {
        let tools = json!([
            {"name": "a", "description": "Lists loans."},
            {"name": "b", "description": "lists loans"},
            {"name": "c", "description": "Lists holds."},
            {"name": "d"},
            {"name": "e"},
        ]);
        assert_eq!(found(&RULE, tools), ["a /description", "b /description"]);
    }
}
