use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "surface-heavy",
    severity: Severity::Note,
    confidence: Confidence::High,
    finds: "more than 128 tools, or more than 20,000 tokens in tools that are not heavy themselves",
    why: "Some providers take no more than 128 tools, and every request pays for all of them.",
    fix: "Offer the tools in sets that a user can turn on, or merge those that differ in one \
        argument.",
    check: Check::Whole(check),
    ..Rule::USUAL
};

const MOST_TOOLS: usize = 128;
const MOST_TOKENS: u64 = 20_000;

fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let tokens = || entries.iter().map(|tool| tool.tokens);
    let of_light_tools: u64 =
        tokens().filter(|tokens| *tokens <= super::tool_heavy::MOST_TOKENS).sum();
    let evidence = format!("{} tools take about {} tokens", entries.len(), tokens().sum::<u64>());
    let is_heavy = entries.len() > MOST_TOOLS || of_light_tools > MOST_TOKENS;
    Vec::from_iter(is_heavy.then(|| Finding::in_surface(evidence)))
}
