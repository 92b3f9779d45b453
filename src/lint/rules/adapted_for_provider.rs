use indexmap::{IndexMap, IndexSet};

use super::not_portable;
use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "adapted-for-provider",
    severity: Severity::Note,
    confidence: Confidence::High,
    finds: "any other change that a judge's provider needed",
    why: "The judge was sent a changed schema, for a reason that other providers do not share.",
    fix: "If clients of this provider matter to you, check that they make the same change, or do \
        without this part of JSON Schema.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

fn check(seen: &Observation) -> Vec<Finding> {
    let mut found = IndexMap::<_, (_, IndexSet<&str>)>::new();
    for judge in &seen.jury.judges {
        for change in
            judge.adaptations.iter().filter(|change| not_portable::fault(change.kind).is_none())
        {
            let entry =
                found.entry((&change.tool, change.kind)).or_insert((change, IndexSet::new()));
            entry.1.insert(&judge.provider);
        }
    }

    let findings = found.into_values().filter_map(|(change, providers)| {
        let evidence = format!("for {}, {}", Vec::from_iter(providers).join(", "), change.detail);
        seen.finding(&change.tool, &change.pointer, evidence)
    });
    findings.collect()
}
