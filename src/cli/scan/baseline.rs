//! `scan --baseline`: an earlier report's tasks, and a gate on the change.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::base::{Console, Error, Exit, Result, text};
use crate::cli::{gate, output, reports};
use crate::jury::discrepancy;
use crate::render::comparison;
use crate::report::compare::{Comparison, Finding};
use crate::report::{Report, Stored};
use crate::scan::{Scan, Tasks};
use crate::surface::Surface;

#[derive(clap::Args)]
#[command(next_help_heading = "Gates")]
pub struct BaselineArgs {
    /// Keep this report's tasks for the tools that remain, add some for new tools, and show the change. With --suite, those tasks are used instead
    #[arg(long, value_name = "REPORT", conflicts_with = "min_tasks")]
    baseline: Option<PathBuf>,
    /// Exit with 1 when the common tasks show a drop that is more than chance or, with no language model, on a new warning or error
    #[arg(long, requires = "baseline")]
    fail_on_regression: bool,
    /// Exit with 1 when the score on the common tasks falls by more than this many points, be it by chance or not
    #[arg(long, value_name = "N", requires = "baseline", value_parser = gate::percentage)]
    max_drop: Option<f64>,
}

impl BaselineArgs {
    pub fn is_set(&self) -> bool {
        self.baseline.is_some()
    }

    pub fn read(&self, console: &Console) -> Result<Option<Stored>> {
        self.baseline.as_deref().map(|path| Ok(reports::open(path, console)?.0)).transpose()
    }

    /// A gate that could not decide is refused before it costs a request.
    pub async fn check_fit(
        &self,
        baseline: Option<&Stored>,
        scan: Scan<'_>,
        surface: &Surface,
        tasks: &Tasks<'_>,
    ) -> Result<()> {
        let is_gate = self.fail_on_regression || self.max_drop.is_some();
        let Some(Stored { name, report, .. }) = baseline.filter(|_| is_gate) else { return Ok(()) };
        let other_jury = format!(
            "give the --jury or --judges that made it (`{}`), or make a new baseline with `tooljury rerun`",
            text::clip(&report.jury.name, 60)
        );
        // Before the record is made, since that would download embedded models.
        if scan.jury.is_embedded() && !report.is_screening() {
            return Err(Error::input("was made by another jury, of language models")
                .about(name)
                .fix(other_jury));
        }
        let own = scan.record(tasks).await?;
        let cause = if report.jury.fingerprint != own.fingerprint {
            let mut found = discrepancy::between(&report.jury, &own);
            found.retain(|difference| difference.configured);
            let differences = output::plain(&comparison::configuration(&found));
            return Err(Error::input(format!("was made by another jury\n{differences}"))
                .about(name)
                .fix(other_jury));
        } else if report.rubric.version != scan.rubric.version {
            "was scored under another rubric"
        } else if report.setting.client != surface.setting.client
            || report.setting.beside.is_empty() != surface.setting.beside.is_empty()
        {
            let error = Error::input("was made with another --client or --beside").about(name);
            return Err(error.fix("give the same ones, or make a new baseline"));
        } else if !report.score.complete {
            "is incomplete"
        } else if report.score.withheld.is_some() {
            "has no grade"
        } else {
            return Ok(());
        };
        Err(Error::input(cause).about(name).fix("make a new baseline with `tooljury rerun`"))
    }

    pub fn check_drop(&self, comparison: Option<&Comparison>, console: &Console) -> Exit {
        let Some((most, comparison)) = self.max_drop.zip(comparison) else { return Exit::Done };
        match comparison.drop() {
            Some(drop) if drop <= most => Exit::Done,
            Some(drop) => {
                console.say(format!(
                    "The score fell by {drop:.1} points, which is more than --max-drop {most}."
                ));
                Exit::GateFailed
            }
            None => {
                console.say("--max-drop had no common task to test.");
                Exit::Incomplete
            }
        }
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

/// A task that must pass cannot be left behind with its tool or its parameter.
pub fn check_kept(baseline: &Report, report: &Report, console: &Console) -> Exit {
    let kept: HashSet<_> = report.suite.tasks.iter().map(|task| &task.request).collect();
    let lost = baseline.suite.tasks.iter().filter(|it| it.must_pass && !kept.contains(&it.request));
    let lost = text::inert(&text::list(lost.map(|task| &task.id)));
    if lost.is_empty() {
        return Exit::Done;
    }
    console.say(format!("These tasks must pass, and the call that they expect is no longer possible: {lost}. If that is meant, give the new tasks with --suite or --add-tasks."));
    Exit::GateFailed
}
