//! What a client's search, and the other servers beside the surface, did to its calls.

use std::collections::HashSet;

use itertools::Itertools;

use super::scorer::Scorer;
use super::statistics::{mean, rounded};
use super::{Beside, Crossing, Evidence, Retrieval};
use crate::jury::Ballot;
use crate::suite::{Kind, Task};
use crate::surface::client::ClientView;

type Cast<'a> = Vec<(&'a Task, &'a Ballot)>;

/// The kept judges' ballots on some of the call tasks.
fn cast<'a>(evidence: &Evidence<'a>, scorer: &Scorer<'a>, holds: fn(&Task) -> bool) -> Cast<'a> {
    let tasks = evidence
        .suite
        .tasks
        .iter()
        .enumerate()
        .filter(|(_, it)| it.expect.tool.is_some() && holds(it));
    let pairs = tasks.cartesian_product(scorer.kept().collect_vec());
    pairs
        .flat_map(|((at, task), judge)| {
            scorer.tally.cast(judge, at).iter().map(move |it| (task, *it))
        })
        .collect()
}

fn share(holds: impl Iterator<Item = bool>) -> Option<f64> {
    mean(holds.map(f64::from)).map(|share| rounded(100.0 * share))
}

pub fn retrieval<'a>(evidence: &Evidence<'a>, scorer: &Scorer<'a>) -> Option<Retrieval> {
    evidence.surface.setting.client.as_ref()?.search.as_ref()?;
    let view = ClientView::of(evidence.surface);
    view.index.as_ref().filter(|_| evidence.jury.judges.iter().all(|it| it.fills_arguments))?;
    let cast = cast(evidence, scorer, Task::is_in_the_score);
    let is_found = |(task, ballot): &&(&Task, &Ballot)| ballot.has_seen_answer(task, &view);
    let missed = cast.iter().filter(|(_, ballot)| !ballot.outcome.is_right_choice());
    let (seen, unseen): (Vec<_>, Vec<_>) = missed.partition(is_found);
    let never_searched = unseen.iter().filter(|(_, ballot)| ballot.searches.is_empty()).count();
    Some(Retrieval {
        ballots: cast.len(),
        found: share(cast.iter().map(|it| is_found(&it)))?,
        never_searched,
        not_found: unseen.len() - never_searched,
        not_chosen: seen.len(),
    })
}

pub fn beside<'a>(evidence: &Evidence<'a>, scorer: &Scorer<'a>) -> Option<Beside> {
    let theirs: HashSet<_> = evidence.surface.setting.beside.iter().map(|it| it.name()).collect();
    let crossed = |cast: Cast, to_theirs: bool| {
        let went =
            |ballot: &Ballot| ballot.tool.clone().filter(|it| theirs.contains(&**it) == to_theirs);
        let pairs =
            cast.iter().filter_map(|(task, ballot)| task.expect.tool.clone().zip(went(ballot)));
        let counted = pairs
            .counts()
            .into_iter()
            .sorted()
            .sorted_by_key(|(_, count)| std::cmp::Reverse(*count));
        let crossings =
            counted.map(|((expected, chosen), ballots)| Crossing { expected, chosen, ballots });
        (share(cast.iter().map(|(_, ballot)| went(ballot).is_some())), crossings.collect_vec())
    };
    (!theirs.is_empty()).then(|| {
        let (lost, lost_calls) = crossed(cast(evidence, scorer, Task::is_in_the_score), true);
        let (taken, taken_calls) =
            crossed(cast(evidence, scorer, |it| it.kind == Some(Kind::Theirs)), false);
        Beside { lost, lost_calls, taken, taken_calls }
    })
}
