//! Why a grade is not yet one to publish.

use std::collections::HashSet;

use super::rubric::{FIRM_FAMILIES, FIRM_JUDGES};
use super::{Evidence, Score, Standing};
use crate::suite::{MIN_TASKS, MIN_TASKS_PER_TOOL};
use crate::text::count;

pub fn reasons(evidence: &Evidence, score: &Score) -> Vec<String> {
    let judges = evidence.jury.judges.iter().zip(&score.judges);
    let present: Vec<_> =
        judges.filter(|(_, figures)| figures.standing != Standing::Absent).collect();
    let families = present.iter().map(|(judge, _)| &judge.family).collect::<HashSet<_>>().len();
    let missing: usize = score.judges.iter().map(|judge| judge.missing).sum();
    let tasks = evidence.suite.tasks.len();
    let thin_tools = score.tools.iter().filter(|tool| tool.tasks < MIN_TASKS_PER_TOOL).count();

    let shortfalls = [
        (
            present.len() < FIRM_JUDGES,
            format!("{}, fewer than {FIRM_JUDGES}", count(present.len(), "judge")),
        ),
        (families < FIRM_FAMILIES, format!("fewer than {FIRM_FAMILIES} model families")),
        (missing > 0, format!("{} missing", count(missing, "ballot"))),
        (tasks < MIN_TASKS, format!("{}, fewer than {MIN_TASKS}", count(tasks, "task"))),
        (
            thin_tools > 0,
            format!("{} with fewer than {MIN_TASKS_PER_TOOL} tasks", count(thin_tools, "tool")),
        ),
    ];
    let unmeasured = score
        .categories
        .named()
        .map(|(name, category)| (category.value.is_none(), format!("{name} not measured")));
    unmeasured
        .into_iter()
        .chain(shortfalls)
        .filter(|(holds, _)| *holds)
        .map(|(_, reason)| reason)
        .collect()
}
