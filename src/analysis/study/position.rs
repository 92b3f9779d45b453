//! Whether a tool's place in the list changes how often it is chosen.

use indexmap::IndexMap;

use super::statistics::slope_within;
use super::types::percent;
use super::{Accuracy, Case, PositionRow};
use crate::jury::Ballot;
use crate::score::statistics::{Z, mean};

/// Selection by third of the list, and the effect within tools with its interval.
pub fn effect(case: &Case, sheet: &[Vec<Vec<&Ballot>>]) -> (Vec<PositionRow>, Option<[f64; 3]>) {
    // Ballots on one task are correlated, so each task is one point.
    let mut by_tool = IndexMap::<_, Vec<_>>::new();
    for (index, task) in case.suite.tasks.iter().enumerate() {
        let cast = sheet.iter().flat_map(|judge| &judge[index]);
        let placed: Vec<_> = cast
            .filter_map(|ballot| Some((case.position(ballot)?, ballot.outcome.is_right_choice())))
            .collect();
        let point = mean(placed.iter().map(|(place, _)| *place))
            .zip(mean(placed.iter().map(|(_, chose)| f64::from(*chose))));
        if let Some(point) = point {
            by_tool.entry(&task.expect.tool).or_default().push(point);
        }
    }
    let row = |(index, third): (usize, &'static str)| {
        let points = by_tool.values().flatten();
        let here = points.filter(|(place, _)| ((3.0 * place) as usize).min(2) == index);
        let Accuracy { value: selection, interval: [selection_low, selection_high], tasks } =
            Accuracy::of(here.map(|(_, credit)| *credit))?;
        Some(PositionRow { third, tasks, selection, selection_low, selection_high })
    };
    let rows = ["first", "middle", "last"].into_iter().enumerate().filter_map(row).collect();
    let slope = slope_within(&Vec::from_iter(by_tool.into_values()));
    (rows, slope.map(|(slope, error)| [slope, slope - Z * error, slope + Z * error].map(percent)))
}
