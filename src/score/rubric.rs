//! The rubric's numbers. A test keeps SPEC.md equal to them.

use crate::lint::Severity;

/// Raise this when a formula, a weight or the rule for arguments changes.
pub const VERSION: &str = "1.0";

pub const SELECTION: f64 = 45.0;
pub const ARGUMENTS: f64 = 30.0;
pub const RESTRAINT: f64 = 10.0;
pub const DECLARATION: f64 = 15.0;

/// The lowest score of A, B, C and D.
pub const GRADE_FLOORS: [f64; 4] = [90.0, 80.0, 70.0, 60.0];

/// A judge with a larger share of its ballots missing is absent.
pub const MAX_MISSING: f64 = 0.1;
/// The fewest judges, and model families, of a grade that is not provisional.
pub const FIRM_JUDGES: usize = 5;
pub const FIRM_FAMILIES: usize = 3;

/// The normal quantile of a two-sided 95% interval.
pub const Z: f64 = 1.959964;

/// The share of a tool's remaining declaration points that one defect takes.
pub fn cost(severity: Severity) -> f64 {
    match severity {
        Severity::Error => 0.5,
        Severity::Warning => 0.15,
        Severity::Note => 0.03,
    }
}
