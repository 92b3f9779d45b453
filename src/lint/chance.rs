//! Keeping only the findings from ballots that chance, or one bad task, does not explain.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::observation::Observation;
use super::rule::Finding;
use crate::jury::{Ballot, Outcome};
use crate::suite::Task;

/// A difference with a lower p-value is taken to be real.
pub const SIGNIFICANCE: f64 = 0.05;

/// One judge's answers to one task count once, however often it was asked.
#[derive(Clone, Copy, Default)]
struct Count {
    answers: usize,
    wrong_choices: usize,
    wrong_arguments: usize,
}

impl Observation<'_> {
    pub(super) fn beyond_chance(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        if !self.is_checked || findings.iter().all(|finding| finding.ballots.is_empty()) {
            return findings;
        }
        let all = || self.by_expected.values().flatten();
        let key = |ballot: &Ballot| (ballot.judge.clone(), ballot.task.clone(), ballot.repeat);
        let stratum = |(task, _): &&(&Task, &Ballot)| {
            (task.expect.tool.is_some(), task.subject().map(String::from))
        };
        let cast: HashMap<_, _> = all().map(|it| (key(it.1), (stratum(&it), it.1))).collect();
        let by_stratum = all().into_group_map_by(stratum);
        let counts: HashMap<_, _> = by_stratum
            .iter()
            .map(|(stratum, cast)| (stratum, Count::of(cast.iter().map(|it| it.1))))
            .collect();
        let (whole, tools) = (Count::of(all().map(|it| it.1)), self.tools().count().max(1));

        // The level is shared among the tools, since each is a chance for a false finding.
        findings.retain(|finding| {
            let cited = finding
                .ballots
                .iter()
                .map(|id| &cast[&(id.judge.clone(), id.task.clone(), id.repeat)]);
            let cited = cited.filter(|(_, ballot)| ballot.outcome.is_mistake()).collect_vec();
            let tasks = HashSet::<_>::from_iter(cited.iter().map(|(_, ballot)| &ballot.task));
            let seen = Count::of(cited.iter().map(|(_, ballot)| *ballot));
            let wrong = |it: &Count| {
                if seen.wrong_choices > 0 { it.wrong_choices } else { it.wrong_arguments }
            };
            let here = cited.iter().map(|(stratum, _)| stratum).unique().map(|it| &counts[it]);
            let (trials, wrong_here) =
                here.fold((0, 0), |sum, it| (sum.0 + it.answers, sum.1 + wrong(it)));
            let usual =
                (wrong(&whole) - wrong_here) as f64 / (whole.answers - trials).max(1) as f64;
            finding.ballots.is_empty()
                || (tasks.len() > 1
                    && tail(wrong(&seen), trials, usual) < SIGNIFICANCE / tools as f64)
        });
        findings
    }
}

impl Count {
    fn of<'a>(ballots: impl Iterator<Item = &'a Ballot>) -> Self {
        let mut count = Self::default();
        for repeats in ballots.into_group_map_by(|ballot| (&ballot.judge, &ballot.task)).values() {
            let any = |holds: fn(Outcome) -> bool| {
                usize::from(repeats.iter().any(|it| holds(it.outcome)))
            };
            count.answers += 1;
            count.wrong_choices += any(|outcome| !outcome.is_right_choice());
            count.wrong_arguments += any(|outcome| outcome == Outcome::WrongArguments);
        }
        count
    }
}

/// The binomial chance of `least` or more in `trials`.
fn tail(least: usize, trials: usize, chance: f64) -> f64 {
    if chance <= 0.0 || chance >= 1.0 {
        return chance;
    }
    // In logarithms, since the terms of a long series are too small for a float.
    let (mut term, mut sum) = (trials as f64 * (1.0 - chance).ln(), 0.0);
    for count in 0..=trials {
        sum += if count >= least { term.exp() } else { 0.0 };
        term += ((trials - count) as f64 / (count + 1) as f64 * chance / (1.0 - chance)).ln();
    }
    sum
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tail_is_the_binomial_one() {
        for (least, trials, chance, wanted) in
            [(3, 3, 0.2, 0.008), (2, 4, 0.5, 0.6875), (0, 900, 0.7, 1.0)]
        {
            assert!((super::tail(least, trials, chance) - wanted).abs() < 1e-9);
        }
    }
}
