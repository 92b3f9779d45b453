//! The tasks that two reports share, and how they fared in each.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::IndexMap;
use serde::Serialize;

use crate::base::digest;
use crate::jury::{Ballot, Outcome};
use crate::report::Stored;
use crate::score::paired::{self, Difference, Shift};
use crate::score::statistics::{mean, rounded};
use crate::score::{self, Evidence};
use crate::suite::Task;

/// A task has flipped when its credit, or its share of right ballots, moved this far.
const FLIP: f64 = 0.5;

#[derive(Serialize)]
pub struct Paired {
    #[serde(flatten)]
    pub difference: Difference,
    /// The score of each report on these tasks alone, with its declaration.
    pub scores: Option<[f64; 2]>,
    /// About how many tasks would settle an inconclusive drop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks_to_settle: Option<usize>,
    /// The largest drop first. Their p-values are not corrected for their number.
    pub tools: Vec<ToolDifference>,
    /// The largest move first.
    pub flipped: Vec<Flip>,
}

#[derive(Serialize)]
pub struct ToolDifference {
    /// Null for the no-call tasks.
    pub tool: Option<String>,
    #[serde(flatten)]
    pub difference: Difference,
}

#[derive(Serialize)]
pub struct Flip {
    /// Its id in the first report.
    pub task: String,
    pub request: String,
    pub expected: Option<String>,
    pub before: f64,
    pub after: f64,
    /// In each report, how many ballots gave each answer, the commonest first.
    pub answers: [IndexMap<String, usize>; 2],
}

impl Paired {
    pub fn of(a: &Stored, b: &Stored) -> Option<Self> {
        let [first, second] = common_tasks(a, b);
        let suites = [a.report.suite.part(first), b.report.suite.part(second)];
        let [first, second] = [(a, &suites[0]), (b, &suites[1])]
            .map(|(stored, suite)| Evidence { suite, ..stored.evidence() });
        let mut shifts = paired::shifts(&first, &second);
        let difference = Difference::of(shifts.iter().copied())?;

        let mut by_tool = IndexMap::<_, Vec<_>>::new();
        for shift in &shifts {
            by_tool.entry(&suites[0].tasks[shift.task].expect.tool).or_default().push(*shift);
        }
        let of_tool = |(tool, shifts): (&Option<String>, _)| {
            Some(ToolDifference { tool: tool.clone(), difference: Difference::of(shifts)? })
        };
        let mut tools: Vec<_> = by_tool.into_iter().filter_map(of_tool).collect();
        tools.sort_by(|a, b| a.difference.change.total_cmp(&b.difference.change));

        let reach = |shift: &Shift| rounded((shift.after - shift.before).abs());
        let cast = [a, b].map(|stored| by_task(&stored.report.ballots));
        // Wrong arguments keep the credit for the choice, which is more than half.
        let right = |side: usize, shift: &Shift| {
            let ballots = cast[side].get(&*suites[side].tasks[shift.task].id).into_iter().flatten();
            let scored = ballots.filter(|it| it.outcome != Outcome::Unscored);
            mean(scored.map(|it| f64::from(it.outcome == Outcome::Right))).unwrap_or(0.0)
        };
        shifts.retain(|it| {
            reach(it) >= FLIP
                || (reach(it) > 0.0 && rounded((right(1, it) - right(0, it)).abs()) >= FLIP)
        });
        shifts.sort_by(|a, b| reach(b).total_cmp(&reach(a)));
        let unsettled = [a, b].map(|stored| stored.report.score.unsettled());
        let flip = |shift: Shift| {
            let task = &suites[0].tasks[shift.task];
            Flip {
                task: task.id.clone(),
                request: task.request.clone(),
                expected: task.expect.tool.clone(),
                before: rounded(100.0 * shift.before),
                after: rounded(100.0 * shift.after),
                answers: [0, 1].map(|side| {
                    let id = &*suites[side].tasks[shift.task].id;
                    answers(&cast[side][id], unsettled[side].contains_key(id))
                }),
            }
        };
        let scores = score::value(&first).zip(score::value(&second)).map(Into::into);
        let (tasks_to_settle, flipped) =
            (difference.tasks_to_settle(), shifts.into_iter().map(flip));
        Some(Self { difference, scores, tasks_to_settle, tools, flipped: flipped.collect() })
    }
}

/// Tasks are the same when they ask and expect the same, whatever their ids. A generated task's answer
/// follows the surface, so there the request is enough.
fn common_tasks(a: &Stored, b: &Stored) -> [Vec<Task>; 2] {
    let scores_arguments = !a.report.is_screening() || !b.report.is_screening();
    let all = [a, b].into_iter().flat_map(|stored| &stored.report.suite.tasks);
    let generated: HashSet<_> =
        all.filter(|task| task.is_generated()).map(|it| &it.request).collect();
    let key = |task: &Task| {
        let answers = task.expect.answers().filter(|_| !generated.contains(&task.request));
        let answers =
            answers.map(|(tool, arguments)| (tool, arguments.filter(|_| scores_arguments)));
        let context = (&task.system, &task.now, &task.messages);
        digest::of_json(&(&task.request, task.view, context, Vec::from_iter(answers)))
    };
    let mut others = HashMap::<_, VecDeque<_>>::new();
    for task in &b.report.suite.tasks {
        others.entry(key(task)).or_default().push_back(task);
    }
    let renamings = a.surface.renamings(&b.surface);
    let pair = |task: &Task| {
        let as_in_b = task.clone().renamed(|name| renamings.get(name).map_or(name, |it| it).into());
        Some((task.clone(), others.get_mut(&key(&as_in_b))?.pop_front()?.clone()))
    };
    a.report.suite.tasks.iter().filter_map(pair).unzip::<_, _, Vec<_>, Vec<_>>().into()
}

fn by_task(ballots: &[Ballot]) -> HashMap<&str, Vec<&Ballot>> {
    let mut cast = HashMap::<_, Vec<_>>::new();
    ballots.iter().for_each(|ballot| cast.entry(ballot.task.as_str()).or_default().push(ballot));
    cast
}

fn answers(cast: &[&Ballot], is_unsettled: bool) -> IndexMap<String, usize> {
    let mut counts = IndexMap::<_, usize>::new();
    for ballot in cast {
        let fault = match ballot.outcome {
            _ if is_unsettled => " (a guess)",
            Outcome::WrongArguments => " (wrong arguments)",
            _ => "",
        };
        *counts.entry(format!("{}{fault}", ballot.choice().unwrap_or("(missing)"))).or_default() +=
            1;
    }
    counts.sort_by(|_, a, _, b| b.cmp(a));
    counts
}
