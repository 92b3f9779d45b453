//! The first step of a scan: writing, carrying over and checking its tasks.

use std::collections::HashMap;

use itertools::Itertools;

use super::{Scan, Tasks};
use crate::base::{Result, text};
use crate::report::Stored;
use crate::suite::check::Review;
use crate::suite::{self, Author, CarryOver, Matcher, Suite};
use crate::surface::Surface;

impl<'a> Scan<'a> {
    pub fn author(&self) -> Author<'a> {
        match self.jury.writer() {
            None => Author::Templates,
            Some(writer) if self.rubric.is_checked => {
                Author::V2 { writer, check: self.jury.check_recipe() }
            }
            Some(writer) => Author::V1(writer),
        }
    }

    pub async fn suite(&self, surface: &Surface, tasks: Tasks<'_>) -> Result<Suite> {
        let Self { jury, plan, console, .. } = *self;
        match tasks {
            Tasks::Given(suite) => self.checked(surface, suite, false).await,
            Tasks::Contested(suite) => {
                self.checked(surface, suite, !jury.checkers.is_empty()).await
            }
            Tasks::Generated(typed) => {
                let suite = self.author().suite(surface, plan, console).await?;
                let suite = self.checked(surface, suite, false).await?;
                if let Some(first) = suite.gaps.first() {
                    let tools = text::list(suite.gaps.iter().map(|gap| &gap.tool));
                    let (tool, reason) = (&first.tool, &first.reason);
                    console.warn(text::inert(&format!(
                        "the tasks fall short for {tools} ({tool}: {reason})"
                    )));
                }
                let has_unchecked = typed.as_ref().is_some_and(Suite::has_generated_tasks);
                let suite = suite.with_added(typed)?;
                if has_unchecked { self.checked(surface, suite, false).await } else { Ok(suite) }
            }
            Tasks::CarriedOver(baseline, typed) if baseline.report.is_check() => {
                Box::pin(self.suite(surface, Tasks::Generated(typed))).await
            }
            Tasks::CarriedOver(Stored { report, surface: old, .. }, typed) => {
                let scores_arguments = jury.has_language_model();
                let earlier =
                    CarryOver { suite: &report.suite, typed, old, new: surface, scores_arguments };
                let author = self.author();
                let suite = earlier.suite(plan, &author, console).await?;
                let before = call_tasks(&suite);
                let suite = self.checked(surface, suite, false).await?;
                // A clearer declaration may show that a request asks for what the tool cannot do.
                let after = call_tasks(&suite);
                let is_short = |name: &&str| {
                    let left = after.get(*name).copied().unwrap_or(0);
                    before.get(*name).is_some_and(|had| left < plan.tasks_per_tool.min(*had))
                };
                let short = surface.tool_names().unique().filter(is_short).collect_vec();
                if short.is_empty() {
                    return Ok(suite);
                }
                console.note(text::inert(&format!("Writing new tasks for {}", text::list(&short))));
                let suite = suite.with_more_tasks(surface, &short, plan, &author, console).await?;
                self.checked(surface, suite, false).await
            }
        }
    }

    async fn checked(&self, surface: &Surface, suite: Suite, is_contest: bool) -> Result<Suite> {
        if !self.rubric.is_checked || !suite.has_generated_tasks() {
            return Ok(Suite { check: None, ..suite });
        }
        let matcher = Matcher::new(surface, self.rubric.matching);
        let review = Review::new(surface, suite, &matcher, is_contest);
        let suite =
            self.jury.check_tasks(surface, review, &matcher, self.plan.seed, self.console).await?;
        if suite.tasks.is_empty() { Err(suite::no_usable_task(&suite.gaps)) } else { Ok(suite) }
    }
}

/// How many each tool has, without the spare ones.
fn call_tasks(suite: &Suite) -> HashMap<String, usize> {
    suite
        .tasks
        .iter()
        .filter(|task| !task.is_spare)
        .filter_map(|task| task.expect.tool.clone())
        .counts()
}
