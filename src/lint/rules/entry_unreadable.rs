//! An entry of the list is not a tool. Strict clients then reject the whole list.

use crate::lint::{Check, Confidence, Finding, Rule, Severity, Subject};
use crate::surface::{FaultKind, Surface};

pub static RULE: Rule = Rule {
    id: "entry-unreadable",
    severity: Severity::Error,
    confidence: Confidence::High,
    fix: "Give the entry a name, or remove it.",
    check: Check::Whole(check),
};

fn check(surface: &Surface) -> Vec<Finding> {
    faults(surface, FaultKind::BadEntry)
}

pub(super) fn faults(surface: &Surface, kind: FaultKind) -> Vec<Finding> {
    let faults = surface.faults.iter().filter(|fault| fault.kind == kind);
    faults
        .map(|fault| Finding {
            subject: Subject::Source(fault.location.clone()),
            evidence: format!("{}: {}", fault.source, fault.detail),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn each_bad_entry_is_one_finding() {
        assert_eq!(found(&RULE, json!({"tools": [{"name": "a"}, {"title": "b"}, null]})).len(), 2);
    }
}
