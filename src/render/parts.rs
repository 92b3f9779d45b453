//! A score's tasks by origin and by tag, and those that must pass and did not.

use super::sheet::{Block, Section, gauge, name, own, quote};
use crate::base::text::clip;
use crate::report::Report;
use crate::score::Part;

pub fn failed(report: &Report) -> Section {
    let tasks = report.suite.tasks.iter().filter(|task| task.must_pass);
    let failed = tasks.filter(|task| report.score.must_pass_failed.contains(&task.id));
    let lines =
        failed.map(|it| name(&it.id).own(": \"").then(quote(clip(&it.request, 120))).own("\""));
    Section::new("Tasks that must pass, and failed", [Block::List(lines.collect())])
}

/// Of the tags, the `most` with the lowest results.
pub fn section(report: &Report, most: usize) -> Section {
    let row =
        |label, part: Part| [label, own(part.tasks), gauge(Some(part.right), None, "").own("%")];
    let mut tags = Vec::from_iter(&report.score.tags);
    tags.sort_by(|a, b| a.1.right.total_cmp(&b.1.right));
    let tags = tags.into_iter().take(most).map(|(tag, part)| row(own("tagged ").name(tag), *part));
    let rows = report.score.parts.named().map(|(label, part)| row(own(label), part)).chain(tags);
    let is_beside = report
        .suite
        .tasks
        .iter()
        .any(|task| !task.is_in_the_score() && !task.expect.steps.is_empty());
    let notes = [
        (
            is_beside,
            "The writer's tasks of several steps are not checked, and are no part of the score.",
        ),
        (
            report.score.parts.observed.is_some(),
            "An observed task expects what an agent was logged to do, which may have been wrong.",
        ),
    ];
    let notes =
        notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| Block::Note(own(note)));
    Section::new(
        "By kind of task",
        [Block::table(["Tasks", "Number", "Right"], rows)].into_iter().chain(notes),
    )
}
