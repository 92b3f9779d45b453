//! One round of checking: which tasks are due, and what the checkers' replies do to them.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Check, CheckedTask, Checker, Mark, Open, Opinion, Ruling, is_majority};
use crate::base::digest;
use crate::model::embedded;
use crate::suite::{Answer, Gap, Matcher, Suite, Task};
use crate::surface::{self, Surface};

/// A change to one of this many most similar tools has a task checked again.
const NEIGHBOURS: usize = 3;

/// A task that is due, with what the checkers have said about it so far.
pub struct Case {
    pub task: Task,
    pub opinions: Vec<Opinion>,
    history: History,
    /// In the suite.
    position: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum History {
    /// It is dropped if it is at fault.
    New,
    /// It takes the answer that now holds.
    Open(Open),
    /// It keeps its answer, and may gain others.
    Settled,
    /// It stays exactly as it is.
    Contested,
}

impl History {
    /// An answer that rested on a doubt, or that the schema has since come to forbid, was a guess too.
    fn after(task: &Task, mut opinions: Vec<Opinion>, matcher: &Matcher) -> Self {
        opinions.iter_mut().for_each(Opinion::take_doubts_as_guesses);
        let open = Mark::of(task, &opinions).map(|mark| mark.open);
        open.or(forbidden(task, matcher).map(|_| Open::Value)).map_or(Self::Settled, Self::Open)
    }
}

/// Why the schema does not allow the task's own call.
fn forbidden(Task { expect, .. }: &Task, matcher: &Matcher) -> Option<String> {
    matcher.allows(expect.tool.as_ref()?, expect.arguments.as_ref()?).err()
}

pub struct Review<'a> {
    pub cases: Vec<Case>,
    suite: Suite,
    surface: &'a Surface,
    matcher: &'a Matcher<'a>,
    /// The most similar tools of each one that a task is about.
    neighbours: HashMap<String, Vec<&'a str>>,
    /// Of each tool's declaration.
    hashes: HashMap<&'a str, String>,
    /// By task, the earlier replies that still hold.
    standing: HashMap<String, CheckedTask>,
}

impl<'a> Review<'a> {
    /// Due are the generated tasks that are new or whose tools have changed; in a contest, all of them.
    pub fn new(
        surface: &'a Surface,
        suite: Suite,
        matcher: &'a Matcher<'a>,
        is_contest: bool,
    ) -> Self {
        let earlier = suite.check.iter().flat_map(|check| &check.tasks);
        let mut earlier: HashMap<_, _> = earlier.map(|it| (it.task.clone(), it.clone())).collect();
        let (cases, standing, neighbours) =
            (Vec::new(), HashMap::new(), neighbours(surface, &suite));
        let hashes =
            surface.callable().into_par_iter().map(|it| (it.name(), digest::of_json(it))).collect();
        let mut review = Self { cases, suite, surface, matcher, neighbours, hashes, standing };
        for (position, task) in review.suite.tasks.iter().enumerate() {
            let history = match earlier.remove(&task.id) {
                _ if !task.is_generated() => continue,
                _ if is_contest => History::Contested,
                None => History::New,
                Some(it) if it.context == review.context(task, &it.opinions) => {
                    review.standing.insert(task.id.clone(), it);
                    continue;
                }
                Some(it) => History::after(task, it.opinions, matcher),
            };
            review.cases.push(Case { task: task.clone(), opinions: Vec::new(), history, position });
        }
        review
    }

    fn context(&self, task: &Task, opinions: &[Opinion]) -> String {
        let near = task.subject().and_then(|tool| self.neighbours.get(tool)).into_iter().flatten();
        let guesses = opinions.iter().flat_map(|opinion| &opinion.guesses);
        let rivals = guesses.flat_map(|guess| guess.rivals(&task.expect));
        let own = opinions.iter().map(|opinion| opinion.call.tool.as_deref());
        let named = task.expect.answers().map(|(tool, _)| tool).chain(rivals).chain(own);
        let names = named.chain([task.subject()]).flatten().chain(near.copied());
        let tools = names.sorted().dedup().map(|name| self.hashes.get(name));
        surface::hash_of(&(&task.seal, tools.collect_vec()), &self.surface.instructions)
    }

    /// After the first look, and before the second.
    pub fn revise_answers(&mut self) {
        for case in self.cases.iter_mut().filter(|case| case.history != History::Contested) {
            case.take_the_answer_that_holds(self.matcher);
            case.accept_equal_tools(self.matcher);
        }
    }

