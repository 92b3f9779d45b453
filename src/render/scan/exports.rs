//! A scan's tasks as test cases, and its figures as tables.

use serde_json::json;

use super::Docket;
use super::docket::NO_CALL;
use crate::jury::Ballot;
use crate::render::format::Table;
use crate::render::junit::{Check, Verdict};
use crate::render::style::label;
use crate::report::Report;
use crate::score::{JudgeScore, ToolScore};
use crate::suite::Task;

/// A task passes when most of the kept judges' ballots on it are right.
pub fn checks(docket: &Docket) -> impl Iterator<Item = Check> {
    docket.report.suite.tasks.iter().map(|task| {
        let ((right, all), cast) = (docket.tally(task), docket.ballots(task));
        let missing = cast.iter().filter(|ballot| ballot.choice().is_none()).count();
        let (result, message) = match (missing, 2 * right > all) {
            (0, is_right) => (
                if is_right { Verdict::Passed } else { Verdict::Failed },
                format!("{right} of {all} kept ballots are right"),
            ),
            _ => (Verdict::Broken, format!("{missing} of {} ballots are missing", cast.len())),
        };
        let answer = |it: &&Ballot| {
            let line = format!(
                "{}: {}, {} {}",
                it.judge,
                it.choice().unwrap_or("(missing)"),
                label(it.outcome),
                it.reason.as_deref().unwrap_or_default()
            );
            line.trim_end().to_owned()
        };
        Check {
            suite: "tasks",
            class: task.expect.tool.as_deref().unwrap_or(NO_CALL).into(),
            name: task.id.clone(),
            result,
            message,
            details: [format!("Request: {}", task.request)]
                .into_iter()
                .chain(cast.iter().map(answer))
                .collect(),
        }
    })
}

pub fn tools(docket: &Docket) -> Table {
    let row = |it: &ToolScore| {
        let rival = it.confused_with.first().map(|rival| &rival.tool);
        json!([
            it.name,
            it.tasks,
            it.selection,
            it.arguments,
            it.declaration,
            docket.defects(&it.name).len(),
            rival
        ])
    };
    Table {
        name: "tools",
        headings: "tool tasks selection arguments declaration defects confused_with",
        rows: docket.report.score.tools.iter().map(row).collect(),
    }
}

pub fn ballots(docket: &Docket) -> Table {
    let row = |task: &Task, it: &Ballot| {
        json!([
            task.id,
            task.request,
            task.expect.tool,
            task.expect.arguments,
            it.judge,
            docket.is_kept(it),
            it.repeat,
            it.status,
            it.tool,
            it.arguments,
            it.outcome,
            it.reason
        ])
    };
    let tasks = docket.report.suite.tasks.iter();
    Table {
        name: "ballots",
        headings: "task request expected_tool expected_arguments judge kept repeat status tool arguments outcome reason",
        rows: tasks
            .flat_map(|task| docket.ballots(task).iter().map(|ballot| row(task, ballot)))
            .collect(),
    }
}

pub fn judges(report: &Report) -> Table {
    let row = |it: &JudgeScore| {
        json!([it.id, it.standing, it.total, it.selection, it.arguments, it.restraint, it.missing])
    };
    Table {
        name: "judges",
        headings: "judge standing total selection arguments restraint missing",
        rows: report.score.judges.iter().map(row).collect(),
    }
}
