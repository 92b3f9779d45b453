//! Confusion between the sources of one surface.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::scorer::Scorer;
use super::statistics::{mean, rounded};
use super::{Evidence, OriginScore, ToolScore};

pub fn scores<'a>(
    evidence: &Evidence<'a>,
    scorer: &Scorer<'a>,
    tools: &[ToolScore],
) -> Vec<OriginScore> {
    let declared = evidence.surface.callable();
    let origin_of: HashMap<_, _> =
        declared.iter().map(|tool| (tool.name(), tool.origin())).collect();
    let kept: Vec<_> = scorer.kept().collect();
    let mut by_origin = IndexMap::<_, Vec<_>>::new();
    for (tool, figures) in declared.into_iter().zip(tools) {
        let Some(origin) = tool.origin() else { continue };
        let tasks = scorer.tally.tasks_of(tool.name());
        let ballots = kept
            .iter()
            .flat_map(|judge| tasks.iter().flat_map(|task| scorer.tally.cast(*judge, *task)));
        let is_foreign = |chosen: &str| origin_of.get(chosen) != Some(&Some(origin));
        let lost = mean(
            ballots.map(|ballot| 100.0 * f64::from(ballot.tool.as_deref().is_some_and(is_foreign))),
        );
        by_origin.entry(origin).or_default().push((figures.selection, lost));
    }
    let scores = by_origin.into_iter().map(|(name, tools)| OriginScore {
        name: name.into(),
        tools: tools.len(),
        selection: mean(tools.iter().filter_map(|(selection, _)| *selection)).map(rounded),
        lost_to_others: mean(tools.iter().filter_map(|(_, lost)| *lost)).map(rounded),
    });
    scores.collect()
}
