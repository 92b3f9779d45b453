//! A live server broke the protocol in a way that tooljury works around and other clients may not.

use super::entry_unreadable::faults;
use crate::lint::{Check, Confidence, Finding, Rule, Severity};
use crate::surface::{FaultKind, Surface};

pub static RULE: Rule = Rule {
    id: "protocol-fault",
    severity: Severity::Warning,
    confidence: Confidence::High,
    fix: "Follow the MCP specification here: log to standard error, and leave `nextCursor` out of the last page.",
    check: Check::Whole(check),
};

fn check(surface: &Surface) -> Vec<Finding> {
    faults(surface, FaultKind::Protocol)
}
