//! From ballots to each judge's share of right answers.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::statistics::mean;
use super::{Evidence, Rubric};
use crate::jury::{Ballot, Outcome};
use crate::suite::check::{Marks, Open};

/// The categories that judges decide.
#[derive(Clone, Copy, PartialEq)]
pub enum Judged {
    Selection,
    Arguments,
    Restraint,
}

impl Judged {
    pub const ALL: [Self; 3] = [Self::Selection, Self::Arguments, Self::Restraint];

    pub fn weight(self, rubric: &Rubric) -> f64 {
        match self {
            Self::Selection => rubric.weights.selection,
            Self::Arguments => rubric.weights.arguments,
            Self::Restraint => rubric.weights.restraint,
        }
    }

    pub fn is_voided_by(self, open: Open) -> bool {
        open == Open::Tool || self == Self::Arguments
    }

    fn credits(self, outcome: Outcome) -> bool {
        if self == Self::Selection { outcome.is_right_choice() } else { outcome == Outcome::Right }
    }
}

/// The ballots, laid out by judge and task.
pub struct Tally<'a> {
    ballots: Vec<Vec<Vec<&'a Ballot>>>,
    repeats: usize,
    /// The tasks of each tool, and under `None` the no-call tasks.
    strata: IndexMap<Option<&'a str>, Vec<usize>>,
    /// The tools that are only chosen.
    skills: HashSet<&'a str>,
    /// What a missing ballot counts as. `None` leaves it out.
    assumed: Option<f64>,
    /// What had to be guessed.
    pub marks: Marks<'a>,
}

impl<'a> Tally<'a> {
    pub fn new(evidence: &Evidence<'a>, assumed: Option<f64>) -> Self {
        let Evidence { suite, jury, .. } = *evidence;
        let judges: HashMap<_, _> =
            jury.judges.iter().enumerate().map(|(index, judge)| (&judge.id, index)).collect();
        let tasks: HashMap<_, _> =
            suite.tasks.iter().enumerate().map(|(index, task)| (&task.id, index)).collect();
        let mut ballots = vec![vec![Vec::new(); suite.tasks.len()]; jury.judges.len()];
        for ballot in evidence.ballots.iter().filter(|ballot| ballot.outcome != Outcome::Unscored) {
            if let (Some(judge), Some(task)) = (judges.get(&ballot.judge), tasks.get(&ballot.task))
            {
                ballots[*judge][*task].push(ballot);
            }
        }
        let mut strata = IndexMap::<_, Vec<_>>::new();
        for (index, task) in suite.tasks.iter().enumerate() {
            // A search always returns something, so it cannot show restraint.
            let is_search =
                ballots.iter().flat_map(|cast| &cast[index]).any(|it| it.ranked.is_some());
            if task.is_in_the_score() && (task.expect.tool.is_some() || !is_search) {
                strata.entry(task.expect.tool.as_deref()).or_default().push(index);
            }
        }
        let skills = evidence
            .surface
            .tools
            .iter()
            .filter(|tool| !tool.takes_arguments())
            .map(|tool| tool.name())
            .collect();
        let marks =
            if evidence.rubric.is_checked { Marks::of(evidence.suite) } else { Marks::default() };
        Self { ballots, repeats: jury.repeats as usize, strata, skills, assumed, marks }
    }

    pub fn missing(&self, judge: usize) -> usize {
        self.ballots[judge].iter().map(|cast| self.repeats.saturating_sub(cast.len())).sum()
    }

    pub fn is_absent(&self, judge: usize, rubric: &Rubric) -> bool {
        let expected = self.ballots[judge].len() * self.repeats;
        self.assumed.is_none() && self.missing(judge) as f64 / expected as f64 > rubric.max_missing
    }

    /// The groups of tasks that weigh equally in a category.
    pub fn strata(&self, category: Judged) -> impl Iterator<Item = &[usize]> {
        let belongs = move |tool: &Option<&str>| self.applies(category, *tool);
        self.strata.iter().filter(move |(tool, _)| belongs(tool)).map(|(_, tasks)| tasks.as_slice())
    }

    pub fn applies(&self, category: Judged, tool: Option<&str>) -> bool {
        match category {
            Judged::Selection => tool.is_some(),
            Judged::Arguments => tool.is_some_and(|tool| !self.skills.contains(tool)),
            Judged::Restraint => tool.is_none(),
        }
    }

    pub fn tasks_of(&self, tool: &'a str) -> &[usize] {
        self.strata.get(&Some(tool)).map_or(&[], Vec::as_slice)
    }

    pub fn cast(&self, judge: usize, task: usize) -> &[&'a Ballot] {
        &self.ballots[judge][task]
    }

    /// A judge's value in a category, from 0 to 100.
    pub fn value(&self, judge: usize, category: Judged) -> Option<f64> {
        mean(self.strata(category).filter_map(|tasks| self.value_on(judge, category, tasks)))
    }

    pub fn value_on(&self, judge: usize, category: Judged, tasks: &[usize]) -> Option<f64> {
        let credit = |task: &usize| {
            let cast = self.cast(judge, *task);
            let known = cast.iter().map(|ballot| f64::from(category.credits(ballot.outcome)));
            let assumed =
                self.assumed.into_iter().cycle().take(self.repeats.saturating_sub(cast.len()));
            let is_guessed =
                self.marks.unsettled.get(task).is_some_and(|it| category.is_voided_by(it.open));
            mean(known.chain(assumed)).map(|credit| if is_guessed { 0.0 } else { credit })
        };
        mean(tasks.iter().filter_map(credit)).map(|share| 100.0 * share)
    }
}
