//! Having a language model write the requests under rubric 1.0. Its prompts stay as they were released.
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
use crate::model::{Client, Prepared, Prompt, awaited};
use crate::surface::Surface;

/// How often one task is written again after a filter has dropped it.
const ATTEMPTS: usize = 4;

pub struct WriterV1<'a> {
    material: Material<'a>,
    client: &'a Client,
    console: &'a Console,
    draft: Prepared,
    near_miss: Prepared,
    reword: Prepared,
    /// The words of each request so far.
    asked: HashSet<Vec<String>>,
    /// How many tasks wait for replies that are supplied from outside.
    awaited: usize,
}

type Written = Result<Task, Lack>;

#[derive(Clone, PartialEq)]
enum Lack {
    /// Why the last attempt was dropped.
    Dropped(String),
    /// A reply is still to be supplied. The other tasks go on, so that one round asks for all that it can.
    Awaited,
}

impl<'a> WriterV1<'a> {
    pub fn new(surface: &'a Surface, seed: u64, client: &'a Client, console: &'a Console) -> Self {
        let [draft, near_miss, reword] = [prompts::DRAFT, prompts::NEAR_MISS, prompts::REWORD]
            .map(|(system, examples)| client.prepare(Prompt::without_tools(system, examples)));
        let material = Material::new(surface, seed);
        Self {
            material,
            client,
            console,
            draft,
            near_miss,
            reword,
            asked: HashSet::new(),
            awaited: 0,
        }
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
        let (mut tasks, gaps) = self.calls_so_far(&names, count).await?;
        if tasks.is_empty() && self.awaited == 0 {
            return Err(super::no_usable_task(&gaps));
        }
        let count = plan.no_call_tasks(tools.len(), tasks.len() + self.awaited);
        tasks.extend(self.no_calls(count).await?);

        Ok(Suite::freeze(tasks, Some(recipe(plan, self.client)), gaps))
    }

    /// Aims at `count` tasks for each of the named tools, and says where it fell short.
    pub async fn calls(&mut self, names: &[&str], count: usize) -> Result<(Vec<Task>, Vec<Gap>)> {
        let written = self.calls_so_far(names, count).await?;
        self.check_answered().map(|()| written)
    }

    fn check_answered(&self) -> Result<()> {
        if self.awaited > 0 { Err(awaited()) } else { Ok(()) }
    }

    async fn calls_so_far(
        &mut self,
        names: &[&str],
        count: usize,
    ) -> Result<(Vec<Task>, Vec<Gap>)> {
        let names: HashSet<_> = names.iter().copied().collect();
        let is_named = |tool: &usize| names.contains(self.material.tools[*tool].name());
        let tools: Vec<_> = (0..self.material.tools.len()).filter(is_named).collect();
        let written = self.fill(self.material.call_slots(&tools, count)).await?;
        let gap = |(tool, written): (&usize, &[Written])| {
            let failures: Vec<_> = written.iter().filter_map(|task| task.as_ref().err()).collect();
            let Lack::Dropped(first) = failures.first()? else { return None };
            let reason = format!("{} of {count} tasks dropped: {first}", failures.len());
            Some(Gap { tool: self.material.tools[*tool].name().into(), reason, lost: 0 })
        };
        let gaps = tools.iter().zip(written.chunks(count)).filter_map(gap).collect();
        Ok((written.into_iter().flatten().collect(), gaps))
    }

    /// Errands make up for those that the writer could not word.
    pub async fn no_calls(&mut self, count: usize) -> Result<Vec<Task>> {
        let written = self.fill(self.material.no_call_slots(count)).await?.into_iter().flatten();
        self.check_answered()?;
        let errands = off_topic::choose(&self.material.tools, self.material.seed).into_iter();
        let errands = errands.filter(|request| !self.asked.contains(&words::split(request)));
        let errands = errands.map(|request| Task::no_call(0, Kind::NoTool, request.into()));
        let numbered = |(index, task): (usize, Task)| Task { id: Task::no_call_id(index), ..task };
        Ok(written.chain(errands).take(count).enumerate().map(numbered).collect())
    }

