//! A report's tasks, ballots and defects, sorted by tool.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::jury::{Ballot, Outcome};
use crate::lint::Defect;
use crate::report::Report;
use crate::score::{Standing, ToolScore};
use crate::suite::check::Open;
use crate::suite::{Leeway, Matcher, Mistake, Task};
use crate::surface::Surface;

pub const NO_CALL: &str = "(no call)";

pub struct ReportIndex<'a> {
    pub report: &'a Report,
    pub unsettled: HashMap<&'a str, Open>,
    kept: HashSet<&'a str>,
    pub surface: Surface,
    mistakes: HashMap<*const Ballot, Vec<Mistake>>,
    tasks: HashMap<Option<&'a str>, Vec<&'a Task>>,
    ballots: HashMap<&'a str, Vec<&'a Ballot>>,
    defects: HashMap<Option<&'a str>, Vec<&'a Defect>>,
}

impl<'a> ReportIndex<'a> {
    pub fn new(report: &'a Report) -> Self {
        let kept = report.score.judges.iter().filter(|judge| judge.standing == Standing::Kept);
        let defects = report.defects.iter().sorted_by_key(|defect| defect.severity);
        let surface = report.to_surface();
        Self {
            report,
            unsettled: report.score.unsettled(),
            kept: kept.map(|judge| &*judge.id).collect(),
            mistakes: mistakes(report, &surface),
            surface,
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

    /// Each top-level parameter that a ballot got wrong.
    pub fn mistakes(&self, ballot: &'a Ballot) -> &[Mistake] {
        self.mistakes.get(&std::ptr::from_ref(ballot)).map_or(&[], Vec::as_slice)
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

/// The id of a tool's row on the page. `None` stands for the no-call tasks.
pub fn tool_anchor(tool: Option<&str>) -> String {
    tool.map_or("no-call".into(), |name| anchor("tool", name))
}

/// Distinct for distinct names, and with no character that an address would encode.
pub fn anchor(kind: &str, name: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    format!("{kind}-{}", utf8_percent_encode(name, ENCODED).to_string().replace('%', "~"))
}

fn mistakes(report: &Report, surface: &Surface) -> HashMap<*const Ballot, Vec<Mistake>> {
    let matcher = Matcher::new(surface, report.rubric.formulas().matching);
    let tasks: HashMap<_, _> = report.suite.tasks.iter().map(|task| (&task.id, task)).collect();
    let of_ballot = |ballot: &Ballot| {
        let (task, tool) = (tasks.get(&ballot.task)?, ballot.tool.as_ref()?);
        let found = matcher.mistakes(
            Leeway::of_task(task),
            &task.expect,
            tool,
            ballot.arguments.as_ref()?,
        )?;
        Some((std::ptr::from_ref(ballot), found))
    };
    report
        .ballots
        .iter()
        .filter(|it| it.outcome == Outcome::WrongArguments)
        .filter_map(of_ballot)
        .collect()
}
