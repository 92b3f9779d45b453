//! From a trial's ballots to its verdict.

use indexmap::IndexMap;

use super::{Effect, Trial, Verdict};
use crate::jury::{Ballot, JuryRecord, Status};
use crate::score::paired::{self, Difference};
use crate::score::{Evidence, Rubric};
use crate::suite::Suite;
use crate::surface::Surface;

impl Trial {
    /// `ballots` are those without the rewrite of `tool`, and those with it.
    pub fn judge(
        rubric: &Rubric,
        surface: &Surface,
        tool: &str,
        suite: Suite,
        jury: JuryRecord,
        ballots: [Vec<Ballot>; 2],
    ) -> Self {
        let [first, second] = [0, 1].map(|run| Evidence {
            rubric,
            surface,
            suite: &suite,
            jury: &jury,
            ballots: &ballots[run],
            defects: &[],
        });
        let mut by_tool = IndexMap::<_, Vec<_>>::new();
        for shift in paired::shifts_trimmed_apart(&first, &second) {
            by_tool.entry(suite.tasks[shift.task].expect.tool.as_deref()).or_default().push(shift);
        }
        let net = Difference::of(by_tool.values().flatten().copied());
        let gain = by_tool.shift_remove(&Some(tool)).and_then(Difference::of);
        let effect = |(tool, shifts): (Option<&str>, _)| {
            Some(Effect { tool: tool.map(String::from), difference: Difference::of(shifts)? })
        };
        let neighbours: Vec<_> = by_tool.into_iter().filter_map(effect).collect();

        let complete = ballots.iter().flatten().all(|ballot| ballot.status != Status::Missing);
        let mut all = gain.iter().chain(neighbours.iter().map(|effect| &effect.difference));
        let verdict = if all.any(Difference::is_loss) {
            Verdict::Harms
        } else if complete
            && gain.as_ref().is_some_and(Difference::is_gain)
            && net.is_some_and(|net| net.change > 0.0)
        {
            Verdict::Helps
        } else {
            Verdict::NoEvidence
        };
        let [before, after] = ballots;
        Self { verdict, gain, neighbours, complete, jury, tasks: suite.tasks, before, after }
    }
}
