//! How much of a score is the judge. docs/research.md defines each figure.

mod agreement;
mod case;
mod composition;
pub mod files;
mod position;
pub mod sheet;
pub mod statistics;
mod types;

use rayon::prelude::*;

pub use case::Case;
pub use types::{
    Accuracy, Findings, JudgeRow, PairRow, PositionRow, RankRow, Study, Summary, TrimRow,
};

use self::types::percent;
use crate::jury::{Ballot, JuryRecord, Outcome};
use crate::score::statistics::{mean, rounded, variance};
use crate::score::{self, Evidence, JudgeScore};

impl Study {
    pub fn of(cases: &[Case]) -> Self {
        let findings: Vec<_> = cases.par_iter().map(examine).collect();
        let ranks = composition::ranks(cases, &findings);
        Self { kind: "agent-tool-study", schema_version: "1.0", ranks, cases: findings }
    }
}

fn examine(case: &Case) -> Findings {
    let (sheet, score) = (case.sheet(), score::compute(&case.evidence()));
    let (judges, tasks) = (sheet.len(), case.suite.tasks.len());
    let pairs = agreement::pairs(case, &sheet);
    let [alpha_choice, alpha_outcome] = agreement::alphas(&sheet, tasks);
    let variances = agreement::variances(&sheet, tasks);
    let (positions, effect) = position::effect(case, &sheet);
    let summary = Summary {
        judges,
        tasks,
        score: score.value,
        agreement: mean(pairs.iter().filter_map(|pair| pair.agreement)).map(rounded),
        alpha_choice,
        alpha_outcome,
        effective_judges: agreement::effective_judges(&pairs, judges),
        variance_tasks: variances.map(|shares| shares[0]),
        variance_judges: variances.map(|shares| shares[1]),
        variance_interplay: variances.map(|shares| shares[2]),
        position_effect: effect.map(|effect| effect[0]),
        position_effect_low: effect.map(|effect| effect[1]),
        position_effect_high: effect.map(|effect| effect[2]),
    };
    let totals: Vec<_> = score.judges.iter().filter_map(|judge| judge.total).collect();
    let judges = (0..judges)
        .map(|index| judge_row(case, index, &sheet[index], &score.judges[index]))
        .collect();
    let trims = composition::trims(&totals);
    Findings { name: case.name.clone(), summary, judges, pairs, trims, positions }
}

fn judge_row(case: &Case, index: usize, cast: &[Vec<&Ballot>], figures: &JudgeScore) -> JudgeRow {
    let accuracy = Accuracy::of(cast.iter().filter_map(|ballots| credit(ballots)));
    let on_calls =
        cast.iter().zip(&case.suite.tasks).filter(|(_, task)| task.expect.tool.is_some());
    let declines = on_calls
        .flat_map(|(ballots, _)| ballots)
        .map(|ballot| f64::from(ballot.outcome == Outcome::Declined));
    let repeated = cast.iter().filter(|ballots| ballots.len() > 1);
    let flips = repeated.map(|ballots| {
        f64::from(ballots.iter().any(|ballot| ballot.choice() != ballots[0].choice()))
    });

    let mut others = case.jury.clone();
    let judge = others.judges.remove(index);
    let alone = JuryRecord::new(String::new(), 0.0, 1, None, vec![judge.clone()]);
    let total_in = |repeat: u32| {
        let of_repeat = cast.iter().flatten().filter(|ballot| ballot.repeat == repeat);
        let ballots: Vec<_> = of_repeat.map(|ballot| Ballot::clone(ballot)).collect();
        score::value(&Evidence { jury: &alone, ballots: &ballots, ..case.evidence() })
    };
    let repeats = if case.jury.repeats > 1 { case.jury.repeats.min(100) } else { 0 };
    let totals: Vec<_> = (0..repeats).filter_map(total_in).collect();
    JudgeRow {
        judge: judge.id,
        model: judge.model,
        standing: figures.standing,
        total: figures.total,
        accuracy: accuracy.map(|it| it.value),
        accuracy_low: accuracy.map(|it| it.interval[0]),
        accuracy_high: accuracy.map(|it| it.interval[1]),
        strictness: mean(declines).map(percent),
        restraint: figures.restraint,
        score_without: score::value(&Evidence { jury: &others, ..case.evidence() }),
        repeat_flips: mean(flips).map(percent),
        repeat_deviation: variance(&totals).map(f64::sqrt).map(rounded),
    }
}

/// The share of one judge's scored ballots on one task that are right.
fn credit(ballots: &[&Ballot]) -> Option<f64> {
    mean(ballots.iter().map(|ballot| f64::from(ballot.outcome == Outcome::Right)))
}
