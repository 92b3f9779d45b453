//! What to change: the maintainer's answers, the rules' own repairs, and rewrites that are tried before they are offered.

pub mod answers;
pub mod export;
mod facts;
mod rewrite;
mod structural;

use std::collections::HashSet;

use indexmap::IndexSet;

use crate::base::Result;
use crate::base::text::words;
use crate::model::{Client, embedded};
use crate::report::suggestion::{Suggestion, Trial};
use crate::scan::{Scan, Tasks};
use crate::score::{Evidence, Score, ToolScore};
use crate::suite::check::Marks;
use crate::suite::{Suite, Task};
use crate::surface::Surface;
pub use structural::fixes;

const NEIGHBOURS: usize = 2;

/// Writes rewrites and tries them.
pub struct Rewriter<'a> {
    pub evidence: Evidence<'a>,
    pub score: &'a Score,
    pub scan: Scan<'a>,
    pub writer: &'a Client,
    /// The user's own held-out tasks, in place of written ones.
    pub typed: Option<&'a Suite>,
    pub tasks_per_tool: usize,
}

/// The tools that a new description could help, the worst first.
pub fn worst_tools<'a>(evidence: &Evidence, score: &'a Score) -> Vec<&'a str> {
    let unwaived = evidence.defects.iter().filter(|defect| defect.waived.is_none());
    let in_prose = unwaived.filter(|defect| defect.pointer == "/description");
    let faulted: HashSet<_> = in_prose.filter_map(|defect| defect.tool.as_deref()).collect();
    // Only the maintainer can settle an open question, and that comes first.
    let asked: HashSet<_> = score.questions().iter().flat_map(|it| it.question.tools()).collect();
    let could_gain = |tool: &&ToolScore| {
        (tool.has_mistakes() || faulted.contains(&*tool.name)) && !asked.contains(&tool.name)
    };
    let mut worst: Vec<_> = score.tools.iter().filter(could_gain).collect();
    worst.sort_by(ToolScore::worst_first);
    worst.into_iter().map(|tool| tool.name.as_str()).collect()
}

impl Rewriter<'_> {
    /// The inner error says why this tool has no rewrite to offer. `name` has to be declared.
    pub async fn rewrite(&self, name: &str) -> Result<Result<Suggestion, String>> {
        let surface = self.evidence.surface;
        let index = surface.positions()[name];
        let shown = self.neighbours(surface, index);
        let suggestion = match rewrite::write(&self.evidence, index, &shown, self.writer).await? {
            Ok(suggestion) => suggestion,
            Err(reason) => return Ok(Err(format!("the writer's rewrite was refused: {reason}"))),
        };
        let mut changed = surface.clone();
        changed.tools[index].json = suggestion
            .applied_to(&surface.tools[index])
            .expect("the patch was made from this tool");

        let suite = Suite::freeze(self.held_out(&changed, index).await?, None, Vec::new());
        if !suite.tasks.iter().any(|task| task.expect.tool.as_deref() == Some(name)) {
            return Ok(
                Err("no held-out task expects it, so its rewrite could not be tried".into()),
            );
        }
        let (mut jury, before) = self.scan.poll(surface, &suite).await?;
        let (_, after) = self.scan.poll(&changed, &suite).await?;
        jury.forget_run();
        let trial = Trial::judge(self.scan.rubric, surface, name, suite, jury, [before, after]);
        Ok(Ok(Suggestion { trial: Some(trial), ..suggestion }))
    }

    /// Written from the surface as it was, so that no request echoes the rewrite.
    async fn held_out(&self, changed: &Surface, index: usize) -> Result<Vec<Task>> {
        let seen = &self.evidence.suite.tasks;
        if let Some(typed) = self.typed {
            let seen: HashSet<_> = seen.iter().map(|task| words::split(&task.request)).collect();
            let is_new = |task: &&Task| !seen.contains(&words::split(&task.request));
            return Ok(typed.tasks.iter().filter(is_new).cloned().collect());
        }
        let tried = [index].into_iter().chain(self.neighbours(changed, index));
        let names: Vec<_> = tried.map(|index| changed.tools[index].name()).collect();
        let (surface, seed) = (self.evidence.surface, self.scan.plan.seed);
        let sizes = (self.tasks_per_tool, self.tasks_per_tool.div_ceil(3));
        let author = self.scan.author();
        let (tasks, _) =
            author.more_tasks(surface, &names, sizes, seen, seed, self.scan.console).await?;
        let suite = Tasks::Given(Suite::freeze(tasks, None, Vec::new()));
        let suite = self.scan.suite(surface, suite).await?;
        // A rewrite may add no fact, so it cannot settle a guess.
        let unsettled = Marks::of(&suite).unsettled;
        let settled = suite.tasks.iter().enumerate().filter(|(at, _)| !unsettled.contains_key(at));
        Ok(settled.map(|(_, task)| task.clone()).collect())
    }

    /// The tool that it was most confused with, in either direction, and then those nearest in words.
    fn neighbours(&self, surface: &Surface, index: usize) -> Vec<usize> {
        let (name, positions) = (surface.tools[index].name(), surface.positions());
        let confusions = self.score.tools.iter().flat_map(|tool| {
            tool.confused_with.iter().filter_map(move |rival| {
                let other = if tool.name == name {
                    &rival.tool
                } else {
                    Some(&tool.name).filter(|_| rival.tool == name)?
                };
                Some((rival.ballots, other.as_str()))
            })
        });
        let confused = confusions.max().and_then(|(_, other)| positions.get(other).copied());
        let texts: Vec<_> =
            surface.tools.iter().map(|tool| embedded::gist(tool.name(), &tool.prose())).collect();
        let nearest = embedded::nearest(&texts, &[index], NEIGHBOURS + 1).concat();
        let all = confused.into_iter().chain(nearest).chain(0..surface.tools.len());
        let callable =
            all.map(|other| positions[surface.tools[other].name()]).filter(|other| *other != index);
        IndexSet::<_>::from_iter(callable).into_iter().take(NEIGHBOURS).collect()
    }
}
