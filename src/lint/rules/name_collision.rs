use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-collision",
    confidence: Confidence::High,
    finds: "a name that two sources of one surface declare",
    why: "Some clients drop one of the two, and the rest rename both.",
    fix: "Put the product's name in the tool's, or do not offer both sources to one agent.",
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let contested = tool.contested_name().zip(tool.origin());
    let evidence = |(name, origin)| format!("{origin} and another source both declare `{name}`");
    at("/name", contested.map(evidence))
}
