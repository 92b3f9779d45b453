//! The difference between two runs on the same tasks.

use itertools::Itertools;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Evidence;
use super::scorer::Scorer;
use super::statistics::{SIGNIFICANCE, Z, rounded};
use crate::base::digest;

/// Up to this many tasks that moved, every assignment of signs is counted.
const MOST_ENUMERATED: usize = 16;
const DRAWS: usize = 20_000;
/// In points.
const DROP_THAT_MATTERS: f64 = 5.0;
/// The normal quantile of 80% power.
const POWER: f64 = 0.841621;

/// One task's credit in the two runs, each from 0 to 1.
#[derive(Clone, Copy)]
pub struct Shift {
    /// Its position in the suite.
    pub task: usize,
    pub weight: f64,
    pub before: f64,
    pub after: f64,
}

/// How the credit on some tasks changed, in points of 100.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// How many tasks both runs scored.
    pub tasks: usize,
    /// The weighted credit in the first run.
    pub before: f64,
    /// The same in the second run.
    pub after: f64,
    /// `after` less `before`.
    pub change: f64,
    /// The low and high end of the change's 95% interval.
    pub interval: [f64; 2],
    /// The two-sided p-value of a paired permutation test.
    pub p_value: f64,
    /// About the smallest change that these tasks would show four times in five.
    pub detectable: f64,
}

/// Both suites hold the same tasks in the same order. Two runs of one jury keep the same judges.
pub fn shifts(before: &Evidence, after: &Evidence) -> Vec<Shift> {
    let [mut first, mut second] = [before, after].map(|it| Scorer::new(it, it.declaration(), None));
    let in_order = |evidence: &Evidence| {
        let judges = &evidence.jury.judges;
        (0..judges.len())
            .sorted_by_cached_key(|at| (judges[*at].identity(), judges[*at].id.clone()))
            .collect_vec()
    };
    if before.jury.fingerprint == after.jury.fingerprint
        && before.jury.judges.len() == after.jury.judges.len()
    {
        let twins =
            in_order(before).into_iter().zip(in_order(after)).sorted().map(|(_, twin)| twin);
        first.trim_alike(&mut second, before.jury, &twins.collect_vec());
    }
    between(&first, &second)
}

/// With each run trimmed on its own, as the trials in stored reports are.
pub fn shifts_trimmed_apart(before: &Evidence, after: &Evidence) -> Vec<Shift> {
    let [first, second] = [before, after].map(|it| Scorer::new(it, it.declaration(), None));
    between(&first, &second)
}

fn between(before: &Scorer, after: &Scorer) -> Vec<Shift> {
    let (before, after) = (before.task_shares(), after.task_shares());
    let shift = |(task, first): (&usize, &super::scorer::Share)| {
        let after = after.get(task)?.credit;
        Some(Shift { task: *task, weight: first.weight, before: first.credit, after })
    };
    before.iter().filter_map(shift).collect()
}

impl Difference {
    /// `None` without a task.
    pub fn of(shifts: impl IntoIterator<Item = Shift>) -> Option<Self> {
        let mut shifts = Vec::from_iter(shifts);
        let total: f64 = shifts.iter().map(|shift| shift.weight).sum();
        shifts.iter_mut().for_each(|shift| shift.weight /= total);
        let sum = |of: &dyn Fn(&Shift) -> f64| {
            shifts.iter().map(|shift| shift.weight * of(shift)).sum::<f64>()
        };
        let (before, after) = (sum(&|shift| shift.before), sum(&|shift| shift.after));
        let change = after - before;
        let spread = sum(&|shift| shift.weight * (shift.after - shift.before - change).powi(2));
        // As if one more task of the usual weight had flipped, or a few tasks that all agree would seem certain.
        let error = (spread + sum(&|shift| shift.weight).powi(2)).sqrt();
        let moves = shifts.iter().map(|shift| shift.weight * (shift.after - shift.before));
        let points = |share: f64| rounded(100.0 * share.clamp(-1.0, 1.0)) + 0.0;
        (!shifts.is_empty()).then(|| Self {
            tasks: shifts.len(),
            before: points(before),
            after: points(after),
            change: points(change),
            interval: [change - Z * error, change + Z * error].map(points),
            p_value: rounded(sign_flip_test(moves.collect())),
            detectable: points((Z + POWER) * error),
        })
    }

    /// For a drop that is not real, on tasks that cannot rule out one that matters: about how many would settle it.
    pub fn tasks_to_settle(&self) -> Option<usize> {
        let is_open =
            self.change < 0.0 && !self.is_loss() && self.interval[0] <= -DROP_THAT_MATTERS;
        let needed = self.tasks as f64 * (self.detectable / self.change).powi(2);
        is_open.then(|| (needed.ceil() as usize).max(self.tasks + 1))
    }

    pub fn is_gain(&self) -> bool {
        self.p_value < SIGNIFICANCE && self.change > 0.0
    }

    pub fn is_loss(&self) -> bool {
        self.p_value < SIGNIFICANCE && self.change < 0.0
    }
}

/// If the runs differ by chance alone, each task was as likely to move the other way (Fisher, 1935).
fn sign_flip_test(mut moves: Vec<f64>) -> f64 {
    const NOISE: f64 = 1e-12;
    moves.retain(|step| step.abs() > NOISE);
    moves.sort_by(f64::total_cmp);
    let observed = moves.iter().sum::<f64>().abs();
    let signed = |moves: &[f64], signs: u64| -> f64 {
        moves
            .iter()
            .enumerate()
            .map(|(bit, step)| if signs >> bit & 1 == 1 { -step } else { *step })
            .sum()
    };
    let is_as_far = |sum: &f64| sum.abs() >= observed - NOISE;
    if moves.len() <= MOST_ENUMERATED {
        let all = 1_u64 << moves.len();
        return (0..all).map(|signs| signed(&moves, signs)).filter(is_as_far).count() as f64
            / all as f64;
    }
    let mut rng = digest::rng(0, &["sign flips"]);
    let draws = (0..DRAWS).map(|_| moves.chunks(64).map(|chunk| signed(chunk, rng.random())).sum());
    (draws.filter(is_as_far).count() + 1) as f64 / (DRAWS + 1) as f64
}
