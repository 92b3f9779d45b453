use indexmap::{IndexMap, IndexSet};

use super::prelude::*;
use crate::lint::parameter::is_explained;

pub static RULE: Rule = Rule {
    id: "field-undescribed",
    harm: Harm::Wording(0.5),
    severity: Severity::Note,
    finds: "a required parameter with a required field inside it that nothing explains",
    why: "A model has to fill it in, and has only its name to go by.",
    fix: "Describe the fields, or show the whole value in an example.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["at"], "properties": {"at": {"description": "A place.", "required": ["bay"], "properties": {"bay": {"type": "string"}}}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["at"], "properties": {"at": {"description": "A place.", "required": ["bay"], "properties": {"bay": {"description": "A letter from A to F."}}}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let mut unexplained = IndexMap::<_, Vec<_>>::new();
    for (path, parent) in &tool.fields {
        let top = path.split(['.', '[']).next().unwrap_or_default();
        let Some(parameter) = tool.parameters.get(top).filter(|shape| is_explained(shape)) else {
            continue;
        };
        if tool.ruleset > Ruleset::V1 && !tool.required.contains(top) {
            continue;
        }
        let prose = [parent, parameter].map(|shape| shape.text("description").unwrap_or_default());
        let is_told = |name: &str| {
            names_as_code(tool.description(), name)
                || prose.iter().any(|prose| words::whole_matches(prose, name).next().is_some())
        };
        for object in [parent.clone(), parent.item(0).with_all_branches()] {
            let required = object.required();
            let properties = object.properties().into_iter();
            for (name, field) in
                properties.filter(|(name, _)| !has_example(parent) && required.contains(name))
            {
                let field = field.with_all_branches();
                let is_leaf =
                    field.properties().is_empty() && field.item(0).properties().is_empty();
                if is_leaf
                    && !is_explained(&field)
                    && !is_told(name)
                    && !words::is_among(name, PLAIN_NAMES)
                    && (tool.ruleset == Ruleset::V1 || !is_plain_since_v2(name))
                {
                    unexplained.entry(top).or_default().push(name);
                }
            }
        }
    }
    let finding = |(top, names): (&str, Vec<&str>)| {
        let names = text::list(IndexSet::<_>::from_iter(names));
        (place(&tool.parameters[top]), format!("inside `{top}`, nothing explains {names}"))
    };
    unexplained.into_iter().map(finding).collect()
}

/// Inside a described object, these need no more said.
const PLAIN_NAMES: &str = "content description label name text title url value";

fn is_plain_since_v2(name: &str) -> bool {
    let last = words::split(name).pop().unwrap_or_default();
    words::is_among(&last, PLAIN_NAMES)
        || words::is_among(&last, "email id key message path property")
}
