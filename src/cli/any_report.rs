//! A stored report of any kind.

use crate::base::Result;
use crate::opt_in::audit::scorecard::Scorecard;
use crate::opt_in::pact::fingerprint::Fingerprint;
use crate::opt_in::probe::report::ProbeReport;
use crate::report::ranking::Entry;
use crate::report::{LintReport, Opened, Recomputable, Stored, fitting, kind, verify};

pub enum AnyReport {
    Scan(Box<Stored>),
    Lint(Box<LintReport>),
    Probe(Box<ProbeReport>),
    Scorecard(Box<Scorecard>),
    Fingerprint(Box<Fingerprint>),
}

impl AnyReport {
    pub fn of(opened: Opened) -> Result<Self> {
        let document = &opened.document;
        let typed = match opened.kind() {
            kind::LINT => document.typed().map(Self::Lint),
            kind::PROBE => fitting(document).map(Self::Probe),
            kind::FINGERPRINT => fitting(document).map(Self::Fingerprint),
            kind::SCORECARD => document.typed().map(Self::Scorecard),
            _ => return opened.conforming().map(|stored| Self::Scan(stored.into())),
        };
        typed.map_err(|error| error.fix("use the file as it was written").about(&opened.name))
    }

    /// `None` for a lint, which does not hold the tools that it was made from.
    pub fn recomputable(&self) -> Option<&dyn Recomputable> {
        match self {
            Self::Scan(stored) => Some(&**stored),
            Self::Lint(_) => None,
            Self::Probe(report) => Some(&**report),
            Self::Fingerprint(report) => Some(&**report),
            Self::Scorecard(card) => Some(&**card),
        }
    }

    /// What keeps it from verifying, if anything does.
    pub fn doubt(&self) -> Option<String> {
        verify::doubt(self.recomputable()?)
    }

    pub fn entry(&self) -> Entry {
        let name = if let Self::Lint(report) = self { report.subject() } else { String::new() };
        let unjudged = || Entry {
            name,
            reason: Some("it is a lint, which no judge has seen".into()),
            ..Entry::default()
        };
        self.recomputable().map_or_else(unjudged, Recomputable::entry)
    }
}
