//! Defects in each format. A scan's report and a lint's both have them.

use itertools::Itertools;
use serde_json::json;

use super::findings;
use super::format::{Presentable, Table};
use super::junit::{Check, Verdict};
use super::sarif::{Alert, Help};
use super::sheet::{Block, Line, Mark, Section, Sheet, Tone, name, own, remark, tag};
use super::style::label;
use crate::base::text::count;
use crate::lint::{self, Defect, Severity};
use crate::report::LintReport;
use crate::surface::{Location, Source};

impl Presentable for LintReport {
    fn topic(&self) -> &'static str {
        "tool lint"
    }

    fn mark(&self) -> Mark {
        Mark::out_of_100("Lint".into(), self.declaration())
    }

    fn sheet(&self) -> Sheet {
        let (defects, tools) =
            (count(self.defects.len(), "defect"), count(self.surface.tool_count, "tool"));
        let lead = format!(
            "{defects} in {tools}{}. This is the declaration alone: no judge was asked.",
            findings::waived(&self.defects)
        );
        let each = findings::by_rule(&self.defects).concat();
        Sheet {
            kind: "Tool lint",
            subject: self.subject(),
            mark: Some(self.mark()),
            lead: vec![own(lead)],
            sections: vec![
                by_rule(&self.defects),
                Section::new("Each finding", [listed(&each, true)]).aside(),
            ],
        }
    }

    fn alerts(&self) -> Vec<Alert> {
        alerts(&self.defects, &self.surface.sources)
    }

    fn checks(&self) -> Vec<Check> {
        checks(&self.defects)
    }

    fn tables(&self) -> Vec<Table> {
        vec![table(&self.defects)]
    }

    fn text(&self) -> String {
        findings::list(self)
    }
}

pub fn by_rule(defects: &[Defect]) -> Section {
    let row = |found: Vec<&Defect>| {
        let waived = found.iter().filter(|defect| defect.waived.is_some()).count();
        let waived = if waived > 0 { format!(" ({waived} waived)") } else { String::new() };
        let tools = found.iter().filter_map(|defect| defect.tool.as_ref()).unique();
        let place = match found[0].tool {
            Some(_) => Line::default().names(tools, 3),
            None => remark(&found[0].evidence),
        };
        let times = own(format!("{}{waived}", found.len()));
        [name(&found[0].rule), severity(found[0].severity), times, place, fix(found[0])]
    };
    let rows = findings::by_rule(defects).into_iter().map(row);
    Section::new("Defects", [Block::table(["Rule", "Severity", "Count", "Where", "Fix"], rows)])
}

pub fn listed(defects: &[&Defect], names_tools: bool) -> Block {
    let item = |defect: &&Defect| {
        let mut line = severity(defect.severity).own(" ").name(&defect.rule).own(" ");
        if let Some(tool) = defect.tool.as_ref().filter(|_| names_tools) {
            line = line.own("in ").name(tool).own(": ");
        }
        line = line.remark(&defect.evidence);
        if let Some(Location { file, line: number }) = &defect.location {
            line = line.own(" (").name(format!("{file}:{number}")).own(")");
        }
        match &defect.waived {
            Some(reason) => line.own(". Waived: ").quote(reason),
            None if names_tools => line,
            None => line.own(". ").then(fix(defect)),
        }
    };
    Block::List(defects.iter().map(item).collect())
}

/// Our own words, where the report has not changed them.
pub fn fix(defect: &Defect) -> Line {
    match lint::rule(&defect.rule) {
        Ok(rule) if rule.fix == defect.fix => own(rule.fix),
        _ => remark(&defect.fix),
    }
}

fn severity(severity: Severity) -> Line {
    tag(label(severity), [Tone::Poor, Tone::Fair, Tone::Quiet][severity as usize])
}

fn subject(defect: &Defect) -> String {
    format!("{}{}", defect.tool.as_deref().unwrap_or("(surface)"), defect.pointer)
}

/// Code scanning wants a file for each, so a finding without one points at the top of the first source.
pub fn alerts(defects: &[Defect], sources: &[Source]) -> Vec<Alert> {
    let file = sources.first().map(|source| source.name.clone()).unwrap_or_default();
    let top = Location { file, line: 0 };
    let alert = |defect: &Defect| Alert {
        rule: defect.rule.clone(),
        help: lint::rule(&defect.rule).ok().map(|rule| Help {
            finds: format!("Finds {}.", rule.finds),
            why: rule.why.into(),
            fix: rule.fix.into(),
            example: rule.example,
        }),
        severity: defect.severity,
        message: format!(
            "{}: {}. {}",
            defect.tool.as_deref().unwrap_or("The surface"),
            defect.evidence,
            defect.fix
        ),
        location: defect.location.as_ref().unwrap_or(&top).clone(),
        subject: subject(defect),
        waived: defect.waived.clone(),
    };
    defects.iter().map(alert).collect()
}

/// A note is too small a thing to fail a build's test view.
pub fn checks(defects: &[Defect]) -> Vec<Check> {
    let check = |defect: &Defect| Check {
        suite: "defects",
        class: defect.rule.clone(),
        name: subject(defect),
        result: if defect.waived.is_some() || defect.severity == Severity::Note {
            Verdict::Skipped
        } else {
            Verdict::Failed
        },
        message: defect
            .waived
            .as_ref()
            .map_or(defect.evidence.clone(), |reason| format!("waived: {reason}")),
        details: vec![defect.fix.clone()],
    };
    // Some servers take a file without a test case for an error.
    let clean = defects.is_empty().then(|| Check {
        suite: "defects",
        class: "surface".into(),
        name: "no defect".into(),
        result: Verdict::Passed,
        message: String::new(),
        details: Vec::new(),
    });
    defects.iter().map(check).chain(clean).collect()
}

pub fn table(defects: &[Defect]) -> Table {
    let row = |it: &Defect| {
        let Defect { rule, severity, basis, tool, pointer, evidence, fix, waived, .. } = it;
        let (file, line) = it.location.as_ref().map(|at| (&at.file, at.line)).unzip();
        json!([rule, severity, basis, tool, pointer, file, line, evidence, fix, waived])
    };
    Table {
        name: "defects",
        headings: "rule severity basis tool pointer file line evidence fix waived",
        rows: defects.iter().map(row).collect(),
    }
}
