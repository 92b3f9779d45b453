//! A stored report of any kind, ready to be rendered, with a warning if it does not verify.

use super::any_report::AnyReport;
use crate::lint::Severity;
use crate::render::format::{Presentable, Table};
use crate::render::junit::{Check, Verdict};
use crate::render::sarif::{Alert, Help};
use crate::render::sheet::{Block, Line, Mark, Section, Sheet, Tone, own, tag};
use crate::surface::Location;

const UNSOUND: &str = "Do not rely on this report. Its figures do not follow from its own evidence; `tooljury verify` names the differences.";

pub struct Shown<'a> {
    report: &'a dyn Presentable,
    /// In a few words for a badge, and in full.
    warning: Option<(&'static str, String)>,
    /// A line to put first on the page.
    pub preface: Option<Line>,
    /// Where a leaderboard keeps the badge and the page, without an extension.
    pub address: Option<String>,
    /// Why a leaderboard does not rank it, and so gives it no letter.
    pub unranked: Option<String>,
    stored: Option<&'a serde_json::Value>,
}

impl<'a> Shown<'a> {
    pub fn new(report: &'a AnyReport, verifies: bool) -> Self {
        let stored = if let AnyReport::Scan(stored) = report { Some(&stored.json) } else { None };
        let warning = match verifies {
            true => {
                report.recomputable().and_then(|it| Some(("findings unchecked", it.unchecked()?)))
            }
            false => Some(("does not verify", UNSOUND.into())),
        };
        let report: &dyn Presentable = match report {
            AnyReport::Scan(stored) => &stored.report,
            AnyReport::Lint(report) => &**report,
            AnyReport::Scorecard(card) => &**card,
            AnyReport::Fingerprint(report) => &**report,
            AnyReport::Probe(report) => &**report,
        };
        Self { report, warning, preface: None, address: None, unranked: None, stored }
    }
}

impl Presentable for Shown<'_> {
    fn topic(&self) -> &'static str {
        self.report.topic()
    }

    fn mark(&self) -> Mark {
        let mut mark = self.report.mark();
        if self.unranked.is_some() {
            mark =
                Mark { grade: "–".into(), caveat: Some("not ranked"), tone: Tone::Quiet, ..mark };
        }
        match &self.warning {
            Some((short, _)) => Mark { caveat: Some(short), tone: Tone::Quiet, ..mark },
            None => mark,
        }
    }

    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet { mark: Some(self.mark()), ..self.report.sheet() };
        sheet.lead.extend(
            self.warning.iter().map(|(_, full)| tag("Warning:", Tone::Poor).own(" ").own(full)),
        );
        sheet
            .lead
            .extend(self.unranked.iter().map(|why| own("Why it is not ranked: ").remark(why)));
        sheet.lead.extend(self.preface.clone());
        sheet.sections.extend(self.address.iter().map(|address| {
            let how =
                own("Paste this into a README, with the address of this site in place of `SITE`.");
            let snippet = format!("[![{}](SITE/{address}.svg)](SITE/{address}.html)", self.topic());
            Section::new("Badge", [Block::Text(how), Block::Commands(snippet)])
        }));
        sheet
    }

    fn carried(&self) -> Option<Vec<u8>> {
        self.stored.map(|json| json.to_string().into())
    }

    fn alerts(&self) -> Vec<Alert> {
        let warning = self.warning.iter().map(|(_, full)| Alert {
            rule: "report-unverified".into(),
            help: Some(Help::general(
                "The report that these findings come from could not be confirmed.",
            )),
            severity: Severity::Error,
            message: full.clone(),
            location: Location { file: String::new(), line: 0 },
            subject: "report".into(),
            waived: None,
        });
        warning.chain(self.report.alerts()).collect()
    }

    fn checks(&self) -> Vec<Check> {
        let broken = self.warning.iter().map(|(_, full)| Check {
            suite: "report",
            class: "report".into(),
            name: "verifies".into(),
            result: Verdict::Broken,
            message: full.clone(),
            details: Vec::new(),
        });
        broken.chain(self.report.checks()).collect()
    }

    /// The warning is the first cell of a first row.
    fn tables(&self) -> Vec<Table> {
        let mut tables = self.report.tables();
        for (table, (_, full)) in tables.iter_mut().zip(self.warning.iter().cycle()) {
            let cells =
                table.headings.split(' ').enumerate().map(|(at, _)| (at == 0).then_some(&**full));
            table.rows.insert(0, cells.collect());
        }
        tables
    }

    fn text(&self) -> String {
        let warning = self.warning.as_ref().map(|(_, full)| format!("Warning: {full}\n"));
        warning.unwrap_or_default() + &self.report.text()
    }
}
