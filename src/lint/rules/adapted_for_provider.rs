//! A judge's provider was sent a changed schema, for a reason that other providers do not share.
//! It depends on who sat on the jury, so it costs nothing.

use indexmap::{IndexMap, IndexSet};

use super::not_portable;
use crate::jury::JuryRecord;
use crate::lint::{Check, Confidence, Finding, Rule, Severity};
use crate::surface::Surface;

pub static RULE: Rule = Rule {
    id: "adapted-for-provider",
    severity: Severity::Note,
    confidence: Confidence::High,
    fix: "If clients of this provider matter to you, check that they make the same change, or do without this part of JSON Schema.",
    check: Check::Observed(check),
};

fn check(surface: &Surface, jury: &JuryRecord) -> Vec<Finding> {
    let mut found = IndexMap::<_, (_, IndexSet<&str>)>::new();
    for judge in &jury.judges {
        for change in
            judge.adaptations.iter().filter(|change| not_portable::fault(change.kind).is_none())
        {
            found
                .entry((&change.tool, change.kind))
                .or_insert((change, IndexSet::new()))
                .1
                .insert(&judge.provider);
        }
    }
    let positions = surface.positions();
    let findings = found.into_values().filter_map(|(change, providers)| {
        let evidence = format!("for {}, {}", Vec::from_iter(providers).join(", "), change.detail);
        Some(Finding::in_tool(*positions.get(change.tool.as_str())?, &change.pointer, evidence))
    });
    findings.collect()
}
