//! Verdicts, fingerprints, and two fingerprints side by side.

pub mod comparison;
mod fingerprint;
pub mod verdict;

use super::plot::Dot;
use super::sheet::{Line, gauge};
use crate::pact::measure::Estimate;

fn percent(estimate: &Estimate, absent: &str) -> Line {
    gauge(
        estimate.value.map(|it| 100.0 * it),
        estimate.interval.map(|it| it.map(|end| 100.0 * end)),
        absent,
    )
}

fn dot(label: String, estimate: &Estimate) -> Option<Dot> {
    Some(Dot {
        label,
        value: 100.0 * estimate.value?,
        range: estimate.interval?.map(|end| 100.0 * end),
    })
}
