//! A stored report of any kind.

use super::ranking::Entry;
use super::{LintReport, Opened, Stored, lint, verify};
use crate::error::{Error, Result};

pub enum Any {
    Scan(Box<Stored>),
    Lint(Box<LintReport>),
}

impl Any {
    pub fn of(opened: Opened) -> Result<Self> {
        match opened.kind() {
            lint::KIND => opened
                .document
                .typed()
                .map(Self::Lint)
                .map_err(|error: Error| error.about(&opened.name)),
            _ => opened.conforming().map(|stored| Self::Scan(stored.into())),
        }
    }

    /// What keeps it from verifying, if anything does.
    pub fn doubt(&self) -> Option<String> {
        match self {
            Self::Scan(stored) => verify::doubt(stored),
            Self::Lint(_) => None,
        }
    }

    pub fn entry(&self) -> Entry {
        match self {
            Self::Scan(stored) => Entry::from(&stored.report),
            Self::Lint(report) => Entry {
                name: report.subject(),
                reason: Some("it is a lint, which no judge has seen".into()),
                ..Entry::default()
            },
        }
    }
}
