use super::prelude::*;
use crate::lint::parameter;
use crate::surface::wording;
use crate::surface::wording::verbs::{self, Effect};

pub static RULE: Rule = Rule {
    id: "description-circular",
    harm: Harm::Choice(OBSCURES),
    finds: "a description that only restates the name and the parameters",
    why: "A model that is unsure of the name learns nothing more: not what the thing is, what \
        comes back, or when another tool is better.",
    fix: "Add what the name cannot say: the effect, the result, and when to use it.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Renews a loan."}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date back by two weeks."}"#,
    ]),
    yields_to: &["description-shared", "description-stuffed"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let is_circular = match tool.wording.substance {
        Substance::Terse if tool.ruleset > Ruleset::V1 && needs_no_more(tool) => false,
        Substance::Restated | Substance::Terse => {
            spells_out_name(tool) || words_beyond_name(tool) < 2
        }
        Substance::Telling => tool.ruleset > Ruleset::V1 && is_dressed_name(tool),
        Substance::Missing | Substance::Filler => false,
    };
    let said = tool.wording.purpose.as_deref().unwrap_or(tool.description());
    let has_more = tool.ruleset > Ruleset::V1 && tool.description().len() > 2 * said.len();
    let rest = if has_more { ", and the rest is not about this tool in particular" } else { "" };
    let evidence = || format!("{} adds nothing to the name{rest}", quoted(said));
    at("/description", is_circular.then(evidence))
}

fn spells_out_name(tool: &Entry) -> bool {
    words::has_phrase(tool.description(), tool.label())
}

/// A plain read or delete, or a name that is a sentence already, whose parameters are all described.
fn needs_no_more(tool: &Entry) -> bool {
    let name = &tool.wording.name;
    let is_plain = verbs::of_name(name)
        .is_some_and(|(verb, effect)| effect == Effect::Reads || verb == "delete");
    (is_plain || name.len() > 3) && tool.parameters.values().all(parameter::is_explained)
}

/// A product's name in front of the tool's, or one word tacked on to it, explains nothing.
fn is_dressed_name(tool: &Entry) -> bool {
    static LABEL: Pattern =
        Pattern::new(r"^\W*\w+(?:[\s.-]\w+){0,3}\s?(?:[:|\])] | \s- | – | —)\s*");
    let (text, name) = (tool.description(), words::terms(tool.label()));
    let label = LABEL.find(text).filter(|label| label.len() < text.len()).unwrap_or_default();
    let is_bare = words::split(text).len() == words::split(tool.label()).len() + 1;
    (is_bare && name.len() > 1 && spells_out_name(tool))
        || (!label.is_empty() && words::terms(&text[label.len()..]) == name)
}

/// The screening ignores words that parameters or most other tools have too. A reader does not.
fn words_beyond_name(tool: &Entry) -> usize {
    let name = words::terms(tool.label());
    let terms = tool.wording.terms.iter();
    terms.filter(|term| !name.contains(term) && !wording::is_generic(term)).count()
}
