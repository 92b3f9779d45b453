//! A study's result. Rows are flat, so that each list is also a tidy table. Shares are in percent.

use serde::Serialize;

use crate::score::Standing;

#[derive(Serialize)]
pub struct Study {
    pub(super) kind: &'static str,
    pub(super) schema_version: &'static str,
    pub cases: Vec<Findings>,
    /// For each pair of judges that have both scored three surfaces or more.
    pub ranks: Vec<RankRow>,
}

#[derive(Serialize)]
pub struct Findings {
    pub name: String,
    pub summary: Summary,
    pub judges: Vec<JudgeRow>,
    pub pairs: Vec<PairRow>,
    pub trims: Vec<TrimRow>,
    pub positions: Vec<PositionRow>,
}

#[derive(Serialize)]
pub struct Summary {
    pub judges: usize,
    pub tasks: usize,
    pub score: Option<f64>,
    /// The mean over the pairs.
    pub agreement: Option<f64>,
    pub alpha_choice: Option<f64>,
    pub alpha_outcome: Option<f64>,
    pub effective_judges: Option<f64>,
    pub variance_tasks: Option<f64>,
    pub variance_judges: Option<f64>,
    pub variance_interplay: Option<f64>,
    /// What a tool gains in selection by standing last instead of first.
    pub position_effect: Option<f64>,
    pub position_effect_low: Option<f64>,
    pub position_effect_high: Option<f64>,
}

#[derive(Serialize)]
pub struct JudgeRow {
    pub judge: String,
    pub model: String,
    pub standing: Standing,
    pub total: Option<f64>,
    /// The share of its scored ballots that are right.
    pub accuracy: Option<f64>,
    pub accuracy_low: Option<f64>,
    pub accuracy_high: Option<f64>,
    /// The share of call tasks on which it called nothing.
    pub strictness: Option<f64>,
    pub restraint: Option<f64>,
    pub score_without: Option<f64>,
    /// The share of tasks whose repeats did not all choose alike.
    pub repeat_flips: Option<f64>,
    /// The standard deviation of its total from one repeat to the next.
    pub repeat_deviation: Option<f64>,
}

#[derive(Serialize)]
pub struct PairRow {
    pub a: String,
    pub b: String,
    pub tasks: usize,
    /// The share of tasks on which they chose alike.
    pub agreement: Option<f64>,
    /// Of their being right.
    pub correlation: Option<f64>,
}

/// The score of the whole jury, or of every jury of five that could be seated from it.
#[derive(Serialize)]
pub struct TrimRow {
    pub jury_size: usize,
    /// At each end.
    pub trimmed: usize,
    pub juries: usize,
    pub score: f64,
    pub lowest: f64,
    pub highest: f64,
    pub deviation: Option<f64>,
}

#[derive(Serialize)]
pub struct PositionRow {
    pub third: &'static str,
    pub tasks: usize,
    pub selection: f64,
    pub selection_low: f64,
    pub selection_high: f64,
}

#[derive(Serialize)]
pub struct RankRow {
    pub a: String,
    pub b: String,
    pub surfaces: usize,
    pub kendall_tau: Option<f64>,
}

/// The share of right ballots, with tasks as the sample.
#[derive(Clone, Copy, Serialize)]
pub struct Accuracy {
    pub value: f64,
    pub interval: [f64; 2],
    pub tasks: usize,
}

impl Accuracy {
    /// Each credit is one task's, from 0 to 1.
    pub fn of(credits: impl IntoIterator<Item = f64>) -> Option<Self> {
        use crate::score::statistics::{mean, wilson};
        let credits = Vec::from_iter(credits);
        let (tasks, share) = (credits.len(), mean(credits)?);
        let interval = wilson(share, tasks as f64).map(percent);
        Some(Self { value: percent(share), interval, tasks })
    }
}

pub(super) fn percent(share: f64) -> f64 {
    crate::score::statistics::rounded(100.0 * share)
}