    /// The suite, frozen with its check.
    pub fn finish(mut self, mut checkers: Vec<Checker>) -> Suite {
        let mut tasks = Vec::from_iter(std::mem::take(&mut self.suite.tasks).into_iter().map(Some));
        let mut dropped = Vec::new();
        for mut case in std::mem::take(&mut self.cases) {
            case.accept_equal_calls();
            let (fault, task) = (case.fault(self.matcher), case.task.sealed());
            if let Some(reason) = fault {
                tasks[case.position] = None;
                // Only the loss of a new task says anything about the writer.
                dropped.extend((case.history == History::New).then_some((task, reason)));
                continue;
            }
            if !case.opinions.is_empty() {
                let (id, context) = (task.id.clone(), self.context(&task, &case.opinions));
                let checked = CheckedTask { task: id.clone(), context, opinions: case.opinions };
                self.standing.insert(id, checked);
            }
            tasks[case.position] = Some(task);
        }
        let Suite { recipe, mut gaps, check: earlier, .. } = self.suite;
        let fewest = recipe.as_ref().map_or(0, |recipe| recipe.min_tasks);
        let tasks = make_up_for(dropped, tasks.into_iter().flatten().collect(), fewest, &mut gaps);

        let lost = gaps.iter_mut().map(|gap| std::mem::take(&mut gap.lost)).sum::<usize>();
        let lost_tasks = lost + earlier.as_ref().map_or(0, |check| check.lost_tasks);
        let checked = tasks.iter().filter_map(|task| self.standing.remove(&task.id)).collect();
        let surface_hash = self.surface.hash();
        let mut check = Check {
            hash: String::new(),
            surface_hash,
            lost_tasks,
            checkers: Vec::new(),
            tasks: checked,
        };
        check.checkers = earlier.map(|earlier| earlier.checkers).unwrap_or_default();
        checkers.extend(check.heard().cloned());
        check.checkers = checkers.into_iter().unique_by(|it| it.model.clone()).collect();
        check.hash = check.own_hash();
        Suite { check: Some(check), ..Suite::freeze(tasks, recipe, gaps) }
    }
}

fn neighbours<'a>(surface: &'a Surface, suite: &Suite) -> HashMap<String, Vec<&'a str>> {
    let tools = surface.callable();
    let texts = tools.iter().map(|tool| embedded::gist(tool.name(), &tool.prose())).collect_vec();
    let subjects = suite.tasks.iter().filter_map(Task::subject).counts();
    let wanted = tools.iter().positions(|tool| subjects.contains_key(tool.name())).collect_vec();
    let names = |near: Vec<usize>| near.into_iter().map(|tool| tools[tool].name()).collect();
    let nearest = embedded::nearest(&texts, &wanted, NEIGHBOURS).into_iter().map(names);
    wanted.iter().map(|tool| tools[*tool].name().into()).zip(nearest).collect()
}

/// Keeps a spare task where its tool lost one, or the suite would be short, and notes the other losses.
fn make_up_for(
    mut dropped: Vec<(Task, String)>,
    mut tasks: Vec<Task>,
    fewest: usize,
    gaps: &mut Vec<Gap>,
) -> Vec<Task> {
    dropped.retain(|(task, _)| !task.is_spare);
    let mut losses = dropped.iter().into_group_map_by(|(task, _)| task.expect.tool.clone());
    for task in tasks.iter_mut().filter(|task| task.is_spare) {
        task.is_spare = losses.get_mut(&task.expect.tool).and_then(Vec::pop).is_none();
    }
    let short = fewest.saturating_sub(tasks.iter().filter(|task| !task.is_spare).count());
    tasks.iter_mut().filter(|task| task.is_spare).take(short).for_each(|it| it.is_spare = false);
    tasks.retain(|task| !task.is_spare);
    for (tool, lost) in losses.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        let gap = tool.zip(lost.first()).map(|(tool, (_, why))| Gap::of(tool, lost.len(), why));
        gaps.extend(gap);
    }
    tasks
}

impl Case {
    fn most(&self, holds: impl Fn(&&Opinion) -> bool) -> bool {
        is_majority(self.opinions.iter().filter(holds).count(), &self.opinions)
    }

