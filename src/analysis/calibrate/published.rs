//! Our verdicts on recorded answers, beside those that the leaderboard published.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

use super::recorded::model_folders;
use crate::analysis::labelled::{self, CATEGORIES};
use crate::analysis::study::Case;
use crate::base::{Error, Result};
use crate::jury::{Ballot, Outcome};

#[derive(Serialize)]
pub struct Check {
    pub category: &'static str,
    pub verdicts: usize,
    pub agreed: usize,
    pub differences: Vec<Disagreement>,
}

#[derive(Serialize)]
pub struct Disagreement {
    pub judge: String,
    pub item: String,
    /// Whether the leaderboard counted it right.
    pub published: bool,
    pub outcome: Outcome,
    pub reason: String,
}

/// A score file lists a model's failures after its first line, each by its item's line number or id.
pub fn check(folder: &Path, case: &Case) -> Result<Vec<Check>> {
    let folders: HashMap<_, _> = model_folders(folder).into_iter().collect();
    let of_category = |(category, [new, old]): (&'static str, [&str; 2])| {
        let is_here = |wants_call: bool| wants_call == (category == "multiple");
        let tasks = case.suite.tasks.iter().filter(|task| is_here(task.expect.tool.is_some()));
        let ids: HashSet<_> = tasks.map(|task| &task.id).collect();
        let mut check = Check { category, verdicts: 0, agreed: 0, differences: Vec::new() };
        for judge in &case.jury.judges {
            let lacking = || {
                Error::input(format!("has no folder for `{}`", judge.id)).about(folder.display())
            };
            let path = labelled::find(
                folders.get(&judge.id).ok_or_else(lacking)?,
                &[&format!("{new}_score.json"), &format!("{old}_score.json")],
            )?;
            let failures = labelled::rows(&path)?;
            let failures: HashMap<_, _> = failures
                .iter()
                .filter_map(|row| Some((index_in(&row["id"])?, row["error"][0].as_str())))
                .collect();
            let own = case.ballots.iter().filter(|ballot| ballot.judge == judge.id);
            for ballot in own.filter(|ballot| ids.contains(&ballot.task)) {
                let failure =
                    index_in(&ballot.task.as_str().into()).and_then(|index| failures.get(&index));
                check.verdicts += 1;
                if failure.is_none() == (ballot.outcome == Outcome::Right) {
                    check.agreed += 1;
                } else {
                    check.differences.push(disagreement(ballot, failure.copied()));
                }
            }
        }
        Ok(check)
    };
    CATEGORIES.into_iter().map(of_category).collect()
}

/// Line 8 and `multiple_7` are the same item.
fn index_in(id: &serde_json::Value) -> Option<u64> {
    id.as_u64()
        .and_then(|line| line.checked_sub(1))
        .or_else(|| id.as_str()?.rsplit('_').next()?.parse().ok())
}

fn disagreement(ballot: &Ballot, failure: Option<Option<&str>>) -> Disagreement {
    let reason = match failure {
        Some(_) if !ballot.further_calls.is_empty() => {
            "it made several calls, and the first is right".into()
        }
        Some(error) => format!("published: {}", error.unwrap_or("no reason")),
        None => match (&ballot.reason, &ballot.tool) {
            (Some(reason), _) => reason.clone(),
            (None, Some(tool)) => format!("it called `{tool}`"),
            (None, None) => String::new(),
        },
    };
    Disagreement {
        judge: ballot.judge.clone(),
        item: ballot.task.clone(),
        published: failure.is_none(),
        outcome: ballot.outcome,
        reason,
    }
}
