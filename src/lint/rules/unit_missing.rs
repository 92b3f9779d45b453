use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "unit-missing",
    since: Ruleset::V2,
    harm: Harm::Wording(1.0),
    finds: "an amount of money, a length of time, a size or a measurement with no unit",
    why: "A model has to guess between dollars and cents, or seconds and milliseconds, and a wrong \
        guess is a valid call.",
    fix: "Give the unit in the description or in the name.",
    example: Some([
        r#"{"name": "pay_fine", "inputSchema": {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "integer", "description": "What the member pays."}}}}"#,
        r#"{"name": "pay_fine", "inputSchema": {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "integer", "description": "What the member pays, in cents."}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_open(|open| match open {
        Open::Unit(quantity) => Some(format!("is {quantity}, and nothing gives its unit")),
        _ => None,
    })
}
