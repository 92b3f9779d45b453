//! Polling an embedded judge: it calls the best-ranked tool, or nothing when that ranks too low.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use indicatif::ProgressBar;

use super::judge::Testimony;
use super::thresholds::Thresholds;
use super::{Ballot, matching};
use crate::error::Result;
use crate::model::embedded::{Contest, Pick, Ranker};
use crate::suite::{Suite, View};
use crate::surface::Surface;

pub async fn ask(
    judge: &str,
    ranker: &Arc<Ranker>,
    thresholds: Thresholds,
    surface: &Surface,
    suite: &Suite,
    bar: &ProgressBar,
) -> Result<Testimony> {
    let tools = surface.callable();
    let mut tasks: Vec<_> = suite.tasks.iter().enumerate().collect();
    tasks.sort_by_key(|(_, task)| task.view);
    let contest = |tasks: &[(usize, &crate::suite::Task)]| Contest {
        requests: tasks.iter().map(|(_, task)| task.request.clone()).collect(),
        texts: View::texts(tasks[0].1.view, &tools),
    };
    let contests = tasks.chunk_by(|a, b| a.1.view == b.1.view).map(contest).collect();
    let picks = rank(ranker, contests, bar).await?;

    let mut ballots = vec![None; tasks.len()];
    for ((index, task), pick) in tasks.into_iter().zip(picks) {
        let mut ballot = Ballot::blank(judge, task, 0);
        let is_sure = |pick: &Pick| f64::from(pick.score) >= thresholds.of(task.view);
        ballot.tool = pick.filter(is_sure).map(|pick| tools[pick.index].name().into());
        ballot.outcome = matching::by_choice(&ballot, task);
        ballots[index] = Some(ballot);
    }
    Ok(Testimony {
        ballots: ballots.into_iter().flatten().collect(),
        served_models: BTreeSet::new(),
    })
}

/// Ranks off the async threads, so that Ctrl-C and the other judges are still served.
pub(super) async fn rank(
    ranker: &Arc<Ranker>,
    contests: Vec<Contest>,
    bar: &ProgressBar,
) -> Result<Vec<Option<Pick>>> {
    let (ranker, bar) = (Arc::clone(ranker), bar.clone());
    let ranked = tokio::task::spawn_blocking(move || {
        let done = Mutex::new(0.0);
        ranker.pick(&contests, &|share| {
            if let (Ok(mut done), Some(length)) = (done.lock(), bar.length()) {
                *done += share;
                bar.set_position((*done * length as f64) as u64);
            }
        })
    });
    ranked.await.unwrap_or_else(|crash| std::panic::resume_unwind(crash.into_panic()))
}
