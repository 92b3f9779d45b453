//! Which tasks are unsettled, as a pure function of the checkers' replies.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Guess, Opinion, is_majority};
use crate::suite::{Suite, Task, path};

/// What the declarations leave open in a task.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Open {
    /// Which tool to call, or whether to call one. The task earns nothing.
    Tool,
    /// A value. The task earns nothing in arguments.
    Value,
}

/// What a guess is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject<'a> {
    /// Two tools in code-point order, or one tool and calling none.
    Choice(&'a str, Option<&'a str>),
    Parameter(&'a str, String),
}

pub struct Mark<'a> {
    pub task: &'a Task,
    pub open: Open,
    /// Each with the first guess that names it.
    pub subjects: IndexMap<Subject<'a>, &'a Guess>,
}

#[derive(Default)]
pub struct Marks<'a> {
    /// By position in the suite.
    pub unsettled: IndexMap<usize, Mark<'a>>,
    pub generated: usize,
    /// The generated tasks on which no checker has a say.
    pub unchecked: usize,
}

impl<'a> Marks<'a> {
    pub fn of(suite: &'a Suite) -> Self {
        let checked = suite.check.iter().flat_map(|check| &check.tasks);
        let opinions: HashMap<_, _> = checked.map(|it| (&it.task, &*it.opinions)).collect();
        let mut marks = Self::default();
        for (index, task) in suite.tasks.iter().enumerate().filter(|(_, it)| it.is_generated()) {
            let opinions = opinions.get(&task.id).copied().unwrap_or_default();
            marks.generated += 1;
            marks.unchecked += usize::from(opinions.is_empty());
            marks.unsettled.extend(Mark::of(task, opinions).map(|mark| (index, mark)));
        }
        marks
    }
}

impl<'a> Mark<'a> {
    pub fn of(task: &'a Task, opinions: &'a [Opinion]) -> Option<Self> {
        let expect = &task.expect;
        let most = |holds: &dyn Fn(&&Opinion) -> bool| {
            is_majority(opinions.iter().filter(holds).count(), opinions)
        };
        let open = if most(&|it| it.leaves_tool_open(expect)) {
            Open::Tool
        } else {
            most(&|it| it.leaves_anything_open(expect)).then_some(Open::Value)?
        };
        let named = opinions.iter().flat_map(|opinion| subjects(task, opinion)).collect_vec();
        let votes = named.iter().map(|(subject, _)| subject.clone()).counts();
        // Checkers may agree that a tool or a value is open, and not on which.
        let is_cause = |subject: &Subject| subject.is_choice() == (open == Open::Tool);
        let most = votes.iter().filter(|(subject, _)| is_cause(subject)).map(|(_, it)| *it).max();
        let mut subjects = IndexMap::new();
        for (subject, guess) in named {
            let votes = votes[&subject];
            if is_majority(votes, opinions) || (is_cause(&subject) && Some(votes) == most) {
                subjects.entry(subject).or_insert(guess);
            }
        }
        Some(Self { task, open, subjects })
    }
}

impl Subject<'_> {
    pub fn is_choice(&self) -> bool {
        matches!(self, Self::Choice(..))
    }
}

/// Each once.
fn subjects<'a>(task: &'a Task, opinion: &'a Opinion) -> Vec<(Subject<'a>, &'a Guess)> {
    let expected = task.expect.tool.as_deref();
    let pair = |rival: Option<&'a str>| match expected.zip(rival) {
        Some((a, b)) => Some(Subject::Choice(a.min(b), Some(a.max(b)))),
        None => Some(Subject::Choice(expected.or(rival)?, None)),
    };
    let choices = opinion.guesses.iter().flat_map(|guess| {
        guess.rivals(&task.expect).into_iter().filter_map(pair).map(move |it| (it, guess))
    });
    let values = opinion.open_values(&task.expect).filter_map(|guess| {
        let at = path::without_positions(guess.parameter.as_ref()?);
        Some((Subject::Parameter(opinion.call.tool.as_deref()?, at), guess))
    });
    choices.chain(values).unique_by(|(subject, _)| subject.clone()).collect()
}
