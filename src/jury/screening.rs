//! Polling an embedded judge: it calls the best-ranked tool, or nothing when that ranks too low.

use std::sync::{Arc, Mutex};

use indicatif::ProgressBar;

use super::hearing::Hearing;
use super::judge::Testimony;
use super::thresholds::Thresholds;
use super::{Ballot, matching};
use crate::error::Result;
use crate::model::embedded::{Contest, Pick, Ranker};
use crate::suite::View;

pub async fn ask(
    judge: &str,
    ranker: &Arc<Ranker>,
    thresholds: Thresholds,
    hearing: &Hearing<'_>,
    bar: &ProgressBar,
) -> Result<Testimony> {
    let Hearing { tools, tasks, placings, repeats, .. } = hearing;
    let (mut contests, mut asked) = (Vec::new(), Vec::new());
    for view in View::ALL.into_iter().filter(|view| tasks.iter().any(|task| task.view == *view)) {
        let texts = view.texts_for(tools, tasks);
        for placing in placings {
            let here = || placing.tasks.iter().copied().filter(|task| tasks[*task].view == view);
            asked.extend(here().map(|task| (task, placing)));
            let requests = here().map(|task| tasks[task].request.clone()).collect();
            contests.push(Contest {
                requests,
                texts: placing.tools.iter().map(|tool| texts[*tool].clone()).collect(),
            });
        }
    }
    let mut answers: Vec<_> = asked.into_iter().zip(rank(ranker, contests, bar).await?).collect();
    answers.sort_by_key(|((task, _), _)| *task);

    let mut ballots = Vec::new();
    for ((task, placing), pick) in answers {
        let task = &tasks[task];
        let mut ballot = Ballot::blank(judge, task, 0);
        let is_sure = |pick: &Pick| f64::from(pick.score) >= thresholds.of(task.view);
        ballot.tool =
            pick.filter(is_sure).map(|pick| tools[placing.tools[pick.index]].name().into());
        ballot.outcome = matching::by_choice(&ballot, task);
        ballots.extend((0..*repeats).map(|repeat| Ballot { repeat, ..ballot.clone() }));
    }
    Ok(Testimony { ballots, ..Testimony::default() })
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
