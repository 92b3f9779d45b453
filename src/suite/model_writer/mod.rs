//! Having a language model write the requests.
//!
//! The arguments are drawn first, and the model states a need that implies them. A second call,
//! which does not see the surface, then takes the surface's own wording out of the request.

mod assignment;
pub(super) mod filters;
mod prompts;

use std::collections::HashSet;

use futures_util::{StreamExt, TryStreamExt, stream};

use self::assignment::{Assignment, Material, Slot};
use super::{Gap, Kind, Plan, Recipe, Suite, Task, off_topic};
use crate::base::text::words;
use crate::base::{Console, Error, Result};
use crate::model::{Client, Prepared, Prompt};
use crate::surface::Surface;

/// How often one task is written again after a filter has dropped it.
const ATTEMPTS: usize = 4;

pub struct ModelWriter<'a> {
    material: Material<'a>,
    client: &'a Client,
    console: &'a Console,
    draft: Prepared,
    near_miss: Prepared,
    reword: Prepared,
    /// The words of each request so far.
    asked: HashSet<Vec<String>>,
}

/// A task, or why its last attempt was dropped.
type Written = Result<Task, String>;

impl<'a> ModelWriter<'a> {
    pub fn new(surface: &'a Surface, seed: u64, client: &'a Client, console: &'a Console) -> Self {
        let [draft, near_miss, reword] = [prompts::DRAFT, prompts::NEAR_MISS, prompts::REWORD]
            .map(|(system, examples)| client.prepare(Prompt::without_tools(system, examples)));
        let material = Material::new(surface, seed);
        Self { material, client, console, draft, near_miss, reword, asked: HashSet::new() }
    }

    /// No request of these tasks will be written again.
    pub fn avoiding(mut self, tasks: &[Task]) -> Self {
        self.asked.extend(tasks.iter().map(|task| words::split(&task.request)));
        self
    }

    pub async fn suite(mut self, plan: Plan) -> Result<Suite> {
        let tools = self.material.tools.clone();
        let errands = off_topic::choose(&tools, plan.seed);
        let count = plan.tasks_for_each_tool(tools.len(), errands.len());
        let names: Vec<_> = tools.iter().map(|tool| tool.name()).collect();
        let (mut tasks, gaps) = self.calls(&names, count).await?;
        if tasks.is_empty() {
            let cause = format!("the writer gave no usable task: {}", gaps[0].reason);
            return Err(Error::incomplete(cause).fix(
                "name a stronger `writer` for the jury in judges.toml, or type a suite for --suite",
            ));
        }
        tasks.extend(self.no_calls(plan.no_call_tasks(tools.len(), tasks.len())).await?);

        Ok(Suite::freeze(tasks, Some(recipe(plan, self.client)), gaps))
    }

    /// Aims at `count` tasks for each of the named tools, and says where it fell short.
    pub async fn calls(&mut self, names: &[&str], count: usize) -> Result<(Vec<Task>, Vec<Gap>)> {
        let names: HashSet<_> = names.iter().copied().collect();
        let is_named = |tool: &usize| names.contains(self.material.tools[*tool].name());
        let tools: Vec<_> = (0..self.material.tools.len()).filter(is_named).collect();
        let written = self.fill(self.material.call_slots(&tools, count)).await?;
        let gap = |(tool, written): (&usize, &[Written])| {
            let failures: Vec<_> = written.iter().filter_map(|task| task.as_ref().err()).collect();
            let first = failures.first()?;
            let reason = format!("{} of {count} tasks dropped: {first}", failures.len());
            Some(Gap { tool: self.material.tools[*tool].name().into(), reason })
        };
        let gaps = tools.iter().zip(written.chunks(count)).filter_map(gap).collect();
        Ok((written.into_iter().flatten().collect(), gaps))
    }

    /// Errands make up for those that the writer could not word.
    pub async fn no_calls(&mut self, count: usize) -> Result<Vec<Task>> {
        let written = self.fill(self.material.no_call_slots(count)).await?.into_iter().flatten();
        let errands = off_topic::choose(&self.material.tools, self.material.seed).into_iter();
        let errands = errands.filter(|request| !self.asked.contains(&words::split(request)));
        let errands = errands.map(|request| Task::no_call(0, Kind::NoTool, request.into()));
        let numbered = |(index, task): (usize, Task)| Task { id: Task::no_call_id(index), ..task };
        Ok(written.chain(errands).take(count).enumerate().map(numbered).collect())
    }

