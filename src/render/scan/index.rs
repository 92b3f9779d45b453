//! A report's tasks, ballots and defects, sorted by tool.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::jury::{Ballot, Outcome};
use crate::lint::Defect;
use crate::report::Report;
use crate::score::{Standing, ToolScore};
use crate::suite::Task;
use crate::suite::check::Open;

pub const NO_CALL: &str = "(no call)";

pub struct ReportIndex<'a> {
    pub report: &'a Report,
    pub unsettled: HashMap<&'a str, Open>,
    kept: HashSet<&'a str>,
    positions: HashMap<&'a str, usize>,
    tasks: HashMap<Option<&'a str>, Vec<&'a Task>>,
    ballots: HashMap<&'a str, Vec<&'a Ballot>>,
    defects: HashMap<Option<&'a str>, Vec<&'a Defect>>,
}

impl<'a> ReportIndex<'a> {
    pub fn new(report: &'a Report) -> Self {
        let kept = report.score.judges.iter().filter(|judge| judge.standing == Standing::Kept);
        let defects = report.defects.iter().sorted_by_key(|defect| defect.severity);
        Self {
            report,
            unsettled: report.score.unsettled(),
            kept: kept.map(|judge| &*judge.id).collect(),
            positions: report.score.tools.iter().map(|tool| &*tool.name).zip(0..).collect(),
            tasks: report.suite.tasks.iter().into_group_map_by(|task| task.expect.tool.as_deref()),
            ballots: report.ballots.iter().into_group_map_by(|ballot| &*ballot.task),
            defects: defects.into_group_map_by(|defect| defect.tool.as_deref()),
        }
    }

    pub fn is_kept(&self, ballot: &Ballot) -> bool {
        self.kept.contains(&*ballot.judge)
    }

    /// `None` stands for the no-call tasks.
    pub fn tasks(&self, tool: Option<&'a str>) -> &[&'a Task] {
        self.tasks.get(&tool).map_or(&[], Vec::as_slice)
    }

    pub fn ballots(&self, task: &Task) -> &[&'a Ballot] {
        self.ballots.get(&*task.id).map_or(&[], Vec::as_slice)
    }

    /// Those that count in the score.
    pub fn counted(&self, task: &Task) -> impl Iterator<Item = &'a Ballot> + use<'_, 'a> {
        let cast = self.ballots(task).iter().copied();
        cast.filter(|ballot| self.is_kept(ballot) && ballot.outcome != Outcome::Unscored)
    }

    /// Those that count, on all the tasks of a tool.
    pub fn counted_for(&self, tool: Option<&'a str>) -> impl Iterator<Item = &'a Ballot> {
        let scored = self.tasks(tool).iter().filter(|task| task.is_in_the_score());
        scored.flat_map(|task| self.counted(task))
    }

    /// What is open in each of a tool's unsettled tasks.
    pub fn open_for(&self, tool: Option<&'a str>) -> impl Iterator<Item = Open> {
        self.tasks(tool).iter().filter_map(|task| self.unsettled.get(&*task.id).copied())
    }

    /// How many of a task's counted ballots are right, and how many there are.
    pub fn tally(&self, task: &Task) -> (usize, usize) {
        let right = self.counted(task).filter(|ballot| ballot.outcome == Outcome::Right).count();
        (right, self.counted(task).count())
    }

    /// How many of a task's counted searches found its tool, and how many there are. `None` if it is no search for a tool.
    pub fn found(&self, task: &Task) -> Option<(usize, usize)> {
        let found = self.counted(task).filter(|ballot| ballot.has_found(task)).count();
        (self.is_search(task) && task.expect.tool.is_some())
            .then(|| (found, self.counted(task).count()))
    }

    pub fn is_search(&self, task: &Task) -> bool {
        self.ballots(task).iter().any(|ballot| ballot.ranked.is_some())
    }

    /// The gravest first.
    pub fn defects(&self, tool: &'a str) -> &[&'a Defect] {
        self.defects.get(&Some(tool)).map_or(&[], Vec::as_slice)
    }

    /// The id of a tool's row on the page.
    pub fn anchor(&self, tool: Option<&str>) -> String {
        tool.and_then(|tool| self.positions.get(tool))
            .map_or("no-call".into(), |at| format!("tool-{at}"))
    }

    pub fn worst_first(&self) -> Vec<&'a ToolScore> {
        let mut tools = Vec::from_iter(&self.report.score.tools);
        match self.report.score.screening {
            true => tools.sort_by(|a, b| a.declaration.total_cmp(&b.declaration)),
            false => tools.sort_by(ToolScore::worst_first),
        }
        tools
    }
}
