//! Whether each ballot is there once, makes sense, and has the outcome that its answer earns.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::Mismatch;
use crate::jury::{Ballot, Searched, Status};
use crate::model::embedded::FOUND;
use crate::score::Evidence;
use crate::suite::Matcher;
use crate::surface::client::ClientView;

pub fn check(evidence: &Evidence, at: &str) -> Vec<Mismatch> {
    let Evidence { surface, suite, jury, ballots, .. } = *evidence;
    let matcher = Matcher::new(surface, evidence.rubric.matching);
    let tasks: HashMap<_, _> = suite.tasks.iter().map(|task| (&task.id, task)).collect();
    let judges: HashMap<_, _> = jury.judges.iter().map(|judge| (&judge.id, judge)).collect();
    let view = (!surface.setting.is_plain()).then(|| ClientView::of(surface));
    let fault = |(index, ballot): (usize, &Ballot)| {
        let wrong = |field: &str, stated: &dyn ToString, wanted: &str| {
            Some(Mismatch::new(format!("{at}/{index}/{field}"), stated.to_string(), wanted))
        };
        let Some(judge) = judges.get(&ballot.judge) else {
            return wrong("judge", &ballot.judge, "a judge of the jury");
        };
        let Some(task) = tasks.get(&ballot.task) else {
            return wrong("task", &ballot.task, "a task of the suite");
        };
        if ballot.repeat >= jury.repeats {
            return wrong("repeat", &ballot.repeat, "a number below the jury's repeats");
        }
        match &ballot.tool {
            Some(tool) if ballot.status != Status::Answered => {
                return wrong("tool", tool, "no tool, as it is not answered");
            }
            Some(tool) if !matcher.declares(tool) => return wrong("tool", tool, "a declared tool"),
            _ => {}
        }
        if let Some(ranked) = &ballot.ranked
            && (ranked.first() != ballot.tool.as_ref() || ranked.len() > FOUND)
        {
            return wrong(
                "ranked",
                &ranked.join(", "),
                "at most five tools, with the ballot's own first",
            );
        }
        for (number, Searched { query, found }) in ballot.searches.iter().enumerate() {
            let again = view.as_ref().map(|view| view.search(query)).unwrap_or_default();
            if again != *found {
                return Some(Mismatch::new(
                    format!("{at}/{index}/searches/{number}/found"),
                    found,
                    again,
                ));
            }
        }
        let is_unseen = |tool: &&String| {
            judge.fills_arguments && view.as_ref().is_some_and(|view| !ballot.has_seen(tool, view))
        };
        if let Some(tool) =
            ballot.earlier_calls.iter().map(|it| &it.tool).chain(&ballot.tool).find(is_unseen)
        {
            return wrong("tool", tool, "a tool that the judge was shown");
        }
        if let Some(call) = ballot.earlier_calls.iter().find(|it| it.arguments.is_none()) {
            return wrong("earlier_calls", &call.tool, "calls with their arguments");
        }
        // Leaving the arguments out must not spare them from being judged.
        let filled = (judge.fills_arguments && ballot.arguments.is_none())
            .then(|| Ballot { arguments: Some(Default::default()), ..ballot.clone() });
        let (outcome, _) = filled.as_ref().unwrap_or(ballot).outcome_under(task, &matcher);
        (outcome != ballot.outcome)
            .then(|| Mismatch::new(format!("{at}/{index}/outcome"), ballot.outcome, outcome))
    };
    let mut mismatches: Vec<_> = ballots.par_iter().enumerate().filter_map(fault).collect();

    let distinct: HashSet<_> =
        ballots.iter().map(|ballot| (&ballot.judge, &ballot.task, ballot.repeat)).collect();
    let wanted = jury.judges.len() * suite.tasks.len() * jury.repeats as usize;
    if [distinct.len(), ballots.len()] != [wanted; 2] {
        let stated = format!("{} ballots, {} of them distinct", ballots.len(), distinct.len());
        mismatches.push(Mismatch::new(
            at,
            stated,
            format!("{wanted}: one for each judge, task and repeat"),
        ));
    }
    let mut expected =
        suite.tasks.iter().flat_map(|task| task.expect.answers()).filter_map(|(tool, _)| tool);
    let undeclared = expected.find(|tool| !matcher.declares(tool));
    mismatches
        .extend(undeclared.map(|tool| Mismatch::new("/suite/tasks", tool, "a declared tool")));
    mismatches
}
