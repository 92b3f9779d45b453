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

/// The baselines ignore a word that more tools than this hold.
pub const MOST_HOLDERS: usize = 100;

/// A paired difference with a lower p-value is taken to be real.
pub const SIGNIFICANCE: f64 = 0.05;

/// The normal quantile of a two-sided 95% interval.
pub const Z: f64 = 1.959964;

/// What one defect adds to a tool's burden.
pub fn cost(severity: Severity) -> f64 {
    match severity {
        Severity::Error => 1.0,
        Severity::Warning => 0.25,
        Severity::Note => 0.05,
    }
}
