use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "choices-unexplained",
    since: Ruleset::V2,
    harm: Harm::Wording(1.0),
    finds: "a list of codes with no meanings, or a status, type or mode whose values are not given",
    why: "A model has to guess which value stands for what the user said.",
    fix: "List the values under `enum`, and say what each code means.",
    example: Some([
        r#"{"name": "place_hold", "inputSchema": {"type": "object", "required": ["branch"], "properties": {"branch": {"enum": ["NW", "CX"], "description": "Where to collect it."}}}}"#,
        r#"{"name": "place_hold", "inputSchema": {"type": "object", "required": ["branch"], "properties": {"branch": {"enum": ["NW", "CX"], "description": "Where to collect it: NW is Northwood, CX is Charing Cross."}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_open(|open| match open {
        Open::CodeMeanings => Some("takes codes, and nothing says what they mean".into()),
        Open::Choices => Some("is a choice, and nothing lists its values".into()),
        _ => None,
    })
}
