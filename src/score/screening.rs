//! The figures of a scan that asked no language model.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::statistics::{mean, rounded};
use super::{Evidence, Score, Search, Standing};
use crate::jury::Ballot;
use crate::suite::Task;

/// Embedded judges cannot say how an agent would do, so their ballots stand beside the value, not in it.
pub fn of(evidence: &Evidence, score: Score) -> Score {
    let kept = score.judges.iter().filter(|judge| judge.standing == Standing::Kept);
    let kept: HashSet<_> = kept.map(|judge| &judge.id).collect();
    let calls = evidence.suite.tasks.iter().filter(|task| task.expect.tool.is_some());
    let calls: HashMap<_, _> = calls.map(|task| (&task.id, task)).collect();
    let counted = evidence.ballots.iter().filter(|ballot| kept.contains(&ballot.judge));
    let counted = counted.filter_map(|ballot| Some((*calls.get(&ballot.task)?, ballot)));
    let (natural, templated): (Vec<_>, Vec<_>) = counted.partition(|(task, _)| task.view.is_full());

    let share = |cast: &[(&Task, &Ballot)], holds: fn(&Task, &Ballot) -> bool| {
        mean(cast.iter().map(|(task, ballot)| f64::from(holds(task, ballot))))
            .map(|share| rounded(100.0 * share))
    };
    let is_first = |_: &Task, ballot: &Ballot| ballot.outcome.is_right_choice();
    let found = share(&natural, is_first).zip(share(&natural, |task, it| it.has_found(task)));
    let tasks = natural.iter().map(|(task, _)| &task.id).unique().count();
    let value = score.categories.declaration.value;
    Score {
        value,
        interval: value.map(|value| [value; 2]),
        grade: value.map(|value| evidence.rubric.grade(value)),
        screening: true,
        agreement: share(&templated, is_first),
        search: found.map(|(first, within_five)| Search { tasks, first, within_five }),
        bounds: None,
        untrimmed: value,
        withheld: None,
        parts: Default::default(),
        tags: Default::default(),
        ..score
    }
}
