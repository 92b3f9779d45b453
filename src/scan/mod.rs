//! From a surface to a report. Every command that asks a jury for ballots does it here.

mod forecast;
mod size;
mod tasks;
mod theirs;

use std::borrow::Cow;

use crate::base::{Console, Error, Result, digest, text};
use crate::jury::{Ballot, Jury, JuryRecord, Questions, Status};
use crate::model::awaited;
use crate::report::{Report, Stored, verify};
use crate::score::{Rubric, rubric};
use crate::suite::{Matcher, Plan, Suite, Task};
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
    /// Of its generated tasks, those whose tools have changed are checked again.
    Given(Suite),
    /// Exactly these tasks, and a check of all the generated ones by this jury's checkers.
    Contested(Suite),
    /// By the jury's writer or else from templates, with any typed tasks added.
    Generated(Option<Suite>),
    /// Those of an earlier report that still hold, new ones for the tools that have none, and any typed ones.
    CarriedOver(&'a Stored, Option<Suite>),
}

impl<'a> Scan<'a> {
    pub fn new(jury: &'a Jury, plan: Plan, console: &'a Console) -> Self {
        Self { jury, rubric: rubric::DEFAULT, plan, repeats: 1, console }
    }

    pub async fn report(&self, surface: Surface, tasks: Tasks<'_>) -> Result<Report> {
        let surface = match self.rubric.view_of(&surface) {
            Cow::Owned(narrower) => narrower,
            Cow::Borrowed(_) => surface,
        };
        if !self.rubric.is_checked && !surface.setting.is_plain() {
            let error = Error::input("rubric 1.0 knows no --client and no --beside");
            return Err(error.fix("use rubric 2.0, with a baseline of that rubric if you have one"));
        }
        if self.is_check(&tasks) {
            let suite = Suite::freeze(Vec::new(), None, Vec::new());
            return Ok(Report::new(self.rubric, surface, suite, JuryRecord::none(), Vec::new()));
        }
        self.check_size(&surface, &tasks)?;
        let is_contest = matches!(tasks, Tasks::Contested(_));
        let suite = self.suite(&surface, tasks).await?;
        let suite = if is_contest { suite } else { self.with_their_tasks(&surface, suite).await? };
        let is_search = self.rubric.is_checked && self.jury.is_embedded();
        let (jury, ballots) = self.ask(&surface, &suite, is_search).await?;
        // A report of no answers would only be in the way of the next round's.
        if self.jury.is_deferred() && ballots.iter().all(|it| it.status == Status::Missing) {
            return Err(awaited());
        }
        Ok(Report::new(self.rubric, surface, suite, jury, ballots))
    }

    /// Whether the rules alone are run: nobody chose a jury, and there are no tasks to put to one.
    pub fn is_check(&self, tasks: &Tasks) -> bool {
        let has_none = match tasks {
            Tasks::Generated(typed) => typed.is_none(),
            Tasks::Given(suite) | Tasks::Contested(suite) => suite.tasks.is_empty(),
            Tasks::CarriedOver(baseline, typed) => baseline.report.is_check() && typed.is_none(),
        };
        self.rubric.is_checked && self.jury.is_unchosen && has_none
    }

    /// What a report on these tasks would say of its jury. It loads only the judges that would be asked.
    pub async fn record(&self, tasks: &Tasks<'_>) -> Result<JuryRecord> {
        match self.is_check(tasks) {
            true => Ok(JuryRecord::none()),
            false => self.jury.record(self.repeats, self.console).await,
        }
    }

    /// The ballots alone, with every judge free to call nothing.
    pub async fn poll(
        &self,
        surface: &Surface,
        suite: &Suite,
    ) -> Result<(JuryRecord, Vec<Ballot>)> {
        self.ask(surface, suite, false).await
    }

    async fn ask(
        &self,
        surface: &Surface,
        suite: &Suite,
        is_search: bool,
    ) -> Result<(JuryRecord, Vec<Ballot>)> {
        if suite.hides_fields() && self.jury.has_language_model() {
            return Err(Error::input(
                "this suite was made from templates, which are for embedded judges only",
            )
            .fix("scan the tools afresh, so that the jury's writer makes one, or type your own; a report will do as the source"));
        }
        if let Some(task) = suite.tasks.iter().find(|it| it.must_pass && self.jury.is_screening()) {
            let id = text::clip(&task.id, 80);
            let cause =
                format!("task `{id}` must pass, and embedded judges cannot tell if it would");
            return Err(Error::input(cause)
                .fix("name language models, such as `--jury claude-code`, or remove `must_pass`"));
        }
        let matcher = Matcher::new(surface, self.rubric.matching);
        let mut expected = suite.tasks.iter().flat_map(|task| task.expect.answers());
        if let Some(tool) = expected.find_map(|(tool, _)| tool.filter(|it| !matcher.declares(it))) {
            let cause = format!(
                "a task expects `{}`, which its server hides from models",
                text::clip(tool, 80)
            );
            return Err(Error::input(cause).fix("remove that task"));
        }
        self.jury
            .poll(&self.questions(surface, suite).with_search(is_search), &matcher, self.console)
            .await
    }

    /// Whether `earlier` is a sound report of this jury on the same things.
    pub async fn is_done(
        &self,
        earlier: &Stored,
        surface: &Surface,
        tasks: &Tasks<'_>,
    ) -> Result<bool> {
        let (report, jury) = (&earlier.report, self.record(tasks).await?);
        let same_tasks = match tasks {
            Tasks::Given(typed) => report.suite.hash == typed.hash,
            _ if self.is_check(tasks) => report.is_check(),
            _ => report.suite.protocol == digest::of_json(&self.author().recipe(self.plan)),
        };
        Ok(same_tasks
            && report.score.complete
            && report.score.value.is_some()
            && report.rubric == self.rubric.into()
            && report.jury.fingerprint == jury.fingerprint
            && report.jury.seed.as_ref().is_none_or(|seed| *seed == self.plan.seed.to_string())
            && report.surface.hash == self.rubric.view_of(surface).hash()
            && report.setting_hash == surface.setting.hash()
            && verify::doubt(earlier).is_none())
    }

    fn questions<'s>(&self, surface: &'s Surface, suite: &'s Suite) -> Questions<'s> {
        let subject: fn(&Task) -> Option<&str> = match self.rubric.is_checked {
            true => Task::subject,
            false => |task| task.expect.tool.as_deref(),
        };
        Questions::new(surface, suite, subject, self.jury, self.plan.seed, self.repeats)
    }
}
