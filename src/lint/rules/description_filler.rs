use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-filler",
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    finds: "a placeholder, or words that would fit any tool",
    why: "It tells a model no more than a missing description does, and costs tokens.",
    fix: "Say what this tool does that no other does.",
    example: Some([
        r#"{"name": "renew_loan", "description": "A powerful, flexible tool that performs the requested operation."}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date back by two weeks."}"#,
    ]),
    yields_to: &["description-shared", "description-stuffed"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let is_filler = tool.wording.substance == Substance::Filler;
    let evidence = || format!("{} says nothing about this tool", quoted(tool.description()));
    at("/description", is_filler.then(evidence))
}
