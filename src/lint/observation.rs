//! A scan's ballots as the rules read them. Every judge's count, trimmed or not.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::Polled;
use super::entry::place;
use super::rule::Finding;
use crate::jury::{Ballot, JuryRecord, Outcome};
use crate::suite::check::{Marks, Question};
use crate::suite::{Leeway, Matcher, Mistake, Task, path};
use crate::surface::Surface;

/// A tool draws another's calls when it gets this share of them, on two tasks or more.
const DRAWN_SHARE: f64 = 0.25;

pub struct Observation<'a> {
    pub surface: &'a Surface,
    pub jury: &'a JuryRecord,
    /// The scored ballots on each tool's tasks, and under `None` those on no-call tasks.
    pub by_expected: IndexMap<Option<&'a str>, Vec<(&'a Task, &'a Ballot)>>,
    pub draws: Vec<Draw<'a>>,
    pub questions: Vec<Question>,
    pub(super) is_checked: bool,
    positions: HashMap<&'a str, usize>,
    matcher: Matcher<'a>,
}

/// Calls that went to one tool, time and again, when another or none was right.
pub struct Draw<'a> {
    pub expected: Option<&'a str>,
    pub chosen: &'a str,
    pub ballots: Vec<&'a Ballot>,
}

impl<'a> Observation<'a> {
    pub fn new(surface: &'a Surface, scan: Polled<'a>) -> Self {
        let marks = if scan.is_checked { Marks::of(scan.suite) } else { Marks::default() };
        // A mistake on an unsettled task has its cause in the open question.
        let settled =
            scan.suite.tasks.iter().enumerate().filter(|(at, _)| !marks.unsettled.contains_key(at));
        // In one of several steps, it may be any step's tool that is at fault.
        let settled =
            settled.filter(|(_, task)| task.expect.steps.is_empty() && task.is_in_the_score());
        let tasks: HashMap<_, _> = settled.map(|(_, task)| (&task.id, task)).collect();
        let mut by_expected = IndexMap::<_, Vec<_>>::new();
        for ballot in scan.ballots.iter().filter(|ballot| ballot.outcome != Outcome::Unscored) {
            if let Some(task) = tasks.get(&ballot.task) {
                by_expected.entry(task.expect.tool.as_deref()).or_default().push((*task, ballot));
            }
        }
        // The order of the ballots means nothing, so it must not reach a finding.
        by_expected.sort_keys();
        for cast in by_expected.values_mut() {
            cast.sort_by_key(|(_, ballot)| (&ballot.task, &ballot.judge, ballot.repeat));
        }
        let draws =
            by_expected.iter().flat_map(|(expected, cast)| draws(*expected, cast)).collect();
        let (positions, matcher) = (surface.positions(), Matcher::new(surface, scan.matching));
        let (Polled { jury, is_checked, .. }, questions) =
            (scan, marks.questions().into_values().collect());
        Self { surface, jury, by_expected, draws, questions, is_checked, positions, matcher }
    }

    pub fn tools(&self) -> impl Iterator<Item = (&'a str, &[(&'a Task, &'a Ballot)])> {
        self.by_expected.iter().filter_map(|(tool, cast)| Some(((*tool)?, cast.as_slice())))
    }

    pub fn finding(&self, tool: &str, pointer: &str, evidence: String) -> Option<Finding> {
        Some(Finding::in_tool(*self.positions.get(tool)?, pointer, evidence))
    }

    /// Where a tool declares a parameter or, if it does not, its schema.
    pub fn place_of(&self, tool: &str, parameter: &str) -> String {
        let tool = self.positions.get(tool).map(|index| &self.surface.tools[*index]);
        let declared = tool.and_then(|tool| tool.parameters().get(parameter).map(place));
        declared.unwrap_or_else(|| "/inputSchema".into())
    }

    pub fn asking(&self, question: &Question) -> Option<Finding> {
        let tool = &self.surface.tools[*self.positions.get(&*question.tool)?];
        let pointer = match &question.parameter {
            None => "/description".into(),
            Some(at) => path::declared(tool, at).map_or("/inputSchema".into(), |it| place(&it)),
        };
        let evidence = format!("{} {}", question.question, question.example());
        self.finding(&question.tool, &pointer, evidence)
    }

    /// For each parameter, the calls to the expected tool that got it wrong.
    pub fn mistakes(
        &self,
        cast: &[(&Task, &'a Ballot)],
    ) -> IndexMap<String, (Mistake, Vec<&'a Ballot>)> {
        let mut found = IndexMap::<_, (_, Vec<_>)>::new();
        for (task, ballot) in cast {
            if ballot.outcome == Outcome::WrongArguments && ballot.tool == task.expect.tool {
                let call = ballot.tool.as_ref().zip(ballot.arguments.as_ref());
                let mistakes = call.and_then(|(tool, given)| {
                    self.matcher.mistakes(Leeway::of_task(task), &task.expect, tool, given)
                });
                for mistake in mistakes.unwrap_or_default() {
                    let entry =
                        found.entry(mistake.parameter.clone()).or_insert((mistake, Vec::new()));
                    entry.1.push(*ballot);
                }
            }
        }
        found.sort_keys();
        found
    }
}

pub fn has_right_choice(ballot: &Ballot) -> bool {
    ballot.outcome.is_right_choice()
}

pub fn distinct_tasks<'a>(ballots: impl IntoIterator<Item = &'a Ballot>) -> usize {
    ballots.into_iter().map(|ballot| &ballot.task).collect::<HashSet<_>>().len()
}

fn draws<'a>(expected: Option<&'a str>, cast: &[(&Task, &'a Ballot)]) -> Vec<Draw<'a>> {
    let mut by_chosen = IndexMap::<_, Vec<_>>::new();
    for (_, ballot) in
        cast.iter().filter(|(task, ballot)| task.omits.is_none() && !has_right_choice(ballot))
    {
        if let Some(chosen) = ballot.tool.as_deref().filter(|tool| Some(*tool) != expected) {
            by_chosen.entry(chosen).or_default().push(*ballot);
        }
    }
    by_chosen.retain(|_, ballots| {
        ballots.len() as f64 >= DRAWN_SHARE * cast.len() as f64
            && distinct_tasks(ballots.iter().copied()) > 1
    });
    by_chosen.into_iter().map(|(chosen, ballots)| Draw { expected, chosen, ballots }).collect()
}
