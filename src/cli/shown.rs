//! A stored report of any kind, ready to be rendered, with a warning if it does not verify.

use super::any_report::AnyReport;
use crate::render::format::{Presentable, Table};
use crate::render::junit::{Check, Verdict};
use crate::render::sarif::Alert;
use crate::render::sheet::{Line, Mark, Sheet, Tone, tag};

const WARNING: &str =
    "Its figures do not follow from its own evidence; `tooljury verify` names the differences.";

pub struct Shown<'a> {
    report: &'a dyn Presentable,
    verifies: bool,
    /// A line to put first on the page.
    pub preface: Option<Line>,
}

impl<'a> Shown<'a> {
    pub fn new(report: &'a AnyReport, verifies: bool) -> Self {
        let report: &dyn Presentable = match report {
            AnyReport::Scan(stored) => &stored.report,
            AnyReport::Lint(report) => &**report,
            AnyReport::Scorecard(card) => &**card,
            AnyReport::Fingerprint(report) => &**report,
            AnyReport::Probe(report) => &**report,
        };
        Self { report, verifies, preface: None }
    }
}

impl Presentable for Shown<'_> {
    fn topic(&self) -> &'static str {
        self.report.topic()
    }

    fn mark(&self) -> Mark {
        let mark = self.report.mark();
        if self.verifies {
            mark
        } else {
            Mark { caveat: Some("does not verify"), tone: Tone::Quiet, ..mark }
        }
    }

    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet { mark: Some(self.mark()), ..self.report.sheet() };
        sheet.lead.extend(
            (!self.verifies)
                .then(|| tag("Do not rely on this report.", Tone::Poor).own(" ").own(WARNING)),
        );
        sheet.lead.extend(self.preface.clone());
        sheet
    }

    fn alerts(&self) -> Vec<Alert> {
        self.report.alerts()
    }

    fn checks(&self) -> Vec<Check> {
        let broken = (!self.verifies).then(|| Check {
            suite: "report",
            class: "report".into(),
            name: "verifies".into(),
            result: Verdict::Broken,
            message: WARNING.into(),
            details: Vec::new(),
        });
        broken.into_iter().chain(self.report.checks()).collect()
    }

    fn tables(&self) -> Vec<Table> {
        self.report.tables()
    }

    fn text(&self) -> String {
        self.report.text()
    }
}
