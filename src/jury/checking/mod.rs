//! Asking the checkers what they had to guess. They see the tools and the requests, and not the answers.

mod batches;
mod controls;
mod reply;

use futures_util::future::join_all;
use itertools::Itertools;
use serde_json::{Value, json};

use self::controls::{CONTROLS, MOST_WRONG};
use super::layout::{Arrangement, WindowPolicy};
use super::{Judge, Jury};
use crate::base::text::{self, count};
use crate::base::{Console, Result, digest};
use crate::model::{Prepared, Prompt, ToolSpec};
use crate::suite::check::{Case, Checker, Opinion, Review};
use crate::suite::{Answer, Matcher, Suite, Task};
use crate::surface::{self, Surface};

const FIRST_LOOK: &str = include_str!("first_look.txt");
const SECOND_LOOK: &str = include_str!("second_look.txt");
/// Kept free for the instructions, the controls' tools and a batch of requests.
const RESERVED_TOKENS: usize = 2_500;

const LIKELY_REQUEST_BYTES: usize = 140;

/// Some tasks, and the tools that the checkers see with them.
struct Window {
    tools: Vec<ToolSpec>,
    /// The server's, as a part of a prompt.
    instructions: String,
    /// Among the cases.
    tasks: Vec<usize>,
}

/// What one checker said about one window.
struct FirstLook {
    opinions: Vec<(usize, Opinion)>,
    controls_right: usize,
}

impl Jury {
    /// All that decides how tasks are checked, for the suite's protocol.
    pub fn check_recipe(&self) -> Value {
        let checkers = self.checkers.iter().map(|it| it.client.profile());
        let checkers = checkers.map(|it| (&it.model, &it.settings)).sorted_by_key(|it| it.0);
        json!([FIRST_LOOK, SECOND_LOOK, controls::SOURCE, checkers.collect_vec()])
    }

    /// Checks the tasks that are due, and freezes the suite with what was said.
    pub async fn check_tasks(
        &self,
        surface: &Surface,
        mut review: Review<'_>,
        matcher: &Matcher<'_>,
        seed: u64,
        console: &Console,
    ) -> Result<Suite> {
        if review.cases.is_empty() || self.checkers.is_empty() {
            return Ok(review.finish(Vec::new()));
        }
        let (tasks, checkers) = (review.cases.len(), self.checkers.len());
        console.note(format!(
            "Checking {} with {}. Spare tasks that are not needed are then dropped, and a few invented tools test the checkers.",
            count(tasks, "task"),
            count(checkers, "model")
        ));
        let windows = self.windows(surface, review.cases.iter().map(|case| &case.task), seed);

        let cases = &review.cases;
        let look =
            |it| each_window(&windows, move |window| first_look(it, window, cases, matcher, seed));
        let looks = all_of(self.checkers.iter().map(look)).await?;
        let mut records = Vec::new();
        // Who gave each opinion of each case.
        let mut authors = vec![Vec::new(); tasks];
        for (index, (checker, looks)) in self.checkers.iter().zip(looks).enumerate() {
            records.push(record(checker, &looks, console));
            for (case, opinion) in
                looks.into_iter().filter(FirstLook::passes).flat_map(|it| it.opinions)
            {
                review.cases[case].opinions.push(opinion);
                authors[case].push(index);
            }
        }
        review.revise_answers();

        let cases = &review.cases;
        let look = |(index, checker)| {
            let authors = &authors;
            let own = move |case: usize| authors[case].iter().position(|author| *author == index);
            each_window(&windows, move |window| second_look(checker, window, cases, own, matcher))
        };
        let looks = all_of(self.checkers.iter().enumerate().map(look)).await?;
        for (case, position, opinion) in looks.into_iter().flatten().flatten() {
            review.cases[case].opinions[position] = opinion;
        }
        Ok(review.finish(records))
    }

    /// For each checker, the size in bytes of each request for a first look at these tasks.
    pub fn check_sizes(
        &self,
        surface: &Surface,
        tasks: &[Task],
        seed: u64,
    ) -> Vec<(&str, Vec<usize>)> {
        let windows = self.windows(surface, tasks.iter(), seed);
        let of_checker = |checker: &Judge| {
            let of_window = |window: &Window| {
                let (size, items) = (checker.batch_size(), window.tasks.len() + CONTROLS.1.len());
                let prompt = prompt(checker, FIRST_LOOK, window, true).size();
                // Second looks take about one more.
                vec![prompt + size * LIKELY_REQUEST_BYTES; items.div_ceil(size) + 1]
            };
            windows.iter().flat_map(of_window).collect()
        };
        self.checkers.iter().map(|checker| (&*checker.id, of_checker(checker))).collect()
    }

    fn windows<'t>(
        &self,
        surface: &Surface,
        tasks: impl Iterator<Item = &'t Task>,
        seed: u64,
    ) -> Vec<Window> {
        let Some(policy) =
            WindowPolicy::fitting(self.checkers.iter().map(|it| it.client.profile()))
        else {
            return Vec::new();
        };
        let policy = policy.leaving(RESERVED_TOKENS, surface.instructions.len());
        let tools = surface.callable().into_iter().map(ToolSpec::of).collect_vec();
        let window = |Arrangement { tools: shown, tasks }| Window {
            tools: shown.into_iter().map(|tool| tools[tool].clone()).collect(),
            instructions: surface::quoted(&surface.instructions),
            tasks,
        };
        let windows = policy.windows(&tools, &tasks.map(Task::subject).collect_vec(), seed);
        windows.into_iter().filter(|it| !it.tasks.is_empty()).map(window).collect()
    }
}

