use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "time-format-missing",
    since: Ruleset::V2,
    harm: Harm::Wording(1.0),
    finds: "a date or time with no format or example",
    why: "A model has to guess how to write it, and in which time zone.",
    fix: "Set `format` to `date` or `date-time`, or show an example.",
    example: Some([
        r#"{"name": "renew_loan", "inputSchema": {"type": "object", "required": ["due_date"], "properties": {"due_date": {"type": "string", "description": "The new last day."}}}}"#,
        r#"{"name": "renew_loan", "inputSchema": {"type": "object", "required": ["due_date"], "properties": {"due_date": {"type": "string", "description": "The new last day, as YYYY-MM-DD."}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_open(|open| {
        (open == Open::TimeFormat)
            .then(|| "is a date or time, and nothing says how to write it".into())
    })
}
