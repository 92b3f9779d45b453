//! A command-line program's scorecard. It may be a stranger's, so even its labels are untrusted.

use itertools::Itertools;
use serde_json::json;

use super::scorecard::{Coverage, Row, Scorecard, Status, Summary};
use crate::lint::Severity;
use crate::render::format::{Presentable, Table};
use crate::render::junit::{Check, Verdict};
use crate::render::sarif::{Alert, Help};
use crate::render::sheet::{Block, Line, Mark, Section, Sheet, Tone, name, own, remark, tag};
use crate::render::style::label;
use crate::surface::Location;

const TERMS: [(&str, &str); 7] = [
    ("Floor", "The lowest score at which the specification counts a program as fit for agents."),
    (
        "Basic checks",
        "It ends without a person there, prints JSON, has `--quiet`, and obeys `NO_COLOR`.",
    ),
    ("Must, should, may", "How strongly the specification asks for a requirement."),
    ("Warn, fail", "The requirement is not met. A failure is the more serious."),
    ("Opted out", "The program does not have the feature that the requirement is about."),
    ("Not applicable, skipped", "The requirement does not apply, or the audit could not tell."),
    (
        "Confidence",
        "High when the behaviour was observed, and medium when it was read from the help.",
    ),
];

impl Presentable for Scorecard {
    fn topic(&self) -> &'static str {
        "CLI audit"
    }

    fn mark(&self) -> Mark {
        let score = self.badge.score_pct;
        let tone = match score {
            _ if score >= self.formula().floor() => Tone::Good,
            50.. => Tone::Fair,
            _ => Tone::Poor,
        };
        let is_partial = self.summary.error > 0 || (self.is_ours() && self.principles().len() < 8);
        let caveat = is_partial.then_some("partial");
        Mark { grade: format!("{score}%"), figure: self.standing().into(), caveat, tone }
    }

    fn sheet(&self) -> Sheet {
        let Summary { pass, warn, fail, opt_out, n_a, skip, error, .. } = self.summary;
        let counts = format!(
            "{pass} pass, {warn} warn, {fail} fail; {opt_out} opted out, {n_a} not applicable, {skip} skipped, {error} in error."
        );
        let Coverage { must, should, may } = &self.coverage_summary;
        let levels = [("must", must), ("should", should), ("may", may)];
        let coverage =
            levels.map(|(level, it)| format!("{} of {} {level}", it.verified, it.total)).join(", ");
        // The scorecard's own label, such as agent-optimized, would read as a verdict on the whole.
        let basics = match self.audience.as_deref() {
            Some("agent-optimized") => {
                own("It has a warning on one at most of the four basic checks.")
            }
            Some("mixed") => own("It has warnings on two of the four basic checks."),
            Some(_) => own("It has warnings on most of the four basic checks."),
            None => own("The four basic checks could not all be judged: ")
                .quote(self.audience_reason.as_deref().unwrap_or("no reason given")),
        };
        let floor = own(format!(
            "The score is the share of the judged requirements that it meets. The floor is {}%.",
            self.formula().floor()
        ));
        let of = |statuses: &'static [Status]| {
            statuses.iter().flat_map(|status| {
                let rows = self.results.iter().filter(|row| row.status == *status);
                rows.sorted_by_key(|row| row.tier)
            })
        };
        let steps = of(&[Status::Fail, Status::Warn]).map(|row| {
            [status(row).own(" ").remark(&row.label).own(": ").name(&row.id), remark(evidence(row))]
        });
        let cells = |row: &Row| {
            let confidence = own(label(row.confidence));
            [status(row), name(&row.id), remark(&row.label), remark(evidence(row)), confidence]
        };
        let headings = ["Status", "Requirement", "What it asks", "Evidence", "Confidence"];
        let table = |statuses| Block::table(headings, of(statuses).map(cells));
        let unjudged = &[Status::Error, Status::OptOut, Status::Skip, Status::NotApplicable];
        let note = Block::Note(own("This page is no listing or badge on anc.dev."));
        let formula = self.formula();
        let facts = [
            ("Made by", self.maker()),
            ("Command", self.run.invocation.clone()),
            ("Started", self.run.started_at.clone()),
            ("Specification", self.spec_version.clone()),
            ("Schema", self.schema_version.clone()),
            ("Score", format!("{}, with a floor of {}", formula.words(), formula.floor())),
        ];
        // anc keeps the whole line, which starts with a name.
        let version = self.tool.version.as_deref().unwrap_or_default();
        let version = version.trim_start_matches(|c: char| !c.is_ascii_digit());
        Sheet {
            kind: "Command-line audit",
            subject: format!("{} {version}", self.tool.name).trim().into(),
            mark: Some(self.mark()),
            lead: vec![
                floor,
                own(counts),
                own(format!("Requirements probed: {coverage}.")),
                basics,
            ],
            sections: vec![
                Section::new("What to fix", [Block::Steps(steps.collect())]),
                Section::new("Passed", [table(&[Status::Pass])]).aside(),
                Section::new("Not judged", [table(unjudged)]).aside(),
                Section::terms(&TERMS),
                Section::new("About this audit", [Block::facts(facts), note]).aside(),
            ],
        }
    }

    fn alerts(&self) -> Vec<Alert> {
        let alert = |row: &Row| Alert {
            rule: row.id.clone(),
            help: Some(Help::general(
                "A requirement of the agent-native specification that the program does not meet.",
            )),
            severity: if row.status == Status::Fail { Severity::Error } else { Severity::Warning },
            message: format!("{}: {}", row.label, evidence(row)),
            location: Location { file: self.tool.name.clone(), line: 0 },
            subject: self.tool.name.clone(),
            waived: None,
        };
        self.results.iter().filter(|row| verdict(row) == Verdict::Failed).map(alert).collect()
    }

    fn checks(&self) -> Vec<Check> {
        let check = |row: &Row| Check {
            suite: "audit",
            class: row.group.clone(),
            name: row.id.clone(),
            result: verdict(row),
            message: format!("{}: {}", label(row.status), evidence(row)),
            details: vec![row.label.clone()],
        };
        self.results.iter().map(check).collect()
    }

    fn tables(&self) -> Vec<Table> {
        let row = |it: &Row| {
            let Row { id, group, tier, status, confidence, audit_id, label, evidence, .. } = it;
            json!([id, group, tier, status, confidence, audit_id, label, evidence])
        };
        let headings = "id group tier status confidence audit_id label evidence";
        vec![Table { name: "results", headings, rows: self.results.iter().map(row).collect() }]
    }
}

fn evidence(row: &Row) -> &str {
    row.evidence.as_deref().unwrap_or_default()
}

fn status(row: &Row) -> Line {
    let tone = match row.status {
        Status::Pass => Tone::Good,
        Status::Warn => Tone::Fair,
        Status::Fail => Tone::Poor,
        _ => Tone::Quiet,
    };
    tag(label(row.status), tone)
}

fn verdict(row: &Row) -> Verdict {
    match row.status {
        Status::Pass => Verdict::Passed,
        Status::Warn | Status::Fail => Verdict::Failed,
        Status::Error => Verdict::Broken,
        Status::OptOut | Status::NotApplicable | Status::Skip => Verdict::Skipped,
    }
}
