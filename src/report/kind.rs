//! Telling the kinds of stored report apart.

use serde_json::Value;

pub const SCAN: &str = "agent-tool-report";
pub const LINT: &str = "agent-tool-lint";
pub const PROBE: &str = "agent-probe-report";
pub const FINGERPRINT: &str = "agent-fingerprint";
/// A scorecard has no `kind` of its own.
pub const SCORECARD: &str = "cli-scorecard";
pub const ALL: [&str; 5] = [SCAN, LINT, PROBE, FINGERPRINT, SCORECARD];

pub fn of(report: &Value) -> &str {
    match report.get("kind") {
        None if report["results"].is_array() && report.get("coverage_summary").is_some() => {
            SCORECARD
        }
        kind => kind.and_then(Value::as_str).unwrap_or_default(),
    }
}
