//! The formats that a report of any kind can take.

use serde_json::Value;

use super::junit::{self, Check};
use super::sarif::{self, Alert};
use super::sheet::{self, Mark, Sheet, Tone};
use super::{badge, csv};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// One page that loads nothing
    Html,
    /// For a pull request or a job summary
    #[value(alias = "md")]
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML, for a CI server's test view
    Junit,
    /// A table
    Csv,
    /// An SVG badge
    #[value(alias = "svg")]
    Badge,
    /// The summary for a terminal
    Text,
}

/// What the formats need from a result. One that is no report has a sheet alone.
pub trait Presentable {
    fn sheet(&self) -> Sheet;

    /// The JSON that its page carries.
    fn carried(&self) -> Option<Vec<u8>> {
        None
    }

    /// The badge's left half.
    fn topic(&self) -> &'static str {
        ""
    }

    fn mark(&self) -> Mark {
        Mark { grade: "–".into(), figure: String::new(), caveat: None, tone: Tone::Quiet }
    }

    fn alerts(&self) -> Vec<Alert> {
        Vec::new()
    }

    fn checks(&self) -> Vec<Check> {
        Vec::new()
    }

    /// The tables for CSV, by name. The first is the usual one.
    fn tables(&self) -> Vec<Table> {
        Vec::new()
    }

    fn text(&self) -> String {
        sheet::plain::text(&self.sheet())
    }
}

pub struct Table {
    pub name: &'static str,
    /// With spaces between.
    pub headings: &'static str,
    /// Each an array.
    pub rows: Vec<Value>,
}

impl Format {
    /// The one that a file's extension stands for.
    pub fn of_file(path: &std::path::Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_lowercase() {
            "htm" => Some(Self::Html),
            "xml" => Some(Self::Junit),
            "txt" => Some(Self::Text),
            other => clap::ValueEnum::from_str(other, true).ok(),
        }
    }

    pub fn render(self, report: &dyn Presentable) -> String {
        match self {
            Self::Html => sheet::html::page(&report.sheet(), report.carried()),
            Self::Markdown => sheet::markdown::document(&report.sheet()),
            Self::Sarif => sarif::log(&report.alerts()),
            Self::Junit => junit::document(&report.checks()),
            Self::Csv => report.tables().first().map(Table::to_csv).unwrap_or_default(),
            Self::Badge => badge::svg(report.topic(), &report.mark()),
            Self::Text => report.text(),
        }
    }
}

impl Table {
    pub fn to_csv(&self) -> String {
        csv::with_headings(self.headings.split(' '), self.rows.iter().filter_map(Value::as_array))
    }
}
