use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-stuffed",
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    finds: "a stretch that lists or repeats keywords",
    why: "Keywords win searches that the tool cannot serve. The embedded judges are not shown \
        them.",
    fix: "Remove the keywords, and say in a sentence when the tool is the right one.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Moves the due date. Keywords: book, loan, fine, hold, search, member, card, shelf."}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date back by two weeks."}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let stuffing = tool.wording.stuffing.as_deref();
    let evidence = stuffing.map(|stretch| format!("{} is keywords, not prose", quoted(stretch)));
    at("/description", evidence)
}
