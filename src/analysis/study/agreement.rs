//! How far the judges are one judge.

use itertools::Itertools;

use super::statistics::{alpha, pearson, variance_split};
use super::types::percent;
use super::{Case, PairRow, credit};
use crate::jury::{Ballot, Outcome};
use crate::score::statistics::{mean, rounded};

type Sheet<'a> = [Vec<Vec<&'a Ballot>>];

/// Choices are those of each judge's first scored ballot on a task.
pub fn pairs(case: &Case, sheet: &Sheet) -> Vec<PairRow> {
    let row = |[a, b]: [usize; 2]| {
        let both =
            || sheet[a].iter().zip(&sheet[b]).filter(|(a, b)| !a.is_empty() && !b.is_empty());
        let credits: Vec<_> = both().filter_map(|(a, b)| credit(a).zip(credit(b))).collect();
        PairRow {
            a: case.jury.judges[a].id.clone(),
            b: case.jury.judges[b].id.clone(),
            tasks: credits.len(),
            agreement: mean(both().map(|(a, b)| f64::from(a[0].choice() == b[0].choice())))
                .map(percent),
            correlation: pearson(&credits).map(rounded),
        }
    };
    (0..sheet.len()).array_combinations().map(row).collect()
}

/// On the chosen tool, and on being right.
pub fn alphas(sheet: &Sheet, tasks: usize) -> [Option<f64>; 2] {
    let firsts = |task: usize| sheet.iter().filter_map(move |judge| judge[task].first());
    let choices: Vec<Vec<_>> =
        (0..tasks).map(|task| firsts(task).map(|ballot| ballot.choice()).collect()).collect();
    let outcomes: Vec<Vec<_>> = (0..tasks)
        .map(|task| firsts(task).map(|ballot| ballot.outcome == Outcome::Right).collect())
        .collect();
    [alpha(&choices), alpha(&outcomes)].map(|alpha| alpha.map(rounded))
}

/// Kish's design effect: how many independent judges would be as steady as these.
pub fn effective_judges(pairs: &[PairRow], judges: usize) -> Option<f64> {
    let (correlation, judges) =
        (mean(pairs.iter().filter_map(|pair| pair.correlation))?, judges as f64);
    Some(rounded(judges / (1.0 + (judges - 1.0) * correlation.max(0.0))))
}

/// Tasks, judges and their interplay, over the tasks that every judge answered.
pub fn variances(sheet: &Sheet, tasks: usize) -> Option<[f64; 3]> {
    let row =
        |task: usize| sheet.iter().map(|judge| credit(&judge[task])).collect::<Option<Vec<_>>>();
    variance_split(&Vec::from_iter((0..tasks).filter_map(row))).map(|shares| shares.map(percent))
}
