use super::prelude::*;
use crate::surface::FaultKind;

pub static RULE: Rule = Rule {
    id: "entry-unreadable",
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "an entry of the list that has no name",
    why: "Strict clients reject the whole list over one such entry.",
    fix: "Give the entry a name, or remove it.",
    example: Some([
        r#"{"name": "find_book"}, {"title": "Renew"}"#,
        r#"{"name": "find_book"}, {"name": "renew_loan", "title": "Renew"}"#,
    ]),
    check: Check::Source(FaultKind::BadEntry),
    ..Rule::USUAL
};

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn each_bad_entry_is_one_finding() {
        assert_eq!(found(&RULE, json!({"tools": [{"name": "a"}, {"title": "b"}, null]})).len(), 2);
    }
}
