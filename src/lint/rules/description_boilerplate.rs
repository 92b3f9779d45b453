use super::prelude::*;
use crate::surface::wording;

pub static RULE: Rule = Rule {
    id: "description-boilerplate",
    severity: Severity::Note,
    confidence: Confidence::High,
    finds: "a sentence of six words or more that most of at least four descriptions repeat",
    why: "It is paid for once for each tool, and makes the descriptions more alike.",
    fix: "Say it once, in the server's instructions.",
    check: Check::Whole(check),
    ..Rule::USUAL
};

const FEWEST_TOOLS: usize = 4;
const FEWEST_WORDS: usize = 6;

fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    // Where it is all that they say, the descriptions are shared, which is worse.
    let with_more = entries.iter().filter(|tool| tool.wording.purpose.is_some());
    let holders =
        wording::count_holders(with_more.map(|tool| tool.wording.boilerplate.iter().collect()));
    let repeated = holders.into_iter().filter(|(sentence, tools)| {
        *tools >= FEWEST_TOOLS && sentence.split_whitespace().count() >= FEWEST_WORDS
    });
    let longest = repeated.max_by_key(|(sentence, _)| (sentence.len(), *sentence));
    let evidence = longest
        .map(|(sentence, tools)| format!("{tools} descriptions repeat {}", quoted(sentence)));
    Vec::from_iter(evidence.map(Finding::in_surface))
}