    async fn fill(&mut self, slots: Vec<Slot>) -> Result<Vec<Written>> {
        let bar = self.console.steps("writing tasks", slots.len());
        let mut written = vec![Err(Lack::Dropped(String::new())); slots.len()];
        for attempt in 0..ATTEMPTS {
            let (mut open, mut planned) = (Vec::new(), Vec::new());
            for (slot, result) in slots
                .iter()
                .zip(&mut written)
                .filter(|(_, task)| matches!(task, Err(Lack::Dropped(_))))
            {
                match self.material.assign(slot.clone(), attempt) {
                    Ok(assignment) => {
                        open.push((assignment, result));
                        planned.push(slot);
                    }
                    Err(reason) => *result = Err(Lack::Dropped(reason)),
                }
            }
            // All drafts come before all rewordings, since a local server keeps only its latest prefix.
            let width = self.client.width();
            let drafts = stream::iter(&open).map(|(assignment, _)| self.draft(assignment, attempt));
            let drafts: Vec<_> = drafts.buffered(width).try_collect().await?;
            // A task that has failed once may well fail again, and another round costs more than a few requests.
            let is_awaited =
                |(_, draft): &(_, &Result<_, _>)| attempt > 0 && **draft == Err(Lack::Awaited);
            for (slot, _) in planned.iter().zip(&drafts).filter(is_awaited) {
                self.ask_ahead(slot, attempt).await?;
            }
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
                        is_new
                            .then_some(task)
                            .ok_or(Lack::Dropped("the writer repeated a request".into()))
                    });
                    if result.is_ok() {
                        break;
                    }
                }
            }
        }
        self.awaited += written.iter().filter(|it| matches!(it, Err(Lack::Awaited))).count();
        Ok(written)
    }

    async fn ask_ahead(&self, slot: &Slot, attempt: usize) -> Result<()> {
        for later in attempt + 1..ATTEMPTS {
            if let Ok(assignment) = self.material.assign(slot.clone(), later) {
                self.draft(&assignment, later).await.map(drop)?;
            }
        }
        Ok(())
    }

    async fn draft(
        &self,
        assignment: &Assignment<'_>,
        attempt: usize,
    ) -> Result<Result<String, Lack>> {
        let prompt =
            if assignment.slot.kind == Kind::NoTool { &self.near_miss } else { &self.draft };
        let draft = self.ask(prompt, &assignment.brief, assignment, attempt).await?;
        Ok(draft.and_then(|draft| {
            assignment.is_complete(&draft).map(|()| draft).map_err(Lack::Dropped)
        }))
    }

    /// The rewording, and then the draft, which stands in when the rewording fails a filter.
    async fn versions(
        &self,
        assignment: &Assignment<'_>,
        draft: Result<String, Lack>,
        attempt: usize,
    ) -> Result<Vec<Written>> {
        let draft = match draft {
            Ok(draft) => draft,
            Err(reason) => return Ok(vec![Err(reason)]),
        };
        let brief = prompts::rewording(&draft, &assignment.values());
        let reworded = match self.ask(&self.reword, &brief, assignment, attempt).await? {
            Err(Lack::Awaited) => return Ok(vec![Err(Lack::Awaited)]),
            reworded => reworded.ok(),
        };
        let reworded = reworded.filter(|request| filters::is_rewording(&draft, request));
        let reworded = reworded.map(|request| assignment.accept(&request, true));
        Ok(reworded
            .into_iter()
            .chain([assignment.accept(&draft, false)])
            .map(|it| it.map_err(Lack::Dropped))
            .collect())
    }

    /// The inner error drops this attempt; the outer one means that the writer is out of reach.
    async fn ask(
        &self,
        prompt: &Prepared,
        brief: &str,
        assignment: &Assignment<'_>,
        attempt: usize,
    ) -> Result<Result<String, Lack>> {
        // Two tasks can have one brief. Each gets a cache entry of its own, so that a rerun gives the same suite.
        let asking = (assignment.slot.index * ATTEMPTS + attempt) as u32;
        let Some(text) = self.client.write_or_await(prompt, brief, asking).await? else {
            return Ok(Err(Lack::Awaited));
        };
        Ok(text.map(|text| unquoted(&text).to_owned()).map_err(Lack::Dropped))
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