    async fn fill(&mut self, slots: Vec<Slot>) -> Result<Vec<Written>> {
        let bar = self.console.steps("writing tasks", slots.len());
        let mut written = vec![Err(String::new()); slots.len()];
        for attempt in 0..ATTEMPTS {
            let mut open = Vec::new();
            for (slot, result) in slots.iter().zip(&mut written).filter(|(_, task)| task.is_err()) {
                match self.material.assign(slot.clone(), attempt) {
                    Ok(assignment) => open.push((assignment, result)),
                    Err(reason) => *result = Err(reason),
                }
            }
            // All drafts come before all rewordings, since a local server keeps only its latest prefix.
            let width = self.client.width();
            let drafts = stream::iter(&open).map(|(assignment, _)| self.draft(assignment, attempt));
            let drafts: Vec<_> = drafts.buffered(width).try_collect().await?;
            let finish = async |((assignment, _), draft): (&(Assignment, _), _)| {
                let versions = self.versions(assignment, draft, attempt).await?;
                bar.inc(u64::from(versions.iter().any(Result::is_ok)));
                Ok::<_, Error>(versions)
            };
            let versions = stream::iter(open.iter().zip(drafts)).map(finish);
            let versions: Vec<_> = versions.buffered(width).try_collect().await?;
            // In order, so that of two equal requests the same one is kept on every run.
            for ((_, result), versions) in open.into_iter().zip(versions) {
                for version in versions {
                    *result = version.and_then(|task| {
                        let is_new = self.asked.insert(words::split(&task.request));
                        is_new.then_some(task).ok_or("the writer repeated a request".into())
                    });
                    if result.is_ok() {
                        break;
                    }
                }
            }
        }
        Ok(written)
    }

    async fn draft(
        &self,
        assignment: &Assignment<'_>,
        attempt: usize,
    ) -> Result<Result<String, String>> {
        let prompt =
            if assignment.slot.kind == Kind::NoTool { &self.near_miss } else { &self.draft };
        let draft = self.ask(prompt, &assignment.brief, assignment, attempt).await?;
        Ok(draft.and_then(|draft| assignment.is_complete(&draft).map(|()| draft)))
    }

    /// The rewording, and then the draft, which stands in when the rewording fails a filter.
    async fn versions(
        &self,
        assignment: &Assignment<'_>,
        draft: Result<String, String>,
        attempt: usize,
    ) -> Result<Vec<Written>> {
        let draft = match draft {
            Ok(draft) => draft,
            Err(reason) => return Ok(vec![Err(reason)]),
        };
        let brief = prompts::rewording(&draft, &assignment.values());
        let reworded = self.ask(&self.reword, &brief, assignment, attempt).await?.ok();
        let reworded = reworded.filter(|request| filters::is_rewording(&draft, request));
        let reworded = reworded.map(|request| assignment.accept(&request, true));
        Ok(reworded.into_iter().chain([assignment.accept(&draft, false)]).collect())
    }

    /// The inner error drops this attempt; the outer one means that the writer is out of reach.
    async fn ask(
        &self,
        prompt: &Prepared,
        brief: &str,
        assignment: &Assignment<'_>,
        attempt: usize,
    ) -> Result<Result<String, String>> {
        // Two tasks can have one brief. Each gets a cache entry of its own, so that a rerun gives the same suite.
        let asking = (assignment.slot.index * ATTEMPTS + attempt) as u32;
        let text = self.client.write(prompt, brief, asking).await?;
        Ok(text.map(|text| unquoted(&text).to_owned()))
    }
}

pub(super) fn recipe(plan: Plan, writer: &Client) -> Recipe {
    let (scripts, writer) =
        ([prompts::DRAFT, prompts::NEAR_MISS, prompts::REWORD], writer.profile());
    plan.recipe(&writer.model, &(scripts, prompts::STYLES, &writer.settings))
}

fn unquoted(text: &str) -> &str {
    let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(text)
}
