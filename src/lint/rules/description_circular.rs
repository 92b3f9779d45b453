use super::prelude::*;
use crate::surface::wording;

pub static RULE: Rule = Rule {
    id: "description-circular",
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
    let is_circular = matches!(tool.wording.substance, Substance::Restated | Substance::Terse)
        && (spells_out_name(tool) || words_beyond_name(tool) < 2);
    let said = tool.wording.purpose.as_deref().unwrap_or(tool.description());
    at("/description", is_circular.then(|| format!("{} adds nothing to the name", quoted(said))))
}

fn spells_out_name(tool: &Entry) -> bool {
    words::has_phrase(tool.description(), tool.label())
}

/// The screening ignores words that parameters or most other tools have too. A reader does not.
fn words_beyond_name(tool: &Entry) -> usize {
    let name = words::terms(tool.label());
    let terms = tool.wording.terms.iter();
    terms.filter(|term| !name.contains(term) && !wording::is_generic(term)).count()
}
