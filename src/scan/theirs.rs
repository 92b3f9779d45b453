//! A few tasks for the tools of other servers, to see whether the scanned ones take their calls.

use itertools::Itertools;

use super::Scan;
use crate::base::Result;
use crate::model::embedded;
use crate::suite::writer::Writer;
use crate::suite::{Expectation, Kind, Suite, Task};
use crate::surface::Surface;

const MOST_TASKS: usize = 8;
/// Of the surface's own tools, how many are looked at for their nearest rival.
const MOST_COMPARED: usize = 64;

impl Scan<'_> {
    /// One for each of the other servers' tools that are most like the surface's own.
    pub(super) async fn with_their_tasks(
        &self,
        surface: &Surface,
        mut suite: Suite,
    ) -> Result<Suite> {
        let beside = &surface.setting.beside;
        let has_some = suite.tasks.iter().any(|task| task.kind == Some(Kind::Theirs));
        let Some(writer) = self.jury.writer().filter(|_| !beside.is_empty() && !has_some) else {
            return Ok(suite);
        };
        let own = surface.callable().into_iter().take(MOST_COMPARED).cloned().collect_vec();
        let (count, all) = (own.len(), Surface::of_tools([own, beside.clone()].concat()));
        let texts = all
            .tools
            .iter()
            .map(|it| embedded::gist(it.declared_name(), &it.prose()))
            .collect_vec();
        let nearest = embedded::nearest(&texts, &(0..count).collect_vec(), count + MOST_TASKS);
        let ranked = nearest
            .iter()
            .flat_map(|near| near.iter().copied().zip(0..))
            .sorted_by_key(|(_, rank)| *rank);
        let rivals =
            ranked.map(|(at, _)| at).chain(count..all.tools.len()).filter(|at| *at >= count);
        let names = rivals.unique().take(MOST_TASKS).map(|at| all.tools[at].name()).collect_vec();

        let writer = Writer::new(&all, self.plan.seed, writer);
        let (tasks, _) = writer.tasks(&names, |_| (1, 0), &suite.tasks, self.console).await?;
        let theirs = |task: Task| Task {
            id: format!("{}#theirs", task.expect.tool.as_deref().unwrap_or_default()),
            request: task.request,
            expect: Expectation { tool: task.expect.tool, ..Expectation::default() },
            kind: Some(Kind::Theirs),
            ..Task::default()
        };
        suite.tasks.extend(tasks.into_iter().filter(|task| !task.is_spare).map(theirs));
        Ok(Suite { check: suite.check, ..Suite::freeze(suite.tasks, suite.recipe, suite.gaps) })
    }
}
