use super::prelude::*;
use crate::lint::prose::shorthand;

pub static RULE: Rule = Rule {
    id: "parameter-shorthand",
    since: Ruleset::V2,
    harm: Harm::Wording(0.5),
    finds: "a parameter's description of which a third or more is uncommon abbreviations",
    why: "A model from outside the team cannot read it, and is left with the name.",
    fix: "Write it in the words that a user would use.",
    example: Some([
        r#"{"name": "place_hold", "inputSchema": {"type": "object", "required": ["branch"], "properties": {"branch": {"type": "string", "description": "BRN_MST.LOC_CD"}}}}"#,
        r#"{"name": "place_hold", "inputSchema": {"type": "object", "required": ["branch"], "properties": {"branch": {"type": "string", "description": "The town where the member will collect it."}}}}"#,
    ]),
    yields_to: &["unit-missing", "time-format-missing", "id-unsourced", "choices-unexplained"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_parameter(|it| {
        let values = it.shape.get("enum").and_then(Value::as_array).into_iter().flatten();
        let is_value = |word: &str| {
            values.clone().filter_map(Value::as_str).any(|value| value.eq_ignore_ascii_case(word))
        };
        shorthand::in_text(it.about, |word| tool.declares(word) || is_value(word))?;
        Some(format!("`{}` is described as {}", it.path, quoted(it.about)))
    })
}
