use std::collections::HashSet;

use indexmap::IndexMap;

use super::prelude::*;
use crate::model::dialect::{ANTHROPIC, Adaptation, AdaptationKind, BEDROCK, GEMINI, OPENAI};

pub static RULE: Rule = Rule {
    id: "not-portable",
    confidence: Confidence::High,
    finds: "a name, a union at the schema's root, or an array without `items`, that OpenAI, \
        Anthropic, Bedrock or Gemini refuses",
    why: "The provider refuses the whole request, and with it every other tool. tooljury adapts \
        what it sends to its judges; most clients do not.",
    fix: "Keep names to 64 letters, digits, `_` and `-`, give every array `items`, and keep \
        unions off the schema's root.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array"}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"tags": {"type": "array", "items": {"type": "string"}}}}}"#,
    ]),
    check: Check::Whole(check),
    repair: Some(repair),
    ..Rule::USUAL
};

/// What the declaration does wrong, for the changes without which a provider refuses it.
pub(super) fn fault(kind: AdaptationKind) -> Option<&'static str> {
    match kind {
        AdaptationKind::ToolName => Some("the tool's name"),
        AdaptationKind::ParameterName => Some("a parameter's name"),
        AdaptationKind::RootUnion => Some("a union or reference at the schema's root"),
        AdaptationKind::ArrayItems => Some("an array without `items`"),
        AdaptationKind::Pattern
        | AdaptationKind::References
        | AdaptationKind::RootKeywords
        | AdaptationKind::AdditionalProperties
        | AdaptationKind::Repair => None,
    }
}

fn check(surface: &Surface, _: &[Entry]) -> Vec<Finding> {
    let tools = surface.callable();
    // Anthropic refuses whatever another does in a schema, and most schemas are sound.
    let suspects: HashSet<_> =
        ANTHROPIC.mendings(&tools, |_| true).into_iter().map(|it| it.tool).collect();
    let mut found = IndexMap::<_, (Adaptation, Vec<_>)>::new();
    for dialect in [OPENAI, ANTHROPIC, BEDROCK, GEMINI] {
        // Gemini restricts parameters' names only in a field that it no longer needs.
        let is_refusal = |change: &Adaptation| {
            fault(change.kind).is_some()
                && (dialect.vendors, change.kind) != (GEMINI.vendors, AdaptationKind::ParameterName)
        };
        let changes = dialect.mendings(&tools, |tool| suspects.contains(tool.name()));
        for change in changes.into_iter().filter(is_refusal) {
            let (_, vendors) =
                found.entry((change.tool.clone(), change.kind)).or_insert((change, Vec::new()));
            vendors.extend(Some(dialect.vendors).filter(|vendor| !vendors.contains(vendor)));
        }
    }
    let positions = surface.positions();
    let finding = |(change, vendors): (Adaptation, Vec<&str>)| {
        let fault = fault(change.kind).unwrap_or_default();
        let evidence = format!("{fault} refused by {}: {}", vendors.join(", "), change.detail);
        Finding::in_tool(positions[change.tool.as_str()], change.pointer, evidence)
    };
    found.into_values().map(finding).collect()
}

/// Only arrays: a new name has to reach the handler too.
fn repair(tool: &mut Value, _: &str) -> Option<()> {
    crate::base::json_schema::visit_mut(tool.get_mut("inputSchema")?, "", &mut |_, schema| {
        if schema.get("type").is_some_and(|kind| kind == "array")
            && !schema.contains_key("prefixItems")
        {
            schema.entry("items").or_insert_with(|| Value::Object(Default::default()));
        }
    });
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn one_cause_is_one_finding_however_many_providers_refuse_it() {
        let closed =
            json!({"type": "object", "additionalProperties": false, "properties": {"dry-run": {}}});
        let grids = json!({"type": "object", "properties": {"a": {"type": "array"}, "b": {"type": "array"}}});
        let tools = json!([{"name": "notes.get", "inputSchema": closed}, {"name": "plot", "inputSchema": grids}]);
        assert_eq!(found(&RULE, tools), ["notes.get /name", "plot /inputSchema/properties/a"]);
    }
}
