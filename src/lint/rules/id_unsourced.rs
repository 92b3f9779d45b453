use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "id-unsourced",
    since: Ruleset::V2,
    harm: Harm::Wording(1.0),
    finds: "a required id with no format or example, which no listed tool seems to return",
    why: "A user seldom knows an id as the server spells it, so a model makes one up or has to ask.",
    fix: "Show an example, or say which tool returns it or where a user finds it.",
    example: Some([
        r#"{"name": "renew_loan", "inputSchema": {"type": "object", "required": ["loan_id"], "properties": {"loan_id": {"type": "string", "description": "The id of the loan."}}}}"#,
        r#"{"name": "renew_loan", "inputSchema": {"type": "object", "required": ["loan_id"], "properties": {"loan_id": {"type": "string", "description": "The id on the slip, such as L-2041."}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_open(|open| {
        (open == Open::IdForm)
            .then(|| "is an id, and nothing says what it looks like or where it comes from".into())
    })
}
