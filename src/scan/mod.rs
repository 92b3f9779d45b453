//! From a surface to a report. Every command that asks a jury for ballots does it here.

use crate::base::{Console, Error, Result, text};
use crate::jury::{Ballot, Forecast, Jury, JuryRecord, Questions, Status};
use crate::model::awaited;
use crate::report::{Report, Stored, verify};
use crate::score::{Rubric, rubric};
use crate::suite::{self, CarryOver, Matcher, Plan, Suite};
use crate::surface::Surface;

#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub jury: &'a Jury,
    pub rubric: &'a Rubric,
    pub plan: Plan,
    pub repeats: u32,
    pub console: &'a Console,
}

/// Where a scan's tasks come from.
#[derive(Clone)]
pub enum Tasks<'a> {
    Given(Suite),
    /// By the jury's writer or else from templates, with any typed tasks added.
    Generated(Option<Suite>),
    /// Those of an earlier report that still hold, and new ones for the tools that have none.
    CarriedOver(&'a Stored),
}

impl<'a> Scan<'a> {
    pub fn new(jury: &'a Jury, plan: Plan, console: &'a Console) -> Self {
        Self { jury, rubric: rubric::DEFAULT, plan, repeats: 1, console }
    }

    pub async fn report(&self, surface: Surface, tasks: Tasks<'_>) -> Result<Report> {
        let suite = self.suite(&surface, tasks).await?;
        let (jury, ballots) = self.poll(&surface, &suite).await?;
        // A report of no answers would only be in the way of the next round's.
        if self.jury.is_deferred() && ballots.iter().all(|it| it.status == Status::Missing) {
            return Err(awaited());
        }
        Ok(Report::new(self.rubric, surface, suite, jury, ballots))
    }

    /// The first step of `report`.
    pub async fn suite(&self, surface: &Surface, tasks: Tasks<'_>) -> Result<Suite> {
        let Self { jury, plan, console, .. } = *self;
        match tasks {
            Tasks::Given(suite) => Ok(suite),
            Tasks::Generated(typed) => {
                let suite = suite::write(surface, plan, jury.writer(), console).await?;
                if let Some(first) = suite.gaps.first() {
                    let tools = text::list(suite.gaps.iter().map(|gap| &gap.tool));
                    let (tool, reason) = (&first.tool, &first.reason);
                    console.warn(text::inert(&format!(
                        "the tasks fall short for {tools} ({tool}: {reason})"
                    )));
                }
                suite.with_added(typed)
            }
            Tasks::CarriedOver(Stored { report, surface: old, .. }) => {
                let scores_arguments = jury.has_language_model();
                let earlier =
                    CarryOver { suite: &report.suite, old, new: surface, scores_arguments };
                earlier.suite(plan, jury.writer(), console).await
            }
        }
    }

    /// The second step of `report`.
    pub async fn poll(
        &self,
        surface: &Surface,
        suite: &Suite,
    ) -> Result<(JuryRecord, Vec<Ballot>)> {
        if suite.hides_fields() && self.jury.has_language_model() {
            return Err(Error::input(
                "this suite was made from templates, which are for embedded judges only",
            )
            .fix("scan the tools afresh, so that the jury's writer makes one, or type your own; a report will do as the source"));
        }
        let matcher = Matcher::new(surface, self.rubric.matching);
        self.jury.poll(&self.questions(surface, suite), &matcher, self.console).await
    }

    /// What `report` would send. The jury has to be a dry one, whose writer answers from the cache alone.
    pub async fn forecast(&self, surface: &Surface, tasks: Tasks<'_>) -> Result<Forecast> {
        let silent = Console::silent();
        let (known, typed) = match tasks {
            Tasks::Generated(typed) => (
                Scan { console: &silent, ..*self }.suite(surface, Tasks::Generated(None)).await,
                typed,
            ),
            tasks => (self.suite(surface, tasks).await, None),
        };
        let is_stand_in = known.is_err();
        let suite = known.unwrap_or_else(|_| suite::write_with_templates(surface, self.plan));
        let suite = suite.with_added(typed)?;
        Ok(self.jury.forecast(surface, &self.questions(surface, &suite), is_stand_in))
    }

    /// Whether `earlier` is a sound report of this jury on the same things.
    pub async fn is_done(
        &self,
        earlier: &Stored,
        surface: &Surface,
        typed: Option<&Suite>,
    ) -> Result<bool> {
        let (report, jury) = (&earlier.report, self.jury.record(self.repeats, self.console).await?);
        let same_tasks = match typed {
            Some(typed) => report.suite.hash == typed.hash,
            None => report.suite.protocol == suite::protocol(self.plan, self.jury.writer()),
        };
        Ok(same_tasks
            && report.score.complete
            && report.rubric == self.rubric.into()
            && report.jury.fingerprint == jury.fingerprint
            && report.jury.seed.as_ref().is_none_or(|seed| *seed == self.plan.seed.to_string())
            && report.surface.hash == surface.hash()
            && verify::doubt(earlier).is_none())
    }

    fn questions<'s>(&self, surface: &Surface, suite: &'s Suite) -> Questions<'s> {
        Questions::new(surface, suite, self.jury, self.plan.seed, self.repeats)
    }
}
