//! Having a language model write tasks under rubric 2.0. It proposes the situation, the request
//! and the call together, in one request for each tool.

mod brief;
mod chains;
mod order;
mod proposal;

use std::collections::HashSet;

use futures_util::{StreamExt, TryStreamExt, stream};
use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::{Value, json};

use self::order::Order;
use super::{Gap, Kind, MatchRules, Matcher, Plan, Recipe, Task, filters};
use crate::base::text::words;
use crate::base::{Console, Result, document};
use crate::model::{Client, Prepared, Prompt, awaited, embedded, tokens};
use crate::surface::{self, Surface, Tool, deprecation};

/// About what one task takes in the reply, with room to spare.
const TOKENS_PER_TASK: usize = 300;
const MOST_TASKS_PER_REQUEST: usize = 12;

pub struct Writer<'a> {
    tools: Vec<&'a Tool>,
    identifiers: Vec<String>,
    matcher: Matcher<'a>,
    client: &'a Client,
    prompt: Prepared,
    chain_prompt: Prepared,
    seed: u64,
}

/// What has been written for one tool so far.
struct Progress<'a> {
    order: Order,
    /// The most similar first.
    others: Vec<&'a Tool>,
    /// One for each of the order's kinds.
    written: Vec<Result<Task, String>>,
}

/// One request to the writer: whose tasks it asks for, and which.
struct Part {
    progress: usize,
    slots: Vec<usize>,
    brief: String,
}

pub fn recipe(plan: Plan, writer: &Client, check: &Value) -> Recipe {
    let writer = writer.profile();
    let prompts = (brief::INSTRUCTIONS, chains::INSTRUCTIONS, brief::USERS);
    plan.recipe(&writer.model, &(prompts, &writer.settings, check))
}

impl<'a> Writer<'a> {
    pub fn new(surface: &'a Surface, seed: u64, client: &'a Client) -> Self {
        let (tools, matcher) = (surface.callable(), Matcher::new(surface, MatchRules::V2));
        let [prompt, chain_prompt] = [brief::INSTRUCTIONS, chains::INSTRUCTIONS].map(|system| {
            let system = format!("{system}{}", surface::quoted(&surface.instructions));
            client.prepare(Prompt::without_tools(&system, &[]))
        });
        let identifiers = filters::identifiers(&tools);
        Self { identifiers, tools, matcher, client, prompt, chain_prompt, seed }
    }

    /// The tools that get tasks, and why the others do not.
    fn testable(&self, names: &[&str]) -> (Vec<usize>, Vec<Gap>) {
        let (names, replaced) =
            (HashSet::<_>::from_iter(names), deprecation::replacements(&self.tools));
        let named = self.tools.iter().positions(|tool| names.contains(&tool.name()));
        named.partition_map(|tool| match replaced.get_key_value(self.tools[tool].name()) {
            None => itertools::Either::Left(tool),
            Some((&old, new)) => {
                let reason = format!("it is deprecated, and {new} replaces it");
                itertools::Either::Right(Gap { tool: old.into(), reason, lost: 0 })
            }
        })
    }

