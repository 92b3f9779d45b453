use indexmap::IndexMap;

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-shared",
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "the same description on several tools",
    why: "It cannot tell them apart, and is probably wrong for all but one.",
    fix: "Say what sets this tool apart from the others.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Changes a loan."}, {"name": "end_loan", "description": "Changes a loan."}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date back by two weeks."}, {"name": "end_loan", "description": "Takes a book back."}"#,
    ]),
    check: Check::Whole(check),
    ..Rule::USUAL
};

fn check(surface: &Surface, _: &[Entry]) -> Vec<Finding> {
    let mut by_wording = IndexMap::<_, IndexMap<_, _>>::new();
    for (index, tool) in surface.tools.iter().enumerate() {
        let group = by_wording.entry(words::split(tool.description())).or_default();
        group.entry(tool.name()).or_insert(index);
    }
    let mut findings = Vec::new();
    for (_, group) in
        by_wording.iter().filter(|(wording, group)| !wording.is_empty() && group.len() > 1)
    {
        let evidence = format!("the same description stands on {}", text::list(group.keys()));
        // It may be right for one of them.
        let harm = Some(Harm::Choice(MISLEADS * (1.0 - 1.0 / group.len() as f64)));
        let finding = |index: &usize| Finding::in_tool(*index, "/description", evidence.clone());
        findings.extend(group.values().map(|index| Finding { harm, ..finding(index) }));
    }
    findings
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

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
