//! The constants of a fingerprint. docs/pact.md states them, and a test holds it to that.

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Raise this when a measurement, weight or threshold changes.
pub const RUBRIC: &str = "1";
/// A criterion is met from this value on.
pub const PASS: f64 = 0.7;
const USABLE: usize = 10;
const ROBUST: usize = 50;
const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

/// A certification tier.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
pub enum Tier {
    Unrated,
    Bronze,
    Silver,
    Gold,
    Platinum,
}

/// How far the number of pacts lets a fingerprint be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Maturity {
    Early,
    Usable,
    Robust,
}

/// What a record has, or what a tier needs.
#[derive(Clone, Copy)]
pub struct TierFigures {
    pub score: u32,
    pub pacts: usize,
    /// The pacts that were not self-reported.
    pub observed: usize,
    pub coverage: u32,
}

pub const TIERS: [(Tier, TierFigures); 4] = [
    (Tier::Bronze, TierFigures { score: 500, pacts: 3, observed: 0, coverage: 25 }),
    (Tier::Silver, TierFigures { score: 700, pacts: USABLE, observed: USABLE, coverage: 50 }),
    (Tier::Gold, TierFigures { score: 850, pacts: 25, observed: 25, coverage: 75 }),
    (Tier::Platinum, TierFigures { score: 950, pacts: ROBUST, observed: ROBUST, coverage: 90 }),
];

impl TierFigures {
    pub fn tier(self) -> Tier {
        let reached = TIERS.iter().take_while(|(_, needed)| self.lacks(*needed).is_empty());
        reached.last().map_or(Tier::Unrated, |(tier, _)| *tier)
    }

    pub fn lacks(self, needed: Self) -> Vec<String> {
        let lacks = [
            (self.score < needed.score, format!("a score of {}", needed.score)),
            (self.pacts < needed.pacts, format!("{} pacts", needed.pacts)),
            (
                self.observed < needed.observed.min(self.pacts),
                format!("{} pacts that are not self-reported", needed.observed),
            ),
            (
                self.coverage < needed.coverage,
                format!("{}% of the weight measured", needed.coverage),
            ),
        ];
        lacks.into_iter().filter_map(|(is_lacking, what)| is_lacking.then_some(what)).collect()
    }
}

impl Maturity {
    pub fn of(pacts: usize) -> Self {
        match pacts {
            ..USABLE => Self::Early,
            USABLE..ROBUST => Self::Usable,
            _ => Self::Robust,
        }
    }
}

/// A point for each whole week after the first.
pub fn decay(idle: SignedDuration) -> u32 {
    (idle.as_secs() / WEEK.as_secs() - 1).clamp(0, 1000) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::opt_in::pact::Dimension;

    #[test]
    fn a_tier_needs_each_of_its_thresholds() {
        let mut below = Tier::Unrated;
        for (tier, at) in TIERS {
            assert_eq!(at.tier(), tier);
            let short = [
                TierFigures { score: at.score - 1, ..at },
                TierFigures { pacts: at.pacts - 1, observed: at.observed.saturating_sub(1), ..at },
                TierFigures { coverage: at.coverage - 1, ..at },
            ];
            assert_eq!(short.map(TierFigures::tier), [below; 3]);
            below = tier;
        }
        let best = TIERS[3].1;
        let tiers = [0, 9, 10, 49].map(|observed| TierFigures { observed, ..best }.tier());
        assert_eq!(tiers, [Tier::Bronze, Tier::Bronze, Tier::Silver, Tier::Gold]);
    }

    #[test]
    fn a_point_is_lost_for_each_week_after_seven_idle_days() {
        let hours = [-1, 0, 7 * 24, 14 * 24 - 1, 14 * 24, 91 * 24];
        assert_eq!(hours.map(SignedDuration::from_hours).map(decay), [0, 0, 0, 0, 1, 12]);
    }

    #[test]
    fn it_is_usable_from_10_pacts_and_robust_from_50() {
        use Maturity::*;
        assert_eq!([9, 10, 49, 50].map(Maturity::of), [Early, Usable, Usable, Robust]);
    }

    #[test]
    fn the_manual_states_these_weights_and_tiers() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/pact.md")).unwrap();
        let weights = Dimension::ALL.map(|it| format!("| {} | {} |", it.name(), it.weight()));
        let tiers = TIERS.map(|(tier, at)| {
            format!("| {tier:?} | {} | {} | {}% |", at.score, at.pacts, at.coverage)
        });
        for row in weights.iter().chain(&tiers) {
            assert!(manual.contains(row), "{row}");
        }
        assert_eq!(Dimension::ALL.map(Dimension::weight).iter().sum::<u32>(), 100);
    }
}
