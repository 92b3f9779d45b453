use super::prelude::*;
use crate::surface::CUT;
use crate::surface::wording::verbs;

pub static RULE: Rule = Rule {
    id: "input-undeclared",
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    finds: "a tool with no parameters whose name or description says that it takes some",
    why: "A model can only call it with nothing, or make up a parameter.",
    fix: "Declare the parameters, or say that the tool needs none.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"title": {"type": "string"}}}}"#,
    ]),
    yields_to: &["input-schema-invalid"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

const VERBS_WITH_INPUT: &str = "add append convert edit find insert modify move rename replace search send set translate update upload write";

static SPEAKS_OF_INPUT: Pattern = Pattern::new(
    r"\b(?: by\s(?:its\s|their\s)?(?:id|name|path|url|email|key)s? | (?:the|a)\s(?:given|specified|provided|supplied)\s\w+ | a\s(?:specific|single|particular)\s\w+ )\b",
);

fn check(tool: &Entry) -> Vec<Spot> {
    let root = Shape::of(tool.input_schema()).with_all_branches();
    if !tool.parameters.is_empty() || !tool.takes_arguments() || root.get(CUT).is_some() {
        return Vec::new();
    }
    let verb = tool.wording.name.iter().find(|word| verbs::is_verb(word));
    let verb = verb.filter(|verb| words::is_among(verb, VERBS_WITH_INPUT));
    let phrase = tool.wording.purpose.as_deref().and_then(|purpose| SPEAKS_OF_INPUT.find(purpose));
    let sign = phrase.or(verb.map(String::as_str));
    let evidence = sign.map(|sign| format!("it says {} and declares no parameter", quoted(sign)));
    at("/inputSchema", evidence)
}
