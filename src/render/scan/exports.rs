//! A scan's tasks as test cases, and its figures as tables.

use serde_json::json;

use super::ReportIndex;
use super::index::NO_CALL;
use crate::jury::Ballot;
use crate::render::format::Table;
use crate::render::junit::{Check, Verdict};
use crate::render::questions;
use crate::render::style::label;
use crate::report::Report;
use crate::score::{JudgeScore, ToolScore};
use crate::suite::Task;

/// A task passes when it is settled, and most of the kept judges' ballots on it are right.
pub fn checks(index: &ReportIndex) -> impl Iterator<Item = Check> {
    index.report.suite.tasks.iter().map(|task| {
        let ((right, all), cast) = (index.tally(task), index.ballots(task));
        let missing = cast.iter().filter(|ballot| ballot.choice().is_none()).count();
        let open = index.unsettled.get(&*task.id).copied();
        let (result, message) = match (missing, 2 * right > all) {
            (0, _) if let Some((found, all)) = index.found(task) => (
                if 2 * found > all { Verdict::Passed } else { Verdict::Failed },
                format!("{found} of {all} kept searches found the tool within five"),
            ),
            (0, false) if index.report.score.screening => (
                Verdict::Skipped,
                "embedded judges cannot tell how an agent would answer this".into(),
            ),
            (0, _) if let Some(open) = open => {
                (Verdict::Failed, questions::consequence(open).into())
            }
            (0, is_right) => (
                if is_right { Verdict::Passed } else { Verdict::Failed },
                format!("{right} of {all} kept ballots are right"),
            ),
            _ => (Verdict::Broken, format!("{missing} of {} ballots are missing", cast.len())),
        };
        let answer = |it: &&Ballot| {
            let choice = it.choice().unwrap_or("(missing)");
            let reason = it.reason.as_deref().unwrap_or_default();
            format!("{}: {choice}, {} {reason}", it.judge, label(it.outcome)).trim_end().to_owned()
        };
        let mut details = vec![format!("Request: {}", task.request)];
        details.extend(cast.iter().map(answer));
        Check {
            suite: "tasks",
            class: task.expect.tool.as_deref().unwrap_or(NO_CALL).into(),
            name: task.id.clone(),
            result,
            message,
            details,
        }
    })
}

pub fn tools(index: &ReportIndex) -> Table {
    let row = |it: &ToolScore| {
        let rival = it.confused_with.first().map(|rival| &rival.tool);
        let defects = index.defects(&it.name).len();
        json!([it.name, it.tasks, it.selection, it.arguments, it.declaration, defects, rival])
    };
    Table {
        name: "tools",
        headings: "tool tasks selection arguments declaration defects confused_with",
        rows: index.report.score.tools.iter().map(row).collect(),
    }
}

pub fn ballots(index: &ReportIndex) -> Table {
    let row = |task: &Task, it: &Ballot| {
        let Task { id, request, expect, .. } = task;
        let Ballot { judge, repeat, status, tool, arguments, outcome, reason, .. } = it;
        let (wanted, values, kept) = (&expect.tool, &expect.arguments, index.is_kept(it));
        json!([
            id, request, wanted, values, judge, kept, repeat, status, tool, arguments, outcome,
            reason
        ])
    };
    let tasks = index.report.suite.tasks.iter();
    let rows = tasks.flat_map(|task| index.ballots(task).iter().map(|ballot| row(task, ballot)));
    Table {
        name: "ballots",
        headings: "task request expected_tool expected_arguments judge kept repeat status tool arguments outcome reason",
        rows: rows.collect(),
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

pub fn tags(report: &Report) -> Table {
    let rows = report.score.tags.iter().map(|(tag, part)| json!([tag, part.tasks, part.right]));
    Table { name: "tags", headings: "tag tasks right", rows: rows.collect() }
}
