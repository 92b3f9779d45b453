use super::prelude::*;
use crate::surface::wording::generated;

pub static RULE: Rule = Rule {
    id: "name-generated",
    since: Ruleset::V2,
    harm: Harm::Choice(HINDERS),
    severity: Severity::Note,
    finds: "a name that a web framework made from a handler, its route and its method",
    why: "The words that matter are lost among the others, and clients cut long names.",
    fix: "Give the operation an id of its own, such as `operation_id` in FastAPI.",
    example: Some([r#"{"name": "get_book_books__id__get"}"#, r#"{"name": "get_book"}"#]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

/// NestJS and Springfox. FastAPI's names are taken apart, since other rules read the handler's.
static OTHER_FRAMEWORKS: Pattern =
    Pattern::new(r"[a-z]controller_[a-z] | [a-z]using(?:get|post|put|patch|delete)(?:_\d+)?$");

fn check(tool: &Entry) -> Vec<Spot> {
    let evidence = match generated::handler(tool) {
        Some(handler) => {
            Some(format!("the route and the method were added to `{}`", text::clip(handler, 80)))
        }
        None => OTHER_FRAMEWORKS
            .is_in(tool.name())
            .then(|| "a framework made the name from its handler".into()),
    };
    at("/name", evidence)
}
