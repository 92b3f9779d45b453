use super::prelude::*;
use crate::surface::CUT;
use crate::surface::wording::verbs::{self, Effect};

pub static RULE: Rule = Rule {
    id: "parameter-undescribed",
    finds: "a top-level parameter that no description, list of values, format or example explains, \
        and that is not as plain as `timeout_seconds`",
    why: "A model has to guess its meaning and its form from the name.",
    fix: "Say what the parameter means and what form it takes, with an example if that is not \
        obvious.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"q": {"type": "string"}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"q": {"type": "string", "description": "Words of the title."}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let undescribed = tool.parameters.iter().filter(|(name, shape)| {
        !is_explained(shape)
            && !names_as_code(tool.description(), name)
            && !is_self_evident(tool, name, shape)
    });
    undescribed
        .map(|(name, shape)| (place(shape), format!("`{name}` has no description")))
        .collect()
}

/// Whether a description could only repeat the name.
fn is_self_evident(tool: &Entry, name: &str, shape: &Shape) -> bool {
    let is = |kind| shape.types().contains(kind);
    match &words::split(name)[..] {
        [only] if is("string") => {
            words::is_among(only, "description email name password title username")
                && verbs::of_name(&tool.wording.name)
                    .is_some_and(|(_, effect)| effect == Effect::Writes)
        }
        [only] => only == "limit" && shape.get("maximum").is_some(),
        [first, .., last] if is("boolean") => {
            words::is_among(first, "include enable is") || last == "enabled"
        }
        [.., last] if last == "id" => tool.binding(name)["in"] == "path",
        [.., last] => is("integer") && words::is_among(last, "bytes days hours minutes ms seconds"),
        [] => false,
    }
}

/// An object whose own properties are described needs no more.
pub(super) fn is_explained(shape: &Shape) -> bool {
    let speaks = |shape: &Shape| {
        let keywords = ["enum", "const", "example", "examples", CUT];
        shape.text("description").is_some()
            || keywords.iter().any(|keyword| shape.get(keyword).is_some())
            || shape
                .text("format")
                .is_some_and(|format| words::is_among(format, "date date-time email uri"))
    };
    let inside = [shape.clone(), shape.item(0).with_all_branches()];
    inside.iter().any(|shape| speaks(shape) || shape.properties().values().any(speaks))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn an_enum_speaks_for_itself() {
        let properties = json!({"id": {"type": "string"}, "unit": {"enum": ["cm"]}, "day": {"description": "A date."}});
        assert_eq!(
            found(&RULE, json!([{"name": "a", "inputSchema": {"properties": properties}}])),
            ["a /inputSchema/properties/id"]
        );
    }
}
