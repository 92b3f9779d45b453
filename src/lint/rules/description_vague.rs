use super::prelude::*;
use crate::lint::prose::padding;

pub static RULE: Rule = Rule {
    id: "description-vague",
    since: Ruleset::V2,
    harm: Harm::Choice(OBSCURES),
    finds: "a description that is fluent, and states no fact that the name does not",
    why: "Phrases such as \"as appropriate\" and \"helps teams\" stand where a model needs the effect, \
        the result and the limits.",
    fix: "Say what changes, what comes back, and when another tool is the right one.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Updates a loan as appropriate, in line with the usual procedures."}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date back by two weeks."}"#,
    ]),
    yields_to: &["description-shared", "description-filler", "description-circular"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

/// An evasion weighs as much as this many words that could be said of anything.
const EVASION_WEIGHT: usize = 3;
/// A text is padded from this weight on, if that is also twice the number of its telling words.
const LEAST_PADDING: usize = 5;

fn check(tool: &Entry) -> Vec<Spot> {
    let names = tool.parameters.keys().copied().chain([tool.label()]);
    let reading = padding::read(tool.description(), || names.flat_map(words::terms).collect());
    let is_padded = reading.is_some_and(|it| {
        // One that says what its name says is not vague for a single idle phrase.
        let name = words::terms(&tool.wording.name.join(" "));
        let said = name.iter().filter(|term| tool.wording.terms.contains(*term)).count();
        let fewest = if 2 * said > name.len() { 2 } else { usize::from(it.telling > 0) };
        let padding = EVASION_WEIGHT * it.evasions.len() + it.neutral;
        it.evasions.len() >= fewest && padding >= LEAST_PADDING.max(2 * it.telling)
    });
    let evidence = || format!("{} could be said of many tools", quoted(tool.description()));
    at("/description", is_padded.then(evidence))
}
