//! What a scan would send.

use super::{Scan, Tasks};
use crate::base::{Console, Result};
use crate::jury::{Forecast, Preparation};
use crate::suite::writer::Writer;
use crate::suite::{self, Author, Suite};
use crate::surface::Surface;

/// Under rubric 1.0, the writer's two requests for one task, the draft and the rewording, in bytes.
const LIKELY_BRIEFS: [usize; 2] = [2_400, 1_000];
/// What a reply takes for one task, be it a draft, a whole task or a checker's opinion.
const LIKELY_TOKENS_PER_TASK: u64 = 80;

impl Scan<'_> {
    /// The jury has to be a dry one, whose writer and checkers answer from the cache alone.
    pub async fn forecast(&self, surface: &Surface, tasks: Tasks<'_>) -> Result<Forecast> {
        let surface = &*self.rubric.view_of(surface);
        if self.is_check(&tasks) {
            return Ok(Forecast {
                tools: surface.tools.len(),
                cost: Some(0.0),
                ..Forecast::default()
            });
        }
        let silent = Console::silent();
        let (tasks, typed, console) = match tasks {
            Tasks::Generated(typed) => (Tasks::Generated(None), typed, &silent),
            tasks => (tasks, None, self.console),
        };
        let known = Scan { console, ..*self }.suite(surface, tasks.clone()).await;
        let (suite, preparations) = match (known, tasks) {
            (Ok(suite), _) => (suite, Vec::new()),
            (_, Tasks::Given(suite) | Tasks::Contested(suite)) => {
                let checks = self.checks(surface, &suite);
                (suite, checks)
            }
            _ => self.stand_in(surface),
        };
        let suite = suite.with_added(typed)?;
        Ok(self.jury.forecast(surface, &self.questions(surface, &suite), &preparations))
    }

    /// A suite of the size that the writer has yet to write, and what that takes.
    fn stand_in(&self, surface: &Surface) -> (Suite, Vec<Preparation<'_>>) {
        let member = self.jury.writer.as_ref().map_or("", |writer| &writer.id);
        let writing = |sizes, replies: usize| Preparation {
            member,
            sizes,
            output_tokens: replies as u64 * LIKELY_TOKENS_PER_TASK,
        };
        let Author::V2 { writer, .. } = self.author() else {
            let suite = suite::write_with_templates(surface, self.plan);
            let (sizes, replies) = (LIKELY_BRIEFS.repeat(suite.tasks.len()), 2 * suite.tasks.len());
            return (suite, vec![writing(sizes, replies)]);
        };
        let (sizes, tasks) = Writer::new(surface, self.plan.seed, writer).forecast(self.plan);
        let written = writing(sizes, tasks.len() + surface.tools.len());
        let suite = Suite::freeze(tasks, None, Vec::new());
        let preparations = self.checks(surface, &suite).into_iter().chain([written]).collect();
        (suite, preparations)
    }

    fn checks(&self, surface: &Surface, suite: &Suite) -> Vec<Preparation<'_>> {
        let output_tokens = suite.tasks.len() as u64 * LIKELY_TOKENS_PER_TASK;
        let sizes = self.jury.check_sizes(surface, &suite.tasks, self.plan.seed);
        sizes
            .into_iter()
            .map(|(member, sizes)| Preparation { member, sizes, output_tokens })
            .collect()
    }
}
