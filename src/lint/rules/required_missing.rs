use super::prelude::*;
use crate::surface::wording::verbs::{self, Effect};

pub static RULE: Rule = Rule {
    id: "required-missing",
    harm: Harm::Call(HINDERS),
    finds: "a tool that changes or deletes something, and requires nothing, not even its one id",
    why: "The schema tells a model that an empty call will do.",
    fix: "List what the handler cannot do without under `required`.",
    example: Some([
        r#"{"name": "delete_hold", "inputSchema": {"type": "object", "properties": {"hold_id": {"type": "integer"}}}}"#,
        r#"{"name": "delete_hold", "inputSchema": {"type": "object", "required": ["hold_id"], "properties": {"hold_id": {"type": "integer"}}}}"#,
    ]),
    check: Check::EachTool(check),
    repair: Some(repair),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let root = Shape::of(tool.input_schema()).with_all_branches();
    let changes = verbs::of_name(&tool.wording.name).is_some_and(|(verb, effect)| {
        effect == Effect::Deletes || words::is_among(verb, "update edit modify rename")
    });
    let has_alternatives =
        tool.ruleset > Ruleset::V1 && words::has_phrase(tool.description(), "either");
    let id = the_id(tool.name(), &root)
        .filter(|_| changes && root.required().is_empty() && !has_alternatives);
    let evidence = id.map(|id| format!("nothing is required, not even `{}`", text::clip(id, 80)));
    at("/inputSchema", evidence)
}

/// An id of something else, such as an owner, may well be optional.
fn the_id<'a>(tool: &str, root: &Shape<'a>) -> Option<&'a str> {
    let mut ids = root.properties();
    ids.retain(|name, shape| {
        let about = shape.text("description").unwrap_or_default().to_lowercase();
        words::terms(name).split_last().is_some_and(|(last, of)| {
            last == "id" && of.iter().all(|term| words::terms(tool).contains(term))
        }) && shape.get("default").is_none()
            && !["optional", "default", "omit"].iter().any(|word| about.contains(word))
    });
    ids.keys().next().copied().filter(|_| ids.len() == 1)
}

fn repair(tool: &mut Value, pointer: &str) -> Option<()> {
    let name = tool["name"].as_str()?.to_owned();
    let schema = tool.pointer_mut(pointer)?;
    schema["required"] = vec![the_id(&name, &Shape::of(schema).with_all_branches())?].into();
    Some(())
}
