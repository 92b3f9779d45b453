use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "tool-heavy",
    confidence: Confidence::High,
    finds: "a tool of more than 2,000 tokens, at four bytes a token",
    why: "It is sent with every request, whether it is called or not.",
    fix: "Move reference material out of the declaration, and leave out fields that an agent \
        never sets.",
    check: Check::EachTool(check),
    ..Rule::USUAL
};

pub(super) const MOST_TOKENS: u64 = 2_000;

fn check(tool: &Entry) -> Vec<Spot> {
    at("", (tool.tokens > MOST_TOKENS).then(|| format!("it takes about {} tokens", tool.tokens)))
}
