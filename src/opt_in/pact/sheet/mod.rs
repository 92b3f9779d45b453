//! Verdicts, fingerprints, and two fingerprints side by side.

pub mod comparison;
mod fingerprint;
pub mod verdict;

use super::measure::Estimate;
use crate::render::plot::Dot;
use crate::render::sheet::{Line, gauge};

fn percent(estimate: &Estimate, absent: &str) -> Line {
    let interval = estimate.interval.map(|it| it.map(|end| 100.0 * end));
    gauge(estimate.value.map(|it| 100.0 * it), interval, absent)
}

fn dot(label: String, estimate: &Estimate) -> Option<Dot> {
    let range = estimate.interval?.map(|end| 100.0 * end);
    Some(Dot { label, value: 100.0 * estimate.value?, range })
}
