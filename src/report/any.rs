//! A stored report of any kind.

use serde_json::Value;

use super::fingerprint::{self, Fingerprint};
use super::probe::{self, ProbeReport};
use super::ranking::Entry;
use super::stored::fitting;
use super::verify::{self, Mismatch};
use super::{LintReport, Opened, Stored, lint, scorecard};
use crate::audit::scorecard::Scorecard;
use crate::error::{Error, Result};
use crate::text;

pub(super) const KINDS: [&str; 5] =
    [super::KIND, fingerprint::KIND, lint::KIND, probe::KIND, scorecard::KIND];

pub enum Any {
    Scan(Box<Stored>),
    Lint(Box<LintReport>),
    Probe(Box<ProbeReport>),
    Scorecard(Box<Scorecard>),
    Fingerprint(Box<Fingerprint>),
}

/// What `verify`, `sign` and `rank` need from a report.
pub trait Recomputable {
    /// An error means that this version cannot tell.
    fn mismatches(&self) -> Result<Vec<Mismatch>>;
    /// The result, and what was recomputed.
    fn summary(&self) -> String;
    /// What even a verified report does not show.
    fn unproven(&self) -> Vec<String>;
    fn entry(&self) -> Entry;
}

pub(super) fn kind_of(report: &Value) -> &str {
    if scorecard::is_scorecard(report) {
        scorecard::KIND
    } else {
        report["kind"].as_str().unwrap_or_default()
    }
}

pub fn unknown_rubric(stated: &str, known: &str) -> Result<()> {
    if stated == known {
        return Ok(());
    }
    let cause = format!(
        "was scored under rubric {}, and this tooljury knows {known}",
        text::clip(stated, 40)
    );
    Err(Error::input(cause).fix("upgrade tooljury"))
}

impl Any {
    pub fn of(opened: Opened) -> Result<Self> {
        let document = &opened.document;
        let typed = match opened.kind() {
            lint::KIND => document.typed().map(Self::Lint),
            probe::KIND => fitting(document).map(Self::Probe),
            fingerprint::KIND => fitting(document).map(Self::Fingerprint),
            scorecard::KIND => document.typed().map(Self::Scorecard),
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
