//! Fitting the scores below which an embedded judge calls nothing to labelled data.

use std::sync::Arc;

use indexmap::IndexMap;

use serde::Serialize;

use super::labelled::Item;
use crate::base::{Console, Result};
use crate::model::embedded::{Query, Ranker, Thresholds};
use crate::suite::View;

/// One model's thresholds, and how they did on the items that did not set them.
#[derive(Serialize)]
pub struct Fit {
    pub abstain_below: Thresholds,
    pub held_out: IndexMap<View, Accuracy>,
}

/// Percentages.
#[derive(Serialize)]
pub struct Accuracy {
    pub selection: f64,
    pub restraint: f64,
}

/// What a judge would do on one item if it never abstained.
struct Trial {
    score: f64,
    wants_call: bool,
    picked_right: bool,
    is_held_out: bool,
}

/// For each view, the threshold that would give the judge its best score under `weights`, those
/// of selection and restraint.
pub async fn fit(
    ranker: &Arc<Ranker>,
    items: &[Item],
    weights: [f64; 2],
    console: &Console,
) -> Result<Fit> {
    let (mut thresholds, mut held_out) = (Vec::new(), IndexMap::new());
    for view in View::ALL {
        let query = |item: &Item| Query {
            requests: vec![item.task.request.clone()],
            texts: view.texts(&Vec::from_iter(&item.surface.tools)),
        };
        let bar = console.steps(ranker.model.name, items.len());
        let picks = ranker.rank(items.iter().map(query).collect(), &bar).await?;
        let trials =
            items.iter().zip(picks.iter().map(|picks| picks.first())).map(|(item, pick)| Trial {
                score: pick.map_or(f64::NEG_INFINITY, |pick| pick.score.into()),
                wants_call: item.task.expect.tool.is_some(),
                picked_right: pick.is_some_and(|pick| {
                    Some(item.surface.tools[pick.index].name()) == item.task.expect.tool.as_deref()
                }),
                is_held_out: item.is_held_out,
            });
        let (unseen, seen): (Vec<_>, Vec<_>) = trials.partition(|trial| trial.is_held_out);
        let threshold = best_threshold(&seen, weights);
        let [selection, restraint] =
            shares(&unseen, threshold).map(|share| (share * 1000.0).round() / 10.0);
        thresholds.push(threshold);
        held_out.insert(view, Accuracy { selection, restraint });
    }
    let abstain_below =
        Thresholds { full: thresholds[0], names: thresholds[1], descriptions: thresholds[2] };
    Ok(Fit { abstain_below, held_out })
}

/// Candidates are rounded down to three decimals, so that the last bits of a float decide nothing.
fn best_threshold(trials: &[Trial], [selection, restraint]: [f64; 2]) -> f64 {
    let scores = trials.iter().map(|trial| trial.score).filter(|score| score.is_finite());
    let merit = |threshold: f64| {
        let [selected, restrained] = shares(trials, threshold);
        (selection * selected + restraint * restrained, threshold)
    };
    let candidates = scores.map(|score| merit((score * 1000.0).floor() / 1000.0));
    candidates
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)))
        .map_or(0.0, |(_, threshold)| threshold)
}

/// Selection and restraint at a threshold.
fn shares(trials: &[Trial], threshold: f64) -> [f64; 2] {
    [true, false].map(|wants_call| {
        let of_kind = trials.iter().filter(|trial| trial.wants_call == wants_call);
        let is_right = |trial: &&Trial| match wants_call {
            true => trial.picked_right && trial.score >= threshold,
            false => trial.score < threshold,
        };
        of_kind.clone().filter(is_right).count() as f64 / of_kind.count().max(1) as f64
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_decide_between_a_missed_call_and_an_unwanted_one() {
        let trial = |score, wants_call| Trial {
            score,
            wants_call,
            picked_right: wants_call,
            is_held_out: false,
        };
        let trials = [trial(0.125, false), trial(0.25, true), trial(0.5, false), trial(0.75, true)];
        assert_eq!(best_threshold(&trials, [45.0, 10.0]), 0.25);
        assert_eq!(best_threshold(&trials, [10.0, 45.0]), 0.75);
    }
}
