use std::collections::HashMap;

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "annotation-missing",
    severity: Severity::Note,
    confidence: Confidence::High,
    finds: "a tool without annotations, where most tools of its source have them",
    why: "A client has to take it for destructive, and asks before every call.",
    fix: "Give it the hints that the other tools have.",
    example: Some([
        r#"{"name": "find_book", "annotations": {"readOnlyHint": true}}, {"name": "list_loans", "annotations": {"readOnlyHint": true}}, {"name": "list_holds"}"#,
        r#"{"name": "find_book", "annotations": {"readOnlyHint": true}}, {"name": "list_loans", "annotations": {"readOnlyHint": true}}, {"name": "list_holds", "annotations": {"readOnlyHint": true}}"#,
    ]),
    check: Check::Whole(check),
    ..Rule::USUAL
};

fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let is_annotated =
        |tool: &Entry| tool.json["annotations"].as_object().is_some_and(|hints| !hints.is_empty());
    let mut lead = HashMap::<_, i64>::new();
    for tool in entries {
        *lead.entry(tool.origin()).or_default() += if is_annotated(tool) { 1 } else { -1 };
    }
    let is_odd = |tool: &Entry| !is_annotated(tool) && lead[&tool.origin()] > 0;
    let odd = entries.iter().enumerate().filter(|(_, tool)| is_odd(tool));
    let evidence = "it has no annotations, unlike most of the others";
    odd.map(|(index, _)| Finding::in_tool(index, "/annotations", evidence.into())).collect()
}
