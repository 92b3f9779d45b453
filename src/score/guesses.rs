//! What the guesses cost, and whether the check is enough to grade on.

use std::collections::HashMap;

use super::scorer::Scorer;
use super::statistics::rounded;
use super::tally::Judged;
use super::{Evidence, Guesses, OpenQuestion, Rubric, Unsettled, Withheld};

/// `None` for a suite that has no generated task to check.
pub fn compute(evidence: &Evidence, scorer: &Scorer) -> Option<Guesses> {
    let marks = Some(&scorer.tally.marks).filter(|marks| marks.generated > 0)?;
    let mut costs = HashMap::<_, f64>::new();
    for (task, category, weight) in scorer.task_weights() {
        let Some(mark) = marks.unsettled.get(&task).filter(|it| category.is_voided_by(it.open))
        else {
            continue;
        };
        let causes =
            mark.subjects.keys().filter(|it| it.is_choice() || category == Judged::Arguments);
        let causes = Vec::from_iter(causes);
        causes.iter().for_each(|it| *costs.entry(*it).or_default() += weight / causes.len() as f64);
    }
    let priced = marks.questions().into_iter().map(|(subject, question)| OpenQuestion {
        points: rounded(scorer.points(costs.get(subject).copied().unwrap_or(0.0))),
        question,
    });
    let mut questions = Vec::from_iter(priced);
    questions.sort_by(|a, b| b.points.total_cmp(&a.points));

    let trusting = Rubric { is_checked: false, ..*evidence.rubric };
    let unsettled = marks.unsettled.values();
    Some(Guesses {
        value_with_guesses: super::value(&Evidence { rubric: &trusting, ..*evidence }),
        unchecked: marks.unchecked,
        unsettled: unsettled
            .map(|it| Unsettled { task: it.task.id.clone(), open: it.open })
            .collect(),
        questions,
    })
}

/// A screening is no grade, so there is none to withhold.
pub fn withheld(evidence: &Evidence, scorer: &Scorer) -> Option<Withheld> {
    let Evidence { suite, jury, rubric, .. } = *evidence;
    let marks = &scorer.tally.marks;
    let calls = suite.tasks.iter().filter(|task| task.expect.tool.is_some()).count();
    if marks.generated == 0 || jury.judges.iter().any(|judge| !judge.fills_arguments) {
        None
    } else if marks.unchecked as f64 / marks.generated as f64 > rubric.max_missing {
        Some(Withheld::Unchecked)
    } else {
        suite.check.as_ref().filter(|it| it.lost_tasks > calls).map(|_| Withheld::TooFewTasks)
    }
}