    /// Only what was open may change: an open value does not hand the task to another tool, though
    /// it may turn out that the request lacks the value.
    fn take_the_answer_that_holds(&mut self, matcher: &Matcher) {
        let History::Open(open) = self.history else { return };
        let expect = &self.task.expect;
        let is_fit = |it: &&Opinion| {
            let tool = &it.call.tool;
            it.guesses.iter().all(|guess| guess.parameter.is_some())
                && (open == Open::Tool || tool.is_none() || *tool == expect.tool)
                && it.call.is_valid(matcher)
        };
        let is_like = |a: &Answer, b: &Answer| {
            let calls = a.tool.as_ref().zip(a.arguments.as_ref().zip(b.arguments.as_ref()));
            a.tool == b.tool && calls.is_none_or(|(tool, (a, b))| !matcher.tells_apart(tool, a, b))
        };
        let sure = self.opinions.iter().filter(is_fit).map(|it| &it.call).collect_vec();
        let support = |call: &&Answer| sure.iter().filter(|it| is_like(it, call)).count();
        let holds = |call: &&Answer| self.most(|it| is_fit(it) && it.call.tool == call.tool);
        let Some(call) = sure.iter().copied().rev().filter(holds).max_by_key(support) else {
            return;
        };
        let (call, task) = (call.clone(), &mut self.task);
        if call.tool != task.expect.tool {
            task.near = task.subject().map(String::from);
            (task.expect.or, task.expect.free) = Default::default();
            (task.kind, task.omits) = (None, None);
        }
        task.expect.or.retain(|other| other.arguments.is_none());
        (task.expect.tool, task.expect.arguments) = (call.tool, call.arguments);
        task.free_its_prose(matcher);
    }

    /// Two tools that would both do the job are accepted answers, not a guess.
    fn accept_equal_tools(&mut self, matcher: &Matcher) {
        let expect = &self.task.expect;
        let equals = |it: &Opinion| {
            let named = it.also.iter().cloned().map(Some).chain([it.call.tool.clone()]).unique();
            let named = named.collect_vec();
            if named.contains(&expect.tool) { named } else { Vec::new() }
        };
        let votes = self.opinions.iter().flat_map(equals).flatten().counts();
        let agreed = votes.into_iter().filter(|(_, votes)| is_majority(*votes, &self.opinions));
        let new = agreed.map(|(tool, _)| tool).filter(|tool| !expect.accepts(Some(tool)));
        let parameters = |name: &str| {
            matcher.tool(name).map(|tool| tool.parameters().into_keys().sorted().collect_vec())
        };
        let answer = |tool: String| {
            let is_alike = expect.tool.as_deref().and_then(parameters) == parameters(&tool);
            let fits = |given: &_| is_alike && matcher.allows(&tool, given).is_ok();
            Answer { arguments: expect.arguments.clone().filter(fits), tool: Some(tool) }
        };
        let answers = new.sorted().map(answer).collect_vec();
        self.task.expect.or.extend(answers);
    }

    fn accept_equal_calls(&mut self) {
        let finds_both = |it: &&Opinion| it.ruling() == Some(Ruling::Both);
        if self.history == History::Contested || !self.most(finds_both) {
            return;
        }
        let expect = &mut self.task.expect;
        for opinion in self.opinions.iter().filter(finds_both) {
            let free = opinion.second_look.iter().flat_map(|look| look.free.iter().cloned());
            expect.free =
                std::mem::take(&mut expect.free).into_iter().chain(free).unique().collect();
            // A look-up before asking may be worded in any way.
            let arguments = opinion.call.arguments.clone().filter(|_| expect.tool.is_some());
            expect.or.push(Answer { tool: opinion.call.tool.clone(), arguments });
        }
    }

    /// Why it is dropped. A call task that was settled never is, or a worse surface would lose its hard tasks.
    fn fault(&self, matcher: &Matcher) -> Option<String> {
        let is_open = Mark::of(&self.task, &self.opinions).is_some();
        let may_go = match self.history {
            History::New => true,
            History::Open(_) => !is_open,
            // A new tool or a new default may serve what none did.
            History::Settled => !is_open && self.task.expect.tool.is_none(),
            History::Contested => false,
        };
        if !may_go {
            return None;
        }
        let reason = |it: &Opinion| {
            // That it lacks a value is the point of such a request.
            let fault = it.fault.as_ref().filter(|_| !self.task.lacks_a_value());
            let is_ruled_out = it.ruling() == Some(Ruling::NotIntended);
            let ruled_out =
                is_ruled_out.then(|| "the declarations rule out the writer's call".into());
            fault.map(|fault| format!("the request is at fault: {fault}")).or(ruled_out)
        };
        let agreed =
            self.opinions.iter().find_map(reason).filter(|_| self.most(|it| reason(it).is_some()));
        agreed.or_else(|| forbidden(&self.task, matcher))
    }
}
