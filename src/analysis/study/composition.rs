//! How the score moves with who is on the jury, and with how many are trimmed.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::statistics::kendall;
use super::{Case, Findings, RankRow, TrimRow};
use crate::score::rubric::DEFAULT;
use crate::score::statistics::{mean, rounded, variance};

/// Past this many judges there are too many juries of five to list.
const MOST_JUDGES: usize = 30;
const FEWEST_SURFACES: usize = 3;

pub fn trims(totals: &[f64]) -> Vec<TrimRow> {
    let sorted = Vec::from_iter(totals.iter().copied().sorted_by(f64::total_cmp));
    let smaller =
        Some(DEFAULT.firm.judges).filter(|size| (size + 1..=MOST_JUDGES).contains(&totals.len()));
    let row = |(size, trimmed): (usize, usize)| {
        let juries = sorted.iter().copied().combinations(size);
        let scores: Vec<_> =
            juries.filter_map(|jury| mean(jury[trimmed..size - trimmed].iter().copied())).collect();
        let (lowest, highest) = scores.iter().copied().minmax().into_option()?;
        Some(TrimRow {
            jury_size: size,
            trimmed,
            juries: scores.len(),
            score: rounded(mean(scores.iter().copied())?),
            lowest: rounded(lowest),
            highest: rounded(highest),
            deviation: variance(&scores).map(f64::sqrt).map(rounded),
        })
    };
    let sizes = [totals.len()].into_iter().chain(smaller);
    let trims = sizes.flat_map(|size| (0..size.div_ceil(2)).map(move |trimmed| (size, trimmed)));
    trims.filter_map(row).collect()
}

/// Whether two judges put the surfaces in the same order. A judge is known by its configuration, not its id.
pub fn ranks(cases: &[Case], findings: &[Findings]) -> Vec<RankRow> {
    let mut judges = indexmap::IndexMap::<_, (&str, BTreeMap<_, _>)>::new();
    for (case, findings) in cases.iter().zip(findings) {
        let surface = case.surface.hash();
        for (judge, row) in case.jury.judges.iter().zip(&findings.judges) {
            let (_, totals) =
                judges.entry(judge.identity()).or_insert((&judge.id, BTreeMap::new()));
            totals.extend(row.total.map(|total| (surface.clone(), total)));
        }
    }
    judges.retain(|_, (_, totals)| totals.len() >= FEWEST_SURFACES);
    let rows = judges.values().array_combinations().map(|[(a, first), (b, second)]| {
        let shared: Vec<_> = first
            .iter()
            .filter_map(|(surface, total)| Some((*total, *second.get(surface)?)))
            .collect();
        let kendall_tau = kendall(&shared).map(rounded);
        RankRow { a: a.to_string(), b: b.to_string(), surfaces: shared.len(), kendall_tau }
    });
    rows.filter(|row| row.surfaces >= FEWEST_SURFACES).collect()
}