    fn start(&self, tools: &[usize], sizes: (usize, usize)) -> Vec<Progress<'a>> {
        let texts =
            self.tools.iter().map(|it| embedded::gist(it.name(), &it.prose())).collect_vec();
        let progress = |(order, nearest): (Order, Vec<usize>)| {
            let others = nearest.into_iter().chain(0..self.tools.len().min(brief::SHOWN + 1));
            let others = IndexSet::<_>::from_iter(others.filter(|other| *other != order.tool));
            Progress {
                others: others.into_iter().take(brief::SHOWN).map(|it| self.tools[it]).collect(),
                written: vec![Err(String::new()); order.kinds.len()],
                order,
            }
        };
        let orders = order::for_each(&self.tools, tools, sizes, self.seed);
        orders
            .into_iter()
            .zip(embedded::nearest(&texts, tools, brief::SHOWN))
            .map(progress)
            .collect()
    }

    /// The requests for the tools that are short of call tasks.
    fn parts(&self, all: &[Progress]) -> Vec<Part> {
        let most = self.client.profile().items_per_reply(TOKENS_PER_TASK, MOST_TASKS_PER_REQUEST);
        let mut parts = Vec::new();
        for (index, it) in all.iter().enumerate().filter(|(_, it)| it.shortfall() > 0) {
            let open = it.written.iter().positions(Result::is_err).collect_vec();
            let count = open.len().div_ceil(most);
            for turn in 0..count {
                let slots =
                    open[turn * open.len() / count..(turn + 1) * open.len() / count].to_vec();
                let kinds = slots.iter().map(|slot| it.order.kinds[*slot]).collect_vec();
                let turn = turn + (self.seed % 1_000_000) as usize;
                let mut brief = brief::of(self.tools[it.order.tool], &it.others, &kinds, turn);
                let refusals = slots.iter().filter_map(|slot| it.written[*slot].as_ref().err());
                if let Some(reason) = refusals.into_iter().find(|reason| !reason.is_empty()) {
                    brief["your_last_reply_was_refused_because"] = json!(reason);
                }
                parts.push(Part { progress: index, slots, brief: brief.to_string() });
            }
        }
        parts
    }

    /// The size in bytes of each request for a whole suite, and tasks that stand in for its own.
    pub fn forecast(&self, plan: Plan) -> (Vec<usize>, Vec<Task>) {
        let (tools, _) = self.testable(&self.tools.iter().map(|it| it.name()).collect_vec());
        let all = self.start(&tools, plan.sizes(tools.len()));
        let sizes = self.parts(&all).into_iter().map(|part| self.prompt.size() + part.brief.len());
        let stand_ins = |it: &Progress| {
            let (name, request) = (self.tools[it.order.tool].name(), "request ".repeat(15));
            let task = |index| Task::call(name, index, Kind::Everyday, request.clone(), None);
            (1..it.order.kinds.len()).map(task).collect_vec()
        };
        let chains =
            self.chains().into_iter().map(|it| self.chain_prompt.size() + it.brief().len());
        (sizes.chain(chains).collect(), all.iter().flat_map(stand_ins).collect())
    }

    /// Tasks for the named tools, with requests that none of `taken` has, and where they fall short.
    /// `sizes` gives the call tasks for each of so many tools, and the no-call tasks in all.
    pub async fn tasks(
        &self,
        names: &[&str],
        sizes: impl Fn(usize) -> (usize, usize),
        taken: &[Task],
        console: &Console,
    ) -> Result<(Vec<Task>, Vec<Gap>)> {
        let (tools, deprecated) = self.testable(names);
        let mut all = self.start(&tools, sizes(tools.len()));
        let mut asked = HashSet::from_iter(taken.iter().map(|task| words::split(&task.request)));
        for attempt in 0..2 {
            let parts = self.parts(&all);
            let bar = console.steps("writing tasks", parts.len());
            let replies =
                stream::iter(&parts).map(|part| self.ask(&self.prompt, &part.brief, attempt));
            let replies = replies.buffered(self.client.width()).inspect(|_| bar.inc(1));
            let replies: Vec<_> = replies.try_collect().await?;
            let replies: Vec<_> = replies.into_iter().collect::<Option<_>>().ok_or_else(awaited)?;
            // In order, so that of two equal requests the same one is kept on every run.
            for (part, reply) in parts.iter().zip(replies) {
                self.take(reply, &part.slots, &mut all[part.progress], &mut asked);
            }
        }
        let gaps = all.iter().filter_map(|it| it.gap(self.tools[it.order.tool])).chain(deprecated);
        let gaps = gaps.collect();
        let (mut tasks, no_calls): (Vec<_>, Vec<_>) =
            all.into_iter().flat_map(Progress::into_tasks).partition(|it| it.expect.tool.is_some());
        let numbered = |(index, task)| Task { id: Task::no_call_id(index), ..task };
        tasks.extend(no_calls.into_iter().enumerate().map(numbered));
        Ok((tasks, gaps))
    }

    /// `None` for a reply that is still to be supplied.
    async fn ask(
        &self,
        prompt: &Prepared,
        brief: &str,
        attempt: u32,
    ) -> Result<Option<Result<String, String>>> {
        let needed = tokens::likely(prompt.size() + brief.len());
        if self.client.profile().limits.is_some_and(|it| needed > it.context_tokens as u64) {
            let reason = format!("its {needed} tokens are past the writer's context_tokens");
            return Ok(Some(Err(reason)));
        }
        self.client.write_or_await(prompt, brief, attempt).await
    }

    fn take(
        &self,
        reply: Result<String, String>,
        slots: &[usize],
        progress: &mut Progress,
        asked: &mut HashSet<Vec<String>>,
    ) {
        let proposals = reply.iter().flat_map(|text| document::records_in_reply(text, "request"));
        let mut proposals = proposals.collect_vec();
        let lacking = reply.err().unwrap_or("the writer's reply has no such task".into());
        for &slot in slots {
            let (kind, tool) = (progress.order.kinds[slot], self.tools[progress.order.tool]);
            let found = proposals.iter().position(|it| it["kind"] == brief::name_of(kind));
            let proposal = found.map(|at| proposals.remove(at)).ok_or_else(|| lacking.clone());
            progress.written[slot] = proposal.and_then(|proposal| {
                let task = proposal::task(&proposal, kind, tool, &self.identifiers, &self.matcher)?;
                let is_new = asked.insert(words::split(&task.request));
                is_new.then_some(task).ok_or("the writer repeated a request".into())
            });
        }
    }
}

impl Progress<'_> {
    fn call_tasks(&self) -> &[Result<Task, String>] {
        &self.written[..=self.order.calls]
    }

    fn shortfall(&self) -> usize {
        self.order.calls.saturating_sub(self.call_tasks().iter().flatten().count())
    }

    fn gap(&self, tool: &Tool) -> Option<Gap> {
        let reason = self.call_tasks().iter().find_map(|task| task.as_ref().err())?;
        (self.shortfall() > 0).then(|| Gap::of(tool.name().into(), self.shortfall(), reason))
    }

    fn into_tasks(self) -> impl Iterator<Item = Task> {
        self.written.into_iter().flatten().enumerate().map(move |(index, task)| {
            let Some(tool) = &task.expect.tool else { return task };
            Task {
                id: format!("{tool}#{}", index + 1),
                is_spare: index >= self.order.calls,
                ..task
            }
        })
    }
}
