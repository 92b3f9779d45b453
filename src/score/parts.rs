//! How the kept judges did on some of the tasks: by where they came from, by tag, and those that must pass.

use indexmap::IndexMap;
use itertools::Itertools;

use super::scorer::Scorer;
use super::statistics::{mean, rounded};
use super::tally::Judged;
use super::{Evidence, Part, Parts};
use crate::suite::Task;

/// A judge's share of right ballots on a task, from 0 to 100.
fn credit(scorer: &Scorer, judge: usize, task: usize) -> Option<f64> {
    scorer.tally.value_on(judge, Judged::Arguments, &[task])
}

fn part(scorer: &Scorer, tasks: &[usize]) -> Option<Part> {
    let of_task = |task: &usize| mean(scorer.kept().filter_map(|it| credit(scorer, it, *task)));
    mean(tasks.iter().filter_map(of_task)).map(|it| Part { tasks: tasks.len(), right: rounded(it) })
}

pub fn by_origin(evidence: &Evidence, scorer: &Scorer) -> Parts {
    let of = |holds: fn(&Task) -> bool| {
        part(scorer, &evidence.suite.tasks.iter().positions(holds).collect_vec())
    };
    let [typed, generated] = [
        of(|task| task.is_typed() && !task.observed),
        of(|task| !task.is_typed() && task.is_in_the_score()),
    ];
    let observed = of(|task| task.observed);
    // One kind alone would repeat the score.
    let is_mixed =
        evidence.rubric.is_checked && [typed, generated, observed].iter().flatten().count() > 1;
    Parts {
        typed: typed.filter(|_| is_mixed),
        generated: generated.filter(|_| is_mixed),
        observed,
        steps: of(|task| !task.expect.steps.is_empty()),
    }
}

pub fn by_tag(evidence: &Evidence, scorer: &Scorer) -> IndexMap<String, Part> {
    let tasks = evidence.suite.tasks.iter().enumerate();
    let tagged = tasks.flat_map(|(at, task)| task.tags.iter().unique().map(move |tag| (tag, at)));
    let groups = tagged.into_group_map().into_iter().sorted();
    groups.filter_map(|(tag, tasks)| Some((tag.clone(), part(scorer, &tasks)?))).collect()
}

/// A judge fails a task when fewer than half of its ballots on it are right.
pub fn broken_must_pass(evidence: &Evidence, scorer: &Scorer) -> Vec<String> {
    let is_broken = |task: usize| {
        let credits = scorer.kept().filter_map(|judge| credit(scorer, judge, task)).collect_vec();
        2 * credits.iter().filter(|credit| **credit < 50.0).count() > credits.len()
    };
    let tasks = evidence.suite.tasks.iter().enumerate();
    tasks
        .filter(|(at, task)| task.must_pass && is_broken(*at))
        .map(|(_, it)| it.id.clone())
        .collect()
}
