use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-missing",
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "no description, or one without a word",
    why: "A model has only the name to go by.",
    fix: "Say what the tool does, when to use it, and what it returns.",
    example: Some([
        r#"{"name": "renew_loan"}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date back by two weeks."}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let is_missing = tool.wording.substance == Substance::Missing;
    at("/description", is_missing.then(|| "the tool has no description".into()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn anything_without_a_word_is_missing() {
        let tools = json!([{"name": "a"}, {"name": "b", "description": " - "}, {"name": "c", "description": "検索"}]);
        assert_eq!(found(&RULE, tools), ["a /description", "b /description"]);
    }
}
