use super::prelude::*;
use crate::lint::prose::shorthand;
use itertools::Itertools;

pub static RULE: Rule = Rule {
    id: "description-shorthand",
    since: Ruleset::V2,
    harm: Harm::Choice(2.0 * HINDERS),
    finds: "a description of which a third or more is uncommon abbreviations",
    why: "A model from outside the team cannot read it, and is left with the name.",
    fix: "Write it in the words that a user would use.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Bumps DUE_DT on the CIRC_TXN row per LN-POL."}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date back by two weeks."}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let found = shorthand::in_text(&tool.wording.text, |word| tool.declares(word));
    let evidence =
        |found: Vec<_>| format!("it relies on {}", text::list(found.into_iter().unique()));
    at("/description", found.filter(|found| found.len() > 1).map(evidence))
}
