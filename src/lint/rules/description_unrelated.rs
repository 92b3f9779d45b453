use super::prelude::*;
use crate::lint::prose;
use crate::surface::wording::verbs;

pub static RULE: Rule = Rule {
    id: "description-unrelated",
    since: Ruleset::V2,
    harm: Harm::Choice(2.0 * HINDERS),
    confidence: Confidence::Low,
    finds: "a short note, not a sentence about the tool, that has no word in common with the tool's name or its parameters",
    why: "It is in the team's own slang. A model cannot tell that it fits the name.",
    fix: "Say what the tool does in the words that a user would use.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Can down the road, no bump."}"#,
        r#"{"name": "renew_loan", "description": "Extends a loan by two weeks."}"#,
    ]),
    yields_to: &[
        "description-shared",
        "description-filler",
        "description-mismatched",
        "description-misdirects",
        "description-vague",
        "description-shorthand",
        "name-opaque",
    ],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

/// Words that start with this many of the same letters count as one, such as "config" and "configure".
const SAME_START: usize = 4;
/// In words.
const LONGEST_NOTE: usize = 16;

fn check(tool: &Entry) -> Vec<Spot> {
    let (name, said) = (&tool.wording.name, &tool.wording.terms);
    let start = |term: &str| term.get(..SAME_START).unwrap_or(term).to_owned();
    let is_said =
        |term: String| said.contains(&term) || said.iter().any(|it| start(it) == start(&term));
    let names = [tool.label()].into_iter().chain(tool.parameters.keys().copied());
    // A sentence that opens with a verb, or goes on at length, may well explain the name in other words.
    let all = words::split(tool.description());
    let is_note = all.len() <= LONGEST_NOTE
        && all.first().is_some_and(|first| !first.ends_with('s') && !verbs::is_verb(first));
    // One word is rightly described in others, and so is an English name in another language.
    let is_unrelated = is_note
        && name.len() > 1
        && !said.is_empty()
        && !words::has_phrase(tool.description(), tool.label())
        && !names.flat_map(words::terms).any(is_said)
        && name.iter().all(|word| words::is_english(word))
        && tool.description().is_ascii()
        && prose::is_english(tool.description());
    let evidence =
        || format!("{} has no word of the name or the parameters", quoted(tool.description()));
    at("/description", is_unrelated.then(evidence))
}
