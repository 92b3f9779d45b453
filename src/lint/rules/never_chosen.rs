use super::prelude::*;
use crate::jury::{Ballot, Outcome};
use crate::suite::Task;

pub static RULE: Rule = Rule {
    id: "never-chosen",
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "a tool that no judge chose on any of its three or more tasks",
    why: "An agent will not find it.",
    fix: "Use the words that a user would, in the name and in the first sentence.",
    yields_to: &["search-misses"],
    check: Check::Observed(check),
    ..Rule::USUAL
};

const FEWEST_TASKS: usize = 3;

fn check(seen: &Observation) -> Vec<Finding> {
    let findings =
        seen.tools().filter(|(_, cast)| is_never_chosen(cast)).filter_map(|(tool, cast)| {
            let rivals = seen.draws.iter().filter(|draw| draw.expected == Some(tool));
            let mut evidence =
                format!("none of {} on its tasks chose it", text::count(cast.len(), "ballot"));
            if let Some(draw) = rivals.max_by_key(|draw| draw.ballots.len()) {
                evidence +=
                    &format!("; {} went to `{}`", draw.ballots.len(), text::clip(draw.chosen, 80));
            }
            Some(seen.finding(tool, "", evidence)?.seen_in(cast.iter().map(|(_, ballot)| *ballot)))
        });
    findings.collect()
}

/// Garbage from every judge says nothing about the tool.
pub(super) fn is_never_chosen(cast: &[(&Task, &Ballot)]) -> bool {
    let ballots = || cast.iter().map(|(_, ballot)| *ballot);
    distinct_tasks(ballots().filter(|ballot| ballot.outcome != Outcome::Malformed)) >= FEWEST_TASKS
        && !ballots().any(has_right_choice)
}
