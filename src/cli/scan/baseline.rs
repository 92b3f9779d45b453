//! `scan --baseline`: an earlier report's tasks, and a gate on the change.

use std::path::PathBuf;

use crate::base::{Console, Error, Exit, Result};
use crate::cli::{output, reports};
use crate::jury::discrepancy;
use crate::render::comparison;
use crate::report::Stored;
use crate::report::compare::{Comparison, Finding};
use crate::scan::{Scan, Tasks};

#[derive(clap::Args)]
#[command(next_help_heading = "Gates")]
pub struct BaselineArgs {
    /// Keep this report's tasks for the tools that remain, add some for new tools, and show the change
    #[arg(long, value_name = "REPORT", conflicts_with_all = ["suite", "add_tasks", "min_tasks"])]
    baseline: Option<PathBuf>,
    /// Exit with 1 when the common tasks show a drop that is more than chance or, with no language model, on a new warning or error
    #[arg(long, requires = "baseline")]
    fail_on_regression: bool,
}

impl BaselineArgs {
    pub fn read(&self, console: &Console) -> Result<Option<Stored>> {
        self.baseline.as_deref().map(|path| Ok(reports::open(path, console)?.0)).transpose()
    }

    /// A gate that could not decide is refused before it costs a request.
    pub async fn check_fit(&self, baseline: Option<&Stored>, scan: Scan<'_>) -> Result<()> {
        let Some(stored @ Stored { name, report, .. }) =
            baseline.filter(|_| self.fail_on_regression)
        else {
            return Ok(());
        };
        let own = scan.record(&Tasks::CarriedOver(stored)).await?;
        let cause = if report.jury.fingerprint != own.fingerprint {
            let mut found = discrepancy::between(&report.jury, &own);
            found.retain(|difference| difference.configured);
            format!(
                "was made by another jury\n{}",
                output::plain(&comparison::configuration(&found))
            )
        } else if report.rubric.version != scan.rubric.version {
            "was scored under another rubric".into()
        } else if !report.score.complete {
            "is incomplete".into()
        } else if report.score.withheld.is_some() {
            "has no grade".into()
        } else {
            return Ok(());
        };
        Err(Error::input(cause)
            .about(name)
            .fix("make a baseline that this jury can be held to with `tooljury rerun`"))
    }

    pub fn check(&self, comparison: Option<&Comparison>, console: &Console) -> Exit {
        let comparison = comparison.filter(|_| self.fail_on_regression);
        match comparison.map(|comparison| comparison.finding) {
            Some(Finding::Regressed)
                if comparison.is_some_and(|it| !it.new_findings.is_empty()) =>
            {
                console.say("--fail-on-regression found a warning or error that the baseline does not have.");
                Exit::GateFailed
            }
            Some(Finding::Regressed) => {
                console.say("--fail-on-regression found a real drop from the baseline.");
                Exit::GateFailed
            }
            Some(Finding::Undecided) => {
                console.say("--fail-on-regression had no common task to test.");
                Exit::Incomplete
            }
            _ => Exit::Done,
        }
    }
}
