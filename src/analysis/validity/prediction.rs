//! How well accuracy on generated tasks predicts accuracy on independent ones.

use serde::Serialize;

use crate::analysis::study::statistics::spearman;
use crate::score::Score;
use crate::score::statistics::{mean, rounded};

/// The weighted mean of selection and arguments, which is 0.6 and 0.4 of them.
#[derive(Clone, Copy, Serialize)]
pub struct Accuracy {
    pub generated: f64,
    pub independent: f64,
}

#[derive(Serialize)]
pub struct Prediction {
    pub surfaces: usize,
    /// Spearman's. Null where either figure is the same on all surfaces.
    pub rank_correlation: Option<f64>,
    /// The mean distance between the two figures.
    pub mean_error: f64,
    /// The mean of generated less independent.
    pub bias: f64,
}

impl Accuracy {
    /// `None` where a suite has no call task.
    pub fn of(generated: &Score, independent: &Score) -> Option<Self> {
        let accuracy = |score: &Score| {
            let (selection, arguments) = (score.categories.selection, score.categories.arguments);
            let (chosen, weight) =
                (selection.value?, arguments.weight / (arguments.weight + selection.weight));
            Some(rounded(chosen + weight * (arguments.value.unwrap_or(chosen) - chosen)))
        };
        Some(Self { generated: accuracy(generated)?, independent: accuracy(independent)? })
    }
}

impl Prediction {
    pub fn of(accuracies: impl Iterator<Item = Accuracy>) -> Option<Self> {
        let pairs = Vec::from_iter(accuracies.map(|it| (it.generated, it.independent)));
        let errors = || pairs.iter().map(|(generated, independent)| generated - independent);
        Some(Self {
            surfaces: pairs.len(),
            rank_correlation: spearman(&pairs).map(rounded),
            mean_error: rounded(mean(errors().map(f64::abs))?),
            bias: rounded(mean(errors())?),
        })
    }
}