/// Each goes on when another fails, so that one round asks for all that it can.
async fn all_of<T>(work: impl Iterator<Item = impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    join_all(work).await.into_iter().collect()
}

/// One after another, since a local server keeps only its latest prefix.
async fn each_window<'w, T, F: Future<Output = Result<T>>>(
    windows: &'w [Window],
    work: impl Fn(&'w Window) -> F,
) -> Result<Vec<T>> {
    let mut done = Vec::new();
    for window in windows {
        done.push(work(window).await);
    }
    done.into_iter().collect()
}

fn prompt(checker: &Judge, instructions: &str, window: &Window, with_controls: bool) -> Prepared {
    let controls = CONTROLS.0.tools.iter().filter(|_| with_controls).map(ToolSpec::of);
    let all = window.tools.iter().cloned().chain(controls);
    let all = all.sorted_by_cached_key(|it| digest::of_bytes(&it.name));
    // JSON keeps each tool on its line, whatever its description holds.
    let system =
        format!("{instructions}{}{}", all.map(|it| json!(it)).join("\n"), window.instructions);
    checker.client.prepare(Prompt { system, ..Prompt::default() })
}

async fn first_look(
    checker: &Judge,
    window: &Window,
    cases: &[Case],
    matcher: &Matcher<'_>,
    seed: u64,
) -> Result<FirstLook> {
    let (own_tools, controls) = &*CONTROLS;
    let real = window.tasks.iter().map(|case| (Ok(*case), &cases[*case].task.request));
    let known = controls.iter().map(|control| (Err(control), &control.request));
    let shuffled =
        real.chain(known).sorted_by_cached_key(|(_, it)| digest::of_bytes(format!("{seed} {it}")));
    let (sources, items): (Vec<_>, Vec<_>) =
        shuffled.map(|(source, request)| (source, json!({"request": request}))).unzip();
    let prompt = prompt(checker, FIRST_LOOK, window, true);
    let replies = checker.ask_in_batches(&prompt, &items).await?;

    let (model, of_controls) =
        (&checker.client.profile().model, Matcher::new(own_tools, matcher.rules));
    let mut look = FirstLook { opinions: Vec::new(), controls_right: 0 };
    for (source, said) in sources.into_iter().zip(replies) {
        let read = |matcher| reply::opinion(said.as_ref()?, model, matcher);
        match source {
            Ok(case) => look.opinions.extend(read(matcher).map(|opinion| (case, opinion))),
            Err(control) => {
                let is_right =
                    read(&of_controls).is_some_and(|it| control.is_met_by(&it, &of_controls));
                look.controls_right += usize::from(is_right);
            }
        }
    }
    Ok(look)
}

/// The revised opinions, each with its case and its position there, which `own` gives.
async fn second_look(
    checker: &Judge,
    window: &Window,
    cases: &[Case],
    own: impl Fn(usize) -> Option<usize>,
    matcher: &Matcher<'_>,
) -> Result<Vec<(usize, usize, Opinion)>> {
    let disputed = window.tasks.iter().filter_map(|&case| {
        let (position, Case { task, opinions, .. }) = (own(case)?, &cases[case]);
        let opinion = &opinions[position];
        (opinion.fault.is_none() && opinion.disputes(&task.expect, matcher))
            .then(|| (case, position, opinion.clone()))
    });
    let mut disputed = disputed.collect_vec();
    // By lot, so that the checker cannot tell its own answer from the intended one.
    let letters = |task: &Task| {
        if digest::of_bytes(&task.request).as_str() < "8" { ["a", "b"] } else { ["b", "a"] }
    };
    let item = |(case, _, opinion): &(usize, usize, Opinion)| {
        let task = &cases[*case].task;
        let intended =
            Answer { tool: task.expect.tool.clone(), arguments: task.expect.arguments.clone() };
        let mut item = json!({"request": task.request, "a": null, "b": null});
        for (letter, answer) in letters(task).into_iter().zip([&intended, &opinion.call]) {
            item[letter] = json!(answer.tool.as_ref().map(|_| answer));
        }
        item
    };
    let items = disputed.iter().map(item).collect_vec();
    let prompt = prompt(checker, SECOND_LOOK, window, false);
    let replies = checker.ask_in_batches(&prompt, &items).await?;
    for ((case, _, opinion), said) in disputed.iter_mut().zip(replies) {
        let (task, said) = (&cases[*case].task, said.unwrap_or_default());
        reply::take_second_look(opinion, &said, letters(task)[0], &task.expect, matcher);
    }
    Ok(disputed)
}

impl FirstLook {
    fn passes(&self) -> bool {
        self.controls_right + MOST_WRONG >= CONTROLS.1.len()
    }
}

fn record(checker: &Judge, looks: &[FirstLook], console: &Console) -> Checker {
    let controls = looks.len() * CONTROLS.1.len();
    let controls_right = looks.iter().map(|look| look.controls_right).sum();
    if let failed @ 1.. = looks.iter().filter(|look| !look.passes()).count() {
        let extent = if failed < looks.len() {
            format!(" for {failed} of {} windows", looks.len())
        } else {
            String::new()
        };
        console.warn(text::inert(&format!(
            "the checker `{}` got {controls_right} of {controls} requests with a known answer right, and is left out{extent}",
            checker.id
        )));
    }
    let (model, family) = (checker.client.profile().model.clone(), checker.family.clone());
    Checker { model, family, controls, controls_right }
}
