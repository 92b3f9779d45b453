//! Defects for the terminal, grouped by rule so that each fix is said once.

use indexmap::IndexMap;

use super::style::{BOLD, CAUTION, DIM, figure, foreign, of_score, paint};
use crate::base::text::{self, count};
use crate::lint::{Defect, Severity};
use crate::report::LintReport;

pub fn list(report: &LintReport) -> String {
    let mut text = String::new();
    for found in by_rule(&report.defects) {
        let Defect { rule, severity, fix, .. } = found[0];
        text +=
            &format!("{} {}  {}\n", severity_label(*severity), paint(BOLD, rule), paint(DIM, fix));
        text.extend(folded(&found).into_iter().map(line));
        text.push('\n');
    }
    let value = report.declaration();
    let (defects, tools) =
        (count(report.defects.len(), "defect"), count(report.surface.tool_count, "tool"));
    text + &format!(
        "{defects} in {tools}{}. Declaration: {} / 100\n",
        waived(&report.defects),
        paint(of_score(value).bold(), figure(value))
    )
}

/// ", 2 waived", or nothing.
pub(super) fn waived(defects: &[Defect]) -> String {
    match defects.iter().filter(|defect| defect.waived.is_some()).count() {
        0 => String::new(),
        waived => format!(", {waived} waived"),
    }
}

/// A schema that many operations share has its defect once in the file, and is fixed once.
fn folded<'a>(found: &[&'a Defect]) -> Vec<Vec<&'a Defect>> {
    let mut by_cause = IndexMap::<_, Vec<_>>::new();
    for defect in found {
        let place = defect.location.as_ref().map(|at| (&at.file, at.line));
        by_cause.entry((place, &defect.evidence, &defect.waived)).or_default().push(*defect);
    }
    by_cause.into_values().collect()
}

fn line(same: Vec<&Defect>) -> String {
    let Defect { location, waived, evidence, .. } = same[0];
    let place =
        location.as_ref().map(|at| paint(DIM, format!("{}:{}  ", foreign(&at.file, 200), at.line)));
    let tools = text::list(same.iter().filter_map(|defect| defect.tool.as_ref()));
    let tools = if tools.is_empty() { tools } else { format!("{}: ", text::inert(&tools)) };
    let waived =
        waived.as_ref().map(|reason| paint(DIM, format!("  (waived: {})", foreign(reason, 200))));
    let (place, waived) = (place.unwrap_or_default(), waived.unwrap_or_default());
    format!("  {place}{tools}{}{waived}\n", foreign(evidence, 200))
}

/// The gravest and commonest first.
pub(super) fn by_rule(defects: &[Defect]) -> Vec<Vec<&Defect>> {
    let mut by_rule = IndexMap::<_, Vec<_>>::new();
    for defect in defects {
        by_rule.entry((defect.severity, &defect.rule)).or_default().push(defect);
    }
    by_rule.sort_by_cached_key(|(severity, _), found| (*severity, std::cmp::Reverse(found.len())));
    by_rule.into_values().collect()
}

pub(super) fn evidence(defect: &Defect, columns: usize) -> String {
    let tool = defect.tool.as_ref().map(|tool| format!("{}: ", foreign(tool, 80)));
    tool.unwrap_or_default() + &foreign(&defect.evidence, columns)
}

pub(super) fn severity_label(severity: Severity) -> String {
    match severity {
        Severity::Error => paint(of_score(0.0), "error  "),
        Severity::Warning => paint(CAUTION, "warning"),
        Severity::Note => "note   ".into(),
    }
}
