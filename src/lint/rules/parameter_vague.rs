use super::prelude::*;
use crate::lint::prose::padding;

pub static RULE: Rule = Rule {
    id: "parameter-vague",
    since: Ruleset::V2,
    harm: Harm::Wording(1.0),
    finds: "a parameter's description that is fluent, and adds nothing to its name",
    why: "It tells a model no more than a missing description does.",
    fix: "Say what the value means and what form it takes.",
    example: Some([
        r#"{"name": "place_hold", "inputSchema": {"type": "object", "required": ["branch"], "properties": {"branch": {"type": "string", "description": "The branch that is relevant to this request."}}}}"#,
        r#"{"name": "place_hold", "inputSchema": {"type": "object", "required": ["branch"], "properties": {"branch": {"type": "string", "description": "The town where the member will collect it."}}}}"#,
    ]),
    yields_to: &[
        "unit-missing",
        "time-format-missing",
        "id-unsourced",
        "choices-unexplained",
        "parameter-filler",
    ],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_parameter(|it| {
        is_vague(it).then(|| format!("`{}` is described as {}", it.path, quoted(it.about)))
    })
}

fn is_vague(parameter: &Parameter) -> bool {
    let Parameter { tool, path, about, .. } = *parameter;
    let known = || [path, tool.label()].into_iter().flat_map(words::terms).collect();
    let is_padded = |it: padding::Reading| it.evasions.len() >= it.telling.max(1);
    padding::read(about, known).is_some_and(is_padded)
        && Parameter { about: "", ..*parameter }.is_unexplained()
}
