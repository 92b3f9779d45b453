//! Which judges count, and what they come to together.

use std::collections::BTreeMap;

use super::statistics::{mean, rounded, trimmed_at_each_end, wilson};
use super::tally::{Judged, Tally};
use super::{Evidence, Rubric, Standing};
use crate::jury::JuryRecord;

pub struct Scorer<'a> {
    rubric: &'a Rubric,
    pub tally: Tally<'a>,
    pub standings: Vec<Standing>,
    measured: Vec<Judged>,
    declaration: f64,
}

/// One task's part in the judged categories.
#[derive(Clone, Copy, Default)]
pub struct Share {
    /// The weights of all tasks add up to 1.
    pub weight: f64,
    /// The kept judges' mean, from 0 to 1.
    pub credit: f64,
}

impl<'a> Scorer<'a> {
    /// `assumed` is the credit of a missing ballot; `None` leaves it out.
    pub fn new(evidence: &Evidence<'a>, declaration: f64, assumed: Option<f64>) -> Self {
        let tally = Tally::new(evidence, assumed);
        let judges = &evidence.jury.judges;
        let present: Vec<_> =
            (0..judges.len()).filter(|judge| !tally.is_absent(*judge, evidence.rubric)).collect();
        let is_measured = |category: &Judged| {
            let can_answer =
                *category != Judged::Arguments || judges.iter().all(|judge| judge.fills_arguments);
            can_answer
                && !present.is_empty()
                && present.iter().all(|judge| tally.value(*judge, *category).is_some())
        };
        let measured = Judged::ALL.into_iter().filter(is_measured).collect();
        let mut scorer = Self {
            rubric: evidence.rubric,
            tally,
            standings: vec![Standing::Absent; judges.len()],
            measured,
            declaration,
        };

        scorer.standings = standings(evidence.jury, present, |judge| scorer.total(judge));
        scorer
    }

    /// Trims two runs of one jury by the judges' mean totals, so that both keep the same judges.
    /// `twins` has, for each judge of the first, its position in the second.
    pub fn trim_alike(&mut self, other: &mut Self, jury: &JuryRecord, twins: &[usize]) {
        let present =
            self.present().filter(|judge| other.standings[twins[*judge]] != Standing::Absent);
        self.standings = standings(jury, present.collect(), |judge| {
            self.total(judge) + other.total(twins[judge])
        });
        twins
            .iter()
            .zip(&self.standings)
            .for_each(|(twin, standing)| other.standings[*twin] = *standing);
    }

    pub fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.standings.len()).filter(|judge| self.standings[*judge] != Standing::Absent)
    }

    /// The judges that count. There are none when half the jury or more is absent.
    pub fn kept(&self) -> impl Iterator<Item = usize> {
        let has_quorum =
            2 * self.present().count() > self.standings.len() && !self.measured.is_empty();
        self.present().filter(move |judge| has_quorum && self.standings[*judge] == Standing::Kept)
    }

    pub fn measures(&self, category: Judged) -> bool {
        self.measured.contains(&category)
    }

    pub fn value(&self, judge: usize, category: Judged) -> Option<f64> {
        self.tally.value(judge, category).filter(|_| self.measures(category))
    }

    pub fn total(&self, judge: usize) -> f64 {
        self.with_declaration(self.judged_part(judge))
    }

    pub fn category(&self, category: Judged) -> Option<f64> {
        mean(self.kept().filter_map(|judge| self.value(judge, category)))
    }

    pub fn score(&self) -> Option<f64> {
        mean(self.kept().map(|judge| self.total(judge)))
    }

    /// The declaration is constant, so only the judged part has an interval.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let judged = mean(self.kept().map(|judge| self.judged_part(judge)))?;
        Some(
            wilson(judged / 100.0, self.effective_tasks()?)
                .map(|end| self.with_declaration(100.0 * end)),
        )
    }

    /// 1 / Σ w².
    pub fn effective_tasks(&self) -> Option<f64> {
        let shares = self.task_shares();
        (!shares.is_empty())
            .then(|| shares.values().map(|share| share.weight.powi(2)).sum::<f64>().recip())
    }

    /// Each task that some kept judge answered, by its position in the suite, with its weight in each category.
    pub fn task_weights(&self) -> Vec<(usize, Judged, f64)> {
        let kept: Vec<_> = self.kept().collect();
        let is_answered =
            |task: &usize| kept.iter().any(|judge| !self.tally.cast(*judge, *task).is_empty());
        let mut weights = Vec::new();
        for &category in &self.measured {
            let answered =
                |tasks: &[usize]| Vec::from_iter(tasks.iter().copied().filter(is_answered));
            let strata = self.tally.strata(category).map(answered);
            let strata: Vec<_> = strata.filter(|tasks| !tasks.is_empty()).collect();
            for tasks in &strata {
                let weight = category.weight(self.rubric)
                    / self.judged_weight()
                    / (strata.len() * tasks.len()) as f64;
                weights.extend(tasks.iter().map(|task| (*task, category, weight)));
            }
        }
        weights
    }

    pub fn task_shares(&self) -> BTreeMap<usize, Share> {
        let kept: Vec<_> = self.kept().collect();
        let mut shares = BTreeMap::<usize, Share>::new();
        for (task, category, weight) in self.task_weights() {
            let credits =
                kept.iter().filter_map(|judge| self.tally.value_on(*judge, category, &[task]));
            let share = shares.entry(task).or_default();
            share.weight += weight;
            share.credit += weight * mean(credits).unwrap_or(0.0) / 100.0;
        }
        shares.values_mut().for_each(|share| share.credit /= share.weight);
        shares
    }

    /// What a share of the judged part is worth in the score.
    pub fn points(&self, share: f64) -> f64 {
        self.with_declaration(100.0 * share) - self.with_declaration(0.0)
    }

    fn judged_weight(&self) -> f64 {
        self.measured.iter().map(|category| category.weight(self.rubric)).sum()
    }

    fn judged_part(&self, judge: usize) -> f64 {
        let share = |category: &Judged| {
            Some(
                self.value(judge, *category)? * category.weight(self.rubric) / self.judged_weight(),
            )
        };
        self.measured.iter().filter_map(share).sum()
    }

    fn with_declaration(&self, judged: f64) -> f64 {
        let (weight, fixed) = (self.judged_weight(), self.rubric.weights.declaration);
        (weight * judged + fixed * self.declaration) / (weight + fixed)
    }
}

fn standings(
    jury: &JuryRecord,
    mut present: Vec<usize>,
    total: impl Fn(usize) -> f64,
) -> Vec<Standing> {
    // Rounded, so that equal totals tie whatever the order of the additions.
    present.sort_by_cached_key(|judge| {
        ((rounded(total(*judge)) * 1e6).round() as i64, &jury.judges[*judge].id)
    });
    let trimmed = trimmed_at_each_end(jury.trim, jury.judges.len(), present.len());
    let mut standings = vec![Standing::Absent; jury.judges.len()];
    for (rank, judge) in present.iter().enumerate() {
        standings[*judge] = match rank {
            _ if rank < trimmed => Standing::TrimmedLow,
            _ if rank >= present.len() - trimmed => Standing::TrimmedHigh,
            _ => Standing::Kept,
        };
    }
    standings
}
